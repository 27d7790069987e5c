"""Prints a game's narration."""

import sys
from collections.abc import Iterable

from spellstack_clients.sdk import Event
from spellstack_clients.text.narration import ASCII, DRAWN, Margin, margin_of, narrated
from spellstack_clients.text.terminal import BOLD, can_print, say


def narrate(events: Iterable[Event]) -> None:
    margin = _margin()
    say(
        f"{margin.opens} goes on the stack   {margin.waits} waits   {margin.closes} leaves it   "
        f"{margin.unanswered} goes on and resolves unanswered"
    )
    say()
    for event, role in narrated(events):
        if event.kind == "turn":
            say()
            say(event.text, BOLD)
        else:
            say(f"  {margin_of(event, role, margin)}{event.text}")
        sys.stdout.flush()


def _margin() -> Margin:
    return DRAWN if can_print("".join(DRAWN)) else ASCII
