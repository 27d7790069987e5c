"""`spellstack play`: a person against bots, through the same service that the bots use."""

import argparse
import sys
from contextlib import redirect_stdout

from spellstack import SetupError
from spellstack_clients.cli import common, match
from spellstack_clients.cli.host import Host
from spellstack_clients.cli.plain.session import Session
from spellstack_clients.cli.terminal import say
from spellstack_clients.launching.processes import Bot, find_bot
from spellstack_clients.sdk import Client, Server


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plain",
        action="store_true",
        help="a numbered prompt that suits screen readers and pipes (the only mode so far)",
    )
    parser.add_argument(
        "--seat", type=int, default=1, metavar="N", help="sit as p1, p2 and so on (default: 1)"
    )
    match.add_match_arguments(parser)


def run(args: argparse.Namespace) -> int:
    game = common.load_game(args)
    if not 1 <= args.seat <= game.players:
        raise SetupError(f"--seat must be from 1 to {game.players}, not {args.seat}")
    seat = args.seat - 1
    players: list[Bot | None] = list(map(find_bot, match.bot_names(args.bots, game.players - 1)))
    players.insert(seat, None)
    common.check_writable(args.save)
    seed = common.pick_seed(args)
    host = Host(game, seed, players, args.timeout)
    dialogue = sys.stderr if args.json else sys.stdout
    with host.running() as address, Client(Server(address)) as client, redirect_stdout(dialogue):
        match.introduce(game.setup, [bot.name if bot else "you" for bot in players], seed=None)
        client.join(host.token(seat))
        Session(client).play()
        say(f"The seed was {seed}.")
        replay, complaints = host.finish()
    return match.conclude(replay, complaints, args)
