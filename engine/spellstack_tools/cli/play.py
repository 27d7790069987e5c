"""`spellstack play`: a person against bots or friends, through the same service that bots use."""

import argparse
import os

from spellstack import SetupError
from spellstack.loading.registry import find_game
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack_clients.sdk import ClientError
from spellstack_clients.sdk.connection import SERVER_VARIABLE
from spellstack_clients.text.terminal import warn
from spellstack_tools.cli import match
from spellstack_tools.cli.flags import connect, screen
from spellstack_tools.play import prompt

DEFAULT_HINTS = "search"
# The flags that have no meaning beside each of these, with their names among the arguments.
OF_THE_GAME = {"--deck": "deck", "--cards": "cards", "--players": "players", "--option": "option"}
OF_A_HOST = {"a BOT": "bots", "--seed": "seed", "--seat": "seat"}
CLASHES = {
    "resume": OF_THE_GAME
    | OF_A_HOST
    | {"--server": "server", "--table": "table", "--name": "name", "--listed": "listed"},
    "table": OF_THE_GAME | OF_A_HOST | {"--listed": "listed"},
    "server": OF_A_HOST,
    "plain": {"--hints": "hints"},
    "json": {"--hints": "hints"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    screen.add_screen_arguments(
        parser, plain="a numbered prompt that suits screen readers, as it is for a pipe"
    )
    add("--resume", action="store_true", help="go on with the game that you left last")
    add("--seat", type=int, metavar="N", help="your seat: 1 for p1, and so on (default: 1)")
    add(
        "--hints",
        metavar="BOT",
        help=f"the built-in bot or Python file that gives hints (default: {DEFAULT_HINTS})",
    )
    match.add_match_arguments(parser)
    group = parser.add_argument_group("with friends, on a server")
    connect.add_server_arguments(group, default=None)
    group.add_argument("--table", metavar="CODE", help="join that table (default: open a new one)")
    group.add_argument(
        "--listed", action="store_true", default=None, help="let anybody watch your new table"
    )
    group.add_argument("--name", help="what the others see (default: your user name)")


def run(args: argparse.Namespace) -> int:
    _check(args)
    try:
        with connect.blaming_arguments():
            if not screen.fills_screen(args):
                return prompt.play(args)
            from spellstack_tools.play import full_screen

            return full_screen.play(args)
    except ClientError as error:
        warn(f"spellstack play: {error}")
        return 1


def _check(args: argparse.Namespace) -> None:
    given = {name for name, value in vars(args).items() if value or value == 0}
    for flag, others in CLASHES.items():
        for other, name in others.items() if vars(args)[flag] else ():
            if name in given:
                raise SetupError(f"{other} cannot be given with --{flag}")
    if args.table and not args.server:
        args.server = os.environ.get(SERVER_VARIABLE) or DEFAULT_ADDRESS
    for flag in ("name", "listed"):
        if vars(args)[flag] and not args.server:
            raise SetupError(f"--{flag} is for a game on a server: give --server too")
    if len(args.bots) > 1 and not args.players and len(args.deck) < 2:
        seats, allowed = len(args.bots) + 1, find_game(args.game).rules.players
        args.players = seats if seats in allowed[1:] else None
    args.hints = args.hints or DEFAULT_HINTS
    match.check_save(args)
