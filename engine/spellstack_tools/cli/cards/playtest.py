"""`spellstack cards playtest`: bots measure how decks fare, and what each card does for them."""

import argparse
from pathlib import Path

from spellstack import SetupError
from spellstack.loading.setups import deck_argument
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.execution.run import Workers
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags import common
from spellstack_tools.experiment.run import Storage, open_file, settled_plan
from spellstack_tools.files import outputs
from spellstack_tools.output.console import show_result
from spellstack_tools.playtest import report
from spellstack_tools.playtest.plan import PlaytestFile, PlaytestPlan
from spellstack_tools.playtest.request import CONFIRMING_BOT, PlaytestRequest, new_plan
from spellstack_tools.playtest.run import playtest

GAMES = 480
TOLERANCE = 10.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_plan_arguments(parser)
    add = common.add_storage_arguments(parser).add_argument
    add("--html", type=Path, metavar="FILE", help="write a page with charts")
    add("--csv", type=Path, metavar="FILE", help="write a row for each card, match-up and value")
    common.add_worker_arguments(parser)


def _add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that say what is played."""
    common.add_source_arguments(parser)
    add = parser.add_argument
    for flag, metavar, about in (
        ("--card", "CARD", "measure this card, or 'all' or 'none' (default: the files' own)"),
        ("--deck", "DECK", "a deck to test, by id or file (default: the files' own)"),
        ("--against", "DECK", "an opponent (default: each built-in deck)"),
        ("--bot", "BOT", "who plays (default: greedy); a second one plays the opponents"),
        ("--vary", "CARD.NUMBER=VALUES", "sweep one number: tin_lance.cost=1..4"),
    ):
        read = deck_argument if metavar == "DECK" else str
        add(flag, action="append", default=[], type=read, metavar=metavar, help=about)
    about = f"the stronger bot that checks the verdicts, or 'none' (default: {CONFIRMING_BOT})"
    add("--confirm", metavar="BOT", help=about)
    add("--no-suggestions", action="store_true", help="look for no numbers that would be fair")
    about = "what a card is set against (default: the average card of its decks)"
    add("--replacement", metavar="CARD", help=about)
    about = f"the most games for each deck, card and value (default: {GAMES})"
    add("--games", type=common.positive, default=GAMES, metavar="N", help=about)
    about = f"the largest effect that is fair, in points of score (default: {TOLERANCE:g})"
    add("--tolerance", type=float, default=TOLERANCE, metavar="POINTS", help=about)
    add("--seed", type=int, default=1, metavar="N", help="seed for the games (default: 1)")
    common.add_timeout_argument(parser, "time per answer (default: 10)")
    common.add_players_and_options(parser)


def run(args: argparse.Namespace) -> int:
    workers, storage = common.from_flags(Workers, args), common.from_flags(Storage, args)
    files, asked = [*args.deck, *args.against, *args.bot, args.confirm, *storage], None
    if args.resume:
        common.refuse_changes(args, _add_plan_arguments)
    else:
        args.paths = args.paths or [deck for deck in args.deck if deck.lower().endswith(".json")]
        request = common.from_flags(PlaytestRequest, args)
        game_files = common.from_flags(Sources, args).one_game()
        files += [file.name for file in game_files.files]
        asked = new_plan(game_files, request)
    inputs = [Path(file) for file in files if file]
    outputs.check((args.html, report.PAGE_FILE), (args.csv, report.CSV_FILE), inputs=inputs)
    exports = {"html": args.html, "csv": args.csv}
    with open_file(PlaytestFile, storage, workers, exports) as results:
        found = playtest(settled_plan(results, PlaytestPlan, asked), results, workers)
        try:
            report.export(found, args.html, args.csv)  # First, so that a closed pipe loses nothing.
        except SetupError:
            warn("\n".join(map(str, report.lines(found))))
            raise
    show_result(args.json, found, report.lines(found))
    return int("fault" in found.endings)
