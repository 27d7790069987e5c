"""Plays a game at the numbered prompt."""

import argparse
import sys
from contextlib import redirect_stdout

from spellstack_clients.prompt.session import NumberedPrompt
from spellstack_clients.sdk import Client, ClientError
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.terminal import say, warn
from spellstack_tools.cli import match
from spellstack_tools.play import servers, unfinished


def play(args: argparse.Namespace) -> int:
    opening = servers.resumed(unfinished.latest()) if args.resume else servers.new(args)
    dialogue = sys.stderr if args.json else sys.stdout
    with (
        opening as venue,
        _client(venue) as client,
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
        session = NumberedPrompt(client, venue.note_seat)
        try:
            venue.code = session.play().code
        except (KeyboardInterrupt, ClientError):
            if session.is_out:
                unfinished.forget(venue.folder)
            else:
                warn(f"\n{venue.how_to_go_on()}")
            raise
        replay, complaints = venue.finish()
        if replay:
            say(f"The seed was {replay.seed}.")
    return match.conclude(replay, complaints, venue.with_save(args))


def _client(venue: servers.Venue) -> Client:
    """Only a live seat hears that it is out while others play on."""
    is_duel = venue.host and venue.host.game.players == 2
    return (Client if is_duel else LiveClient)(venue.server, name=venue.name)
