"""`spellstack duel`: bots play one game through a real server, and it is narrated."""

import argparse

from spellstack_clients.text.narrator import narrate
from spellstack_tools.cli import match
from spellstack_tools.cli.flags import common
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.processes import find_bot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    match.add_match_arguments(parser)


def run(args: argparse.Namespace) -> int:
    game = common.load_game(args)
    if len(args.bots) > game.players and not args.players:
        args.players = len(args.bots)
        game = common.load_game(args)
    names = match.bot_names(args.bots, game.players)
    match.check_save(args)
    seed = common.pick_seed(args)
    host = Host.new(game, seed, [find_bot(name) for name in names], args.timeout)
    with host.running():
        if not args.json:
            match.introduce(game.setup, names, seed)
            narrate(entry.event for entry in host.events())
        replay, complaints = host.finish()
    return match.conclude(replay, complaints, args)
