"""Plays a game at the numbered prompt."""

import argparse
import sys
from contextlib import redirect_stdout

from spellstack_clients.cli import match
from spellstack_clients.cli.plain.session import Session
from spellstack_clients.cli.play import unfinished, venues
from spellstack_clients.printing.terminal import say, warn
from spellstack_clients.sdk import Client, ClientError


def play(args: argparse.Namespace) -> int:
    opening = venues.resumed(unfinished.latest()) if args.resume else venues.new(args)
    dialogue = sys.stderr if args.json else sys.stdout
    with (
        opening as venue,
        Client(venue.server, name=venue.name) as client,
        redirect_stdout(dialogue),
    ):
        if host := venue.host:
            seats = range(host.game.players)
            names = [venue.seat.bots[n].name if n in venue.seat.bots else "you" for n in seats]
            match.introduce(host.game.setup, names, seed=None)
        elif args.server and not args.table:
            say(venue.invite(venue.code))
            sys.stdout.flush()
        venue.enter(client)
        try:
            venue.code = Session(client, venue.note_seat).play().code
        except (KeyboardInterrupt, ClientError):
            warn(f"\n{venue.how_to_go_on()}")
            raise
        replay, complaints = venue.finish()
        if replay:
            say(f"The seed was {replay.seed}.")
    return match.conclude(replay, complaints, venue.with_save(args))
