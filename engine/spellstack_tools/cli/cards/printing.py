"""Prints a card file, so that it can be piped into one."""

import json

from spellstack_clients.text.terminal import say


def say_card_file(text: str) -> None:
    for line in text.rstrip().split("\n"):
        say("".join(map(_escaped, line)))


def _escaped(character: str) -> str:
    """As JSON has it, so that what is printed is still the file, in any locale."""
    return character if " " <= character <= "~" else json.dumps(character)[1:-1]
