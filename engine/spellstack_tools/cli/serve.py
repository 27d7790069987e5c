"""`spellstack serve`: the server to leave running."""

import argparse
import math
import sys
from functools import partial
from pathlib import Path
from typing import Any

from spellstack.server.card_registry import DEFAULT_GAME, CardRegistry
from spellstack.server.database import repair_folder
from spellstack.server.limits import Limits
from spellstack.server.logs import log_to_stderr
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.listen import add_access_arguments, read_access
from spellstack_tools.daemon import serve

SECONDS = {
    "choice_seconds": "a seat's time for one answer; inf for no limit",
    "game_seconds": "a seat's time for all its answers; inf for no limit",
    "seating_seconds": "how long a table waits for its players",
}
COUNTS = {
    "tables": "the most tables at once",
    "rate": "each client's most calls a second, and most commands that advance no game",
    "replays": "how many finished games are kept",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "the folder for the journal and the host's key (default: %(default)s)"
    add("--data", type=Path, default=Path("spellstack-data"), metavar="DIR", help=about)
    about = "a card file, or a folder of them, to offer; read again on change"
    common.add_cards_argument(parser, about)
    add("--game", default=DEFAULT_GAME, help="for files and clients that name none (%(default)s)")
    about = "wait for the disk before each reply, so that a power cut loses nothing (default: on)"
    add("--sync", action=argparse.BooleanOptionalAction, default=True, help=about)
    about = "save what can be read of a damaged journal, and exit"
    add("--repair", action="store_true", help=about)
    add("--log-level", choices=["info", "warning", "error"], default="info", help="default: info")
    add_access_arguments(parser.add_argument_group("access"))
    add = parser.add_argument_group("limits").add_argument
    for flags, kind, metavar in ((SECONDS, common.seconds, "S"), (COUNTS, common.positive, "N")):
        for name, about in flags.items():
            flag, default = f"--{name.replace('_', '-')}", getattr(Limits, name)
            add(flag, type=kind, default=default, metavar=metavar, help=f"{about} ({default:g})")


def run(args: argparse.Namespace) -> int:
    if args.repair:
        say(repair_folder(args.data))
        return 0
    access = read_access(args)
    access.check()  # Before a folder is made for a server that could not run.
    cards = CardRegistry(args.cards, args.game)
    limits = {name: getattr(args, name) for name in SECONDS | COUNTS}
    limits |= {name: 0.0 for name in ("choice_seconds", "game_seconds") if limits[name] == math.inf}
    log_to_stderr(args.log_level)
    serve(args.data, args.sync, Limits(**limits), access, cards, partial(_announce, args.json))
    return 0


def _announce(as_json: bool, about: dict[str, Any]) -> None:
    if as_json:
        print_json(about)
    else:
        games = many(about["resumed"], "game")
        say(f"Serving on {about['address']}, with {games} resumed. Ctrl-C stops.")
    sys.stdout.flush()
