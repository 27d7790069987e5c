"""Sees a game through at a server of our own, and puts out the players who fail."""

import math
import threading
from collections.abc import Mapping, Sequence
from functools import partial

from spellstack.replay.file import Concede
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.limits import Limits
from spellstack.server.table import Table
from spellstack_tools.runner.players import Player

TICK = 0.02  # Seconds between looks at the players.
# The players are our own, and the referee waits for them. One who reconnects may want an ending.
LIMITS = Limits(seating_seconds=math.inf, rate=math.inf, events=2**62, replays=16)


class CalledOff(Exception):
    """We are stopping before the game is over."""


def play_served(
    server: BackgroundServer, table: Table, players: Sequence[Player], called_off: threading.Event
) -> dict[int, str]:
    """Seats the players at a new table, and referees their game."""
    for seat, token in enumerate(server.call(lambda: server.manager.reserve(table))):
        players[seat].sit(table, seat, token)
    return referee(server, table, dict(enumerate(players)), called_off)


def referee(
    server: BackgroundServer,
    table: Table,
    players: Mapping[int, Player],
    called_off: threading.Event,
) -> dict[int, str]:
    """Gives the forfeits, by seat. The table's own clock finds those who are too slow."""
    over = threading.Event()

    def note_end(table: Table) -> None:
        if table.stage == "finished":
            over.set()

    def follow() -> None:
        table.on_change.append(note_end)
        note_end(table)

    server.call(follow)
    troubles: dict[int, str] = {}
    while not over.wait(TICK):
        if called_off.is_set():
            raise CalledOff
        found = {seat: why for seat, player in players.items() if (why := player.trouble())}
        # Of two that fail to come, neither may win by failing more slowly.
        all_known = all(seat.name or n in found for n, seat in enumerate(table.seats))
        if all_known and found.keys() - troubles.keys():
            troubles |= server.call(partial(put_out, table, found))
    return forfeits_at(table, troubles)


def forfeits_at(table: Table, troubles: dict[int, str]) -> dict[int, str]:
    """A game that nobody came to has none on its record."""
    conceded = (choice for choice in table.recording.choices if isinstance(choice, Concede))
    return {choice.seat: choice.forfeit for choice in conceded if choice.forfeit} or troubles


def put_out(table: Table, troubles: Mapping[int, str]) -> dict[int, str]:
    """Gives those that came in time to count."""
    if table.stage == "finished":
        return {}
    if len(troubles) == len(table.seats) and table.stage == "seating":
        table.abandon()
    for seat, why in troubles.items():
        table.concede(seat, why)
    return dict(troubles)
