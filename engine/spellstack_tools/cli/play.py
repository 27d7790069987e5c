"""`spellstack play`: a person against bots or friends, through the same service that bots use."""

import argparse
import os
import sys
from contextlib import redirect_stdout
from functools import partial

from spellstack import SetupError
from spellstack.loading.registry import find_game
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack_clients.sdk.connection import SERVER_VARIABLE
from spellstack_tools.cli.flags import common, connect, match, screen
from spellstack_tools.play import prompt
from spellstack_tools.play.request import PlayRequest

# The arguments that have no meaning beside each of these flags.
OF_THE_GAME = ("deck", "cards", "players", "option")
OF_OUR_SERVER = ("bots", "seed", "seat")
CLASHES = {
    "resume": (*OF_THE_GAME, *OF_OUR_SERVER, "server", "table", "name", "listed"),
    "table": (*OF_THE_GAME, *OF_OUR_SERVER, "listed"),
    "server": OF_OUR_SERVER,
    "plain": ("hints",),
    "json": ("hints",),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a numbered prompt, for screen readers (the default in a pipe)"
    screen.add_screen_arguments(parser, plain=about)
    add("--resume", action="store_true", help="go on with the game that you left last")
    add("--seat", type=int, metavar="N", help="your seat: 1 for p1, and so on (default: 1)")
    about = "the built-in bot or Python file that gives hints (default: the game's best)"
    add("--hints", metavar="BOT", help=about)
    match.add_match_arguments(parser)
    group = parser.add_argument_group("with friends, on a server")
    connect.add_server_arguments(group, default=None)
    add = group.add_argument
    add("--table", metavar="CODE", help="join that table (default: open a new one)")
    add("--listed", action="store_true", default=None, help="let anybody watch your new table")
    add("--name", help="what the others see (default: your user name)")


def run(args: argparse.Namespace) -> int:
    _check(args)
    with connect.reporting_refusals(args):
        request, conclude = common.from_flags(PlayRequest, args), partial(match.conclude, args)
        if screen.fills_screen(args):
            from spellstack_tools.play import full_screen  # Textual is slow to load.

            return full_screen.play(request, args.hints, args.pace, conclude)
        with redirect_stdout(sys.stderr if args.json else sys.stdout):
            ending = prompt.play(request)
        return conclude(*ending)


def _check(args: argparse.Namespace) -> None:
    given = {name for name, value in vars(args).items() if value or value == 0}
    for flag, others in CLASHES.items():
        for other in others if vars(args)[flag] else ():
            if other in given:
                raise SetupError(f"{common.flag_of(other)} cannot be given with --{flag}")
    if args.table and not args.server:
        args.server = os.environ.get(SERVER_VARIABLE) or DEFAULT_ADDRESS
    for flag in ("name", "listed"):
        if vars(args)[flag] and not args.server:
            raise SetupError(f"--{flag} is for a game on a server: give --server too")
    if len(args.bots) > 1 and not args.players and len(args.deck) < 2:
        seats, allowed = len(args.bots) + 1, find_game(args.game).rules.players
        args.players = seats if seats in allowed[1:] else None
    match.check_save(args)
