"""`spellstack bot`: a bot plays games on a lasting server, many at once on one stream."""

import argparse
import math
import os
import sys
from collections.abc import Generator
from contextlib import closing, redirect_stdout
from functools import partial
from pathlib import Path

from spellstack import SetupError
from spellstack.server.address import DEFAULT_ADDRESS, split_address
from spellstack.server.limits import NAME_LENGTH
from spellstack_clients import sdk
from spellstack_clients.sdk.connection import TOKEN_VARIABLE
from spellstack_clients.text.terminal import print_json, reserve_stdout, say, warn
from spellstack_tools.cli.flags import common, connect
from spellstack_tools.files import outputs
from spellstack_tools.game_request import option_number
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.remote import USUAL_AT_ONCE, RemoteBot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("bot", metavar="BOT", help=common.BOT_HELP)
    add("--games", type=common.positive, metavar="N", help="how many (default: 1; --token: all)")
    add("--name", help="what others see (default: the bot's name)")
    add("--table", metavar="CODE", help="play one game at that table, and not in the queue")
    add("--token", help=f"your token for a competition (or ${TOKEN_VARIABLE})")
    add("--save", type=Path, metavar="DIR", help="write each game's replay there")
    common.add_json_argument(parser)
    add = parser.add_argument_group("a built-in bot or a Python file").add_argument
    add(
        "--at-once",
        type=common.positive,
        metavar="N",
        help=f"games at once (default: as many as it has time for, up to {USUAL_AT_ONCE})",
    )
    add("--seed", type=int, metavar="N", help="seed the bot's own random choices, not the game")
    add(
        "--timeout",
        type=common.seconds,
        default=math.inf,
        metavar="SECONDS",
        help="it forfeits if it takes longer over one answer (default: the server's clock)",
    )
    server = parser.add_argument_group("the server")
    connect.add_server_arguments(server, DEFAULT_ADDRESS)
    server.add_argument(
        "--patience",
        type=common.seconds,
        metavar="SECONDS",
        help="give up after waiting that long for the server, a free table or an opponent",
    )
    add = parser.add_argument_group("the queue: you meet those who ask for the same").add_argument
    add("--game", default="", help="the game (default: the server's)")
    add("--players", type=common.positive, default=0, metavar="N", help="the number of seats")
    add("--option", action="append", default=[], type=_option, metavar="K=V", help="a game option")
    add("--room", default="", metavar="WORD", help="meet only those who give this word")
    add("--listed", action="store_true", help="let anybody watch, if your opponents do too")
    add("--deck", default="", metavar="ID", help="your deck, from among the server's")


def run(args: argparse.Namespace) -> int:
    bot = find_bot(args.bot)
    _check(args)
    tally, status = dict.fromkeys(("games", "wins", "losses", "draws", "forfeits"), 0), 0
    reserve_stdout()
    out = sys.stdout
    try:
        with redirect_stdout(sys.stderr):  # What the bot prints stays out of the results.
            remote = RemoteBot(bot, _server(args), args.timeout, args.seed)
            with closing(_play(remote, args)) as results:
                for result in results:
                    with redirect_stdout(out):
                        _count(result, tally, quiet=args.json)
                    tally["forfeits"] += remote.has_forfeited(result)
                    if args.save and not remote.save_replay(result.code, args.save):
                        status = 2
    except sdk.ClientError as error:
        if error.status in connect.UNUSABLE and not tally["games"]:
            raise SetupError(str(error)) from None
        warn(f"{bot.name}: {error}")
        status = 1
    if args.json:
        print_json(tally)
    elif tally["games"]:
        say(", ".join(f"{name}: {number}" for name, number in tally.items()).capitalize())
    return status or int(tally["forfeits"] > 0)


def _check(args: argparse.Namespace) -> None:
    if args.table and args.token:
        raise SetupError("give --table or --token, not both")
    args.token = "" if args.table else args.token or os.environ.get(TOKEN_VARIABLE, "")
    args.games = args.games or (sys.maxsize if args.token else 1)
    if args.table and args.games > 1:
        raise SetupError("a table has one game: give --table or --games, not both")
    if args.deck.endswith(".json"):
        raise SetupError("--deck takes the id of a server's deck: give the file to serve --cards")
    split_address(args.server)
    if args.save:
        outputs.make_folder(args.save)


def _server(args: argparse.Namespace) -> sdk.Server:
    patience = dict.fromkeys(("patience", "first_patience") if args.patience else (), args.patience)
    return sdk.Server(args.server, key=args.join_key, tls=args.tls, **patience)


def _play(remote: RemoteBot, args: argparse.Namespace) -> Generator[sdk.Result, None, None]:
    if args.token and not args.json:
        warn(f"Joining the competition at {args.server}.")
    elif not (args.json or args.table):
        others = f"{args.players - 1} others do" if args.players > 2 else "an opponent does"
        warn(f"Joining the queue at {args.server}. Games begin when {others} too.")
    name = args.name or Path(args.bot).stem[:NAME_LENGTH]
    with sdk.Client(remote.server, name=name, queue_seconds=args.patience or math.inf) as client:
        at_once = 1 if args.token else args.at_once
        yield from remote.play(client, partial(_enter, client, args), args.games, at_once)


def _enter(client: sdk.Client, args: argparse.Namespace) -> int:
    if args.token:
        return client.join(args.token)
    if args.table:
        return client.join_table(args.table)
    rules = sdk.Rules(args.game, players=args.players, options=dict(args.option))
    return client.queue(rules, deck=args.deck, room=args.room, unlisted=not args.listed)


def _count(result: sdk.Result, tally: dict[str, int], quiet: bool) -> None:
    outcome, is_duel = result.outcome, len(result.view.players) <= 2
    verdict = "draws" if outcome.winner is None else "wins" if result.won else "losses"
    tally["games"] += 1
    tally[verdict] += 1
    if not quiet:
        word = {"wins": "won", "losses": "lost", "draws": "drew"}[verdict]
        by = "" if is_duel or outcome.winner is None or result.won else f" to p{outcome.winner + 1}"
        say(f"Table {result.code}: {word} as p{result.seat + 1}{by} ({outcome.detail}).")
        sys.stdout.flush()


def _option(text: str) -> tuple[str, int]:
    name, value = common.key_and_value(text)
    try:
        return name, option_number(value)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
