"""`spellstack bot`: a bot plays games on a lasting server, many at once on one stream."""

import argparse
import math
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TextIO

from spellstack import SetupError
from spellstack.server.address import DEFAULT_ADDRESS
from spellstack_clients import sdk
from spellstack_clients.sdk.connection import TOKEN_VARIABLE
from spellstack_clients.text.terminal import print_json, reserve_stdout, say, warn
from spellstack_tools.cli.flags import common, connect
from spellstack_tools.game_request import option_number
from spellstack_tools.runner.remote import USUAL_AT_ONCE, BotRequest, RemoteBot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bot", metavar="BOT", help=common.BOT_HELP)
    add("--games", type=common.positive, metavar="N", help="how many (default: 1; --token: all)")
    add("--name", help="what others see (default: the bot's name)")
    add("--table", metavar="CODE", help="play one game at that table, and not in the queue")
    add("--token", help=f"your token for a competition (or ${TOKEN_VARIABLE})")
    add("--save", type=Path, metavar="DIR", help="write each game's replay there")
    python = parser.add_argument_group("a built-in bot or a Python file")
    add = python.add_argument
    about = f"games at once (default: as many as it has time for, up to {USUAL_AT_ONCE})"
    add("--at-once", type=common.positive, metavar="N", help=about)
    add("--seed", type=int, metavar="N", help="seed the bot's own random choices, not the game")
    about = "it forfeits if it takes longer over one answer (default: the server's clock)"
    common.add_timeout_argument(python, about, math.inf)
    server = parser.add_argument_group("the server")
    connect.add_server_arguments(server, DEFAULT_ADDRESS)
    about = "give up after waiting that long for the server, a free table or an opponent"
    server.add_argument("--patience", type=common.seconds, metavar="SECONDS", help=about)
    add = parser.add_argument_group("the queue: you meet those who ask for the same").add_argument
    add("--game", default="", help="the game (default: the server's)")
    add("--players", type=common.positive, default=0, metavar="N", help="the number of seats")
    add("--option", action="append", default=[], type=_option, metavar="K=V", help="a game option")
    add("--room", default="", metavar="WORD", help="meet only those who give this word")
    add("--listed", action="store_true", help="let anybody watch, if your opponents do too")
    add("--deck", default="", metavar="ID", help="your deck, from among the server's")


def run(args: argparse.Namespace) -> int:
    if args.table and args.token:
        raise SetupError("give --table or --token, not both")
    if args.table and (args.games or 1) > 1:
        raise SetupError("a table has one game: give --table or --games, not both")
    if args.deck.endswith(".json"):
        raise SetupError("--deck takes the id of a server's deck: give the file to serve --cards")
    args.token = "" if args.table else args.token or os.environ.get(TOKEN_VARIABLE, "")
    reserve_stdout()
    out, status = sys.stdout, 0
    with redirect_stdout(sys.stderr):  # What the bot prints stays out of the results.
        remote = RemoteBot(common.from_flags(BotRequest, args))
        if not (args.json or args.table):
            warn(_introduction(args))
        try:
            remote.play(lambda result: None if args.json else _say_result(result, out))
        except sdk.ClientError as error:
            if error.status in connect.UNUSABLE and not remote.tally["games"]:
                raise SetupError(str(error)) from None
            warn(f"{args.bot}: {error}")
            status = 1
    if args.json:
        print_json(remote.tally)
    elif remote.tally["games"]:
        say(", ".join(f"{name}: {number}" for name, number in remote.tally.items()).capitalize())
    return status or (2 if remote.lost_a_replay else int(remote.tally["forfeits"] > 0))


def _introduction(args: argparse.Namespace) -> str:
    if args.token:
        return f"Joining the competition at {args.server}."
    others = f"{args.players - 1} others do" if args.players > 2 else "an opponent does"
    return f"Joining the queue at {args.server}. Games begin when {others} too."


def _say_result(result: sdk.Result, out: TextIO) -> None:
    winner, is_duel = result.outcome.winner, len(result.view.players) <= 2
    word = "drew" if winner is None else "won" if result.won else "lost"
    by = "" if is_duel or winner is None or result.won else f" to p{winner + 1}"
    with redirect_stdout(out):
        say(f"Table {result.code}: {word} as p{result.seat + 1}{by} ({result.outcome.detail}).")
    out.flush()


def _option(text: str) -> tuple[str, int]:
    name, value = common.key_and_value(text)
    try:
        return name, option_number(value)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
