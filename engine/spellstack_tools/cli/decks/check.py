"""`spellstack decks check`: every reason why some decks are illegal."""

import argparse
from collections.abc import Iterator
from itertools import chain

import msgspec

from spellstack.cardfile.problems import count_errors
from spellstack_clients.text.terminal import many, warn
from spellstack_tools.authoring.deck_check import DeckChecker, Verdict
from spellstack_tools.cli.flags.common import add_cards_argument
from spellstack_tools.output.console import show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="DECK", help="a plain list, card files or a deck's id")
    add("--game", help="the game that they are for, if the files and their cards do not tell")
    add_cards_argument(parser, "a card file, or a folder of them, whose cards the decks may hold")


def run(args: argparse.Namespace) -> int:
    check = DeckChecker(args.game, args.cards)
    verdicts = [verdict for deck in args.paths for verdict in check.verdicts(deck)]
    warn(*check.notices)
    decks = [{"legal": not each.errors, **msgspec.to_builtins(each)} for each in verdicts]
    lines = chain(map(str, check.other_errors), *map(_lines, verdicts))
    show_result(args.json, {"decks": decks, "errors": list(check.other_errors)}, lines)
    return int(bool(check.other_errors) or any(verdict.errors for verdict in verdicts))


def _lines(verdict: Verdict) -> Iterator[str]:
    yield from map(str, verdict.errors)
    deck = f'"{verdict.name}"' + (f" ({verdict.file})" if verdict.file else "")
    sizes = ", ".join(f"{section} {size}" for section, size in verdict.sizes.items()) or "no cards"
    if verdict.errors:
        errors = many(count_errors(verdict.errors), "error")
        yield f"{deck} is illegal in {verdict.game}: {errors}; {sizes}."
    else:
        yield f"{deck} is legal in {verdict.game}: {sizes}."
