"""`spellstack decks check`: every reason why some decks are illegal."""

import argparse

import msgspec

from spellstack.cardfile.problems import count_errors
from spellstack_clients.text.terminal import many, print_json, say, warn
from spellstack_tools.authoring.deck_check import DeckChecker, Verdict
from spellstack_tools.cli.flags.common import add_json_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="DECK", help="a plain list, card files or a deck's id")
    add("--game", help="the game that they are for, if the files and their cards do not tell")
    add(
        "--cards",
        action="append",
        default=[],
        metavar="PATH",
        help="a card file, or a folder of them, whose cards the decks may hold (repeatable)",
    )
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    check = DeckChecker(args.game, args.cards)
    verdicts = [verdict for deck in args.paths for verdict in check.verdicts(deck)]
    for notice in check.notices:
        warn(notice)
    if args.json:
        decks = [{"legal": not each.errors, **msgspec.to_builtins(each)} for each in verdicts]
        print_json({"decks": decks, "errors": msgspec.to_builtins(list(check.other_errors))})
    else:
        for problem in check.other_errors:
            say(str(problem))
        for verdict in verdicts:
            _tell(verdict)
    return int(bool(check.other_errors) or any(verdict.errors for verdict in verdicts))


def _tell(verdict: Verdict) -> None:
    for problem in verdict.errors:
        say(str(problem))
    deck = f'"{verdict.name}"' + (f" ({verdict.file})" if verdict.file else "")
    sizes = ", ".join(f"{section} {size}" for section, size in verdict.sizes.items()) or "no cards"
    if verdict.errors:
        errors = many(count_errors(verdict.errors), "error")
        say(f"{deck} is illegal in {verdict.game}: {errors}; {sizes}.")
    else:
        say(f"{deck} is legal in {verdict.game}: {sizes}.")
