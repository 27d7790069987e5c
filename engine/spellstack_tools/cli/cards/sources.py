"""The arguments with which the card tools name their files and their game."""

import argparse
from pathlib import Path

from spellstack import CardFileError, SetupError
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Shelf, Suite
from spellstack_clients.text.terminal import warn
from spellstack_tools.cli.flags.common import add_json_argument, key_and_value


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: the built-in ones)")
    add("--game", help=f"for files that name none (default: {BUILT_IN[0]})")
    add(
        "--cards",
        action="append",
        default=[],
        metavar="PATH",
        help="more card files that these refer to (repeatable)",
    )
    add_json_argument(parser)


def add_option_argument(parser: argparse.ArgumentParser) -> None:
    about = "set a game option (repeatable)"
    add = parser.add_argument
    add("--option", action="append", default=[], type=key_and_value, metavar="K=V", help=about)


def source_paths(args: argparse.Namespace) -> list[Path]:
    """Those that were given, which must be there, or else the built-in folders."""
    for path in [*args.paths, *args.cards]:
        if not Path(path).exists():
            raise SetupError(f"{path}: there is no such file or folder")
    games = [find_game(name) for name in ([args.game] if args.game else BUILT_IN)]
    return [*map(Path, args.paths)] or [game.folder for game in games]


def read_suite(args: argparse.Namespace) -> Suite:
    """It may have problems. Its notices go to standard error."""
    paths = source_paths(args)
    try:
        suite = Suite(paths, find_game(args.game or BUILT_IN[0]).name, args.cards)
    except CardFileError as error:  # A folder with nothing in it.
        raise SetupError(str(error)) from None
    for notice in suite.notices:
        warn(notice)
    return suite


def read_shelves(args: argparse.Namespace) -> list[Shelf]:
    """For a tool that needs sound cards. There is a shelf for each game that the files are for."""
    if (suite := read_suite(args)).problems:
        raise CardFileError(suite.problems)
    return [shelf for shelf in suite.shelves if shelf.files]


def read_shelf(args: argparse.Namespace) -> Shelf:
    """For a tool that works on one game."""
    shelves = read_shelves(args)
    wanted = find_game(args.game or BUILT_IN[0])
    if len(shelves) == 1 and not args.game:
        return shelves[0]
    for shelf in shelves if args.game or not args.paths else ():
        if shelf.definition is wanted:
            return shelf
    games = " and ".join(shelf.definition.name for shelf in shelves) or "no game"
    raise SetupError(f"these files are for {games}: pick one with --game")
