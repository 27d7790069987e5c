"""Plays games between bots at tables of our own. `duel`, `play`, `arena` and `bot check` all go
through here, and so do a user's own bots in a playtest."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from textwrap import indent
from typing import NamedTuple

import spellstack
from spellstack.replay.file import Concede
from spellstack.server.accounts import Account
from spellstack.server.grpc.access_control import Access
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.output import Destination
from spellstack_tools.runner.player import Player
from spellstack_tools.runner.pool import BotPool
from spellstack_tools.runner.timeouts import POLL_SECONDS

FEW_TABLES = 16  # With more under way, there is no hurry to replace those that are over.
HOW_TO_JOIN = "A command must join by gRPC. A Python file with choose() is given by itself."


class Cancelled(Exception):
    """We are stopping before the game is over."""


class SeatReport(NamedTuple):
    forfeit: str  # Why it forfeited, if it did.
    output: str
    never_joined: bool  # It is a command, and it exited without joining.


Reports = dict[int, SeatReport]


class MatchRunner(Host):
    """A server and a pool of bots. Any number of threads may play at once."""

    def __init__(
        self,
        *,
        local: bool = False,
        access: Access | None = None,
        accounts: Mapping[bytes, Account] = {},
        folder: Path | None = None,
        output: Destination = None,
        at_once: int | None = 1,
    ) -> None:
        super().__init__(local, access, accounts, folder)
        self._cancelled = threading.Event()
        self.bots = BotPool(self, output, at_once)
        self.callback(self.bots.stop_idle)
        self.callback(self.cancel)

    def cancel(self) -> None:
        """Makes the games under way, and all later ones, raise Cancelled."""
        self._cancelled.set()

    def open_table(self, game: spellstack.Game, seed: int, timeout: float) -> Table:
        return self.call(lambda: self.manager.open_table(game, seed, clock_for(timeout)))

    def reserve(self, table: Table) -> list[str]:
        """A token for each seat."""
        return self.call(lambda: self.manager.reserve(table))

    def play(
        self, players: Sequence[Player], next_table: Callable[[], Table | None]
    ) -> Iterator[tuple[Table, Reports]]:
        """Seats the players at table after table, as many at once as they all have room for.
        Yields each game that counts. If a player breaks, its other games are abandoned.

        `next_table` is called on the event loop, and gives None when there are no more.
        """
        series = _Series(self, dict(enumerate(players)), self._cancelled)
        has_more = True

        def seat_more(room: int) -> bool:
            for _ in range(room):
                if not (table := next_table()):
                    return False
                series.add(table)
                for seat, token in enumerate(self.manager.reserve(table)):
                    players[seat].join(table, seat, token)
            return True

        while has_more or series.tables:
            if self._cancelled.is_set():
                raise Cancelled
            room = min(player.room() for player in players) - len(series.tables)
            if has_more and room > 0:
                has_more = self.call(partial(seat_more, room))
            yield from series.wait()
            has_more &= not any(player.is_broken for player in players)

    def finish(self, table: Table, players: Mapping[int, Player]) -> Reports:
        """Waits for the end of one game whose players have joined."""
        series = _Series(self, players, self._cancelled)
        self.call(partial(series.add, table))
        while not (ended := series.wait()):
            pass
        return ended[0][1]


def clock_for(timeout: float) -> Clock:
    """`timeout` is for one answer. Both 0 and infinity mean no limit."""
    return Clock(timeout if timeout < math.inf else 0)


class _Series:
    """The games that some players have under way together. The event loop touches `tables` only
    while our own thread waits for it."""

    def __init__(
        self, host: Host, players: Mapping[int, Player], cancelled: threading.Event
    ) -> None:
        self.tables: dict[Table, dict[int, str]] = {}  # Each with the failures that it knows of.
        self._host = host
        self._players = players
        self._cancelled = cancelled
        self._void: set[Table] = set()
        self._open = 0
        self._over = SimpleQueue[Table]()
        self._all_over = threading.Event()

    def add(self, table: Table) -> None:
        """On the event loop."""
        self.tables[table] = {}
        self._open += 1
        self._all_over.clear()
        table.on_finish.append(self._note_end)
        if not table.is_open:
            self._note_end(table)

    def wait(self) -> list[tuple[Table, Reports]]:
        """Waits a moment, forfeits the players who have failed, and gives the games now over."""
        moment = POLL_SECONDS * (1 + len(self.tables) // FEW_TABLES)
        if self.tables and not self._all_over.wait(moment):
            if self._cancelled.is_set():
                raise Cancelled
            for player in self._players.values():
                player.poll()
            if any(player.is_broken for player in self._players.values()):
                self._host.call(self._deal_with_failures)
        over = [self._over.get() for _ in range(self._over.qsize())]
        ended = [(table, self._dismiss(table)) for table in over]
        return [(table, reports) for table, reports in ended if table not in self._void]

    def _note_end(self, table: Table) -> None:
        self._over.put(table)
        self._open -= 1
        if not self._open:
            self._all_over.set()

    def _deal_with_failures(self) -> None:
        """On the event loop."""
        broken = {seat: player for seat, player in self._players.items() if player.is_broken}
        for table, known in self.tables.items():
            if not table.is_open:
                continue
            blamed = {n: player for n, player in broken.items() if player.culprit is table}
            # With two seats a forfeit ends the game, whatever has become of the winner.
            if len(broken) > len(blamed) and not (blamed and len(table.seats) == 2):
                for player in blamed.values():
                    player.culprit = None  # Its failure is then reported by itself.
                self._void.add(table)
                table.abandon()
                continue
            # Of two that fail to join, neither may win by failing more slowly.
            if all(seat.name or n in broken for n, seat in enumerate(table.seats)):
                known |= {n: player.failure for n, player in blamed.items() if player.failure}
                if len(known) == len(table.seats) and table.stage == "seating":
                    table.abandon()
                for seat, why in known.items():
                    table.concede(seat, why)

    def _dismiss(self, table: Table) -> Reports:
        failures, forfeits = self.tables.pop(table), {}
        if any(seat.conceded for seat in table.seats):
            conceded = (each for each in table.recording.choices if isinstance(each, Concede))
            forfeits = {choice.seat: choice.forfeit for choice in conceded if choice.forfeit}
        forfeits = forfeits or failures  # A game that nobody joined has no forfeit on its record.
        return {
            seat: SeatReport(
                forfeits.get(seat, ""), player.leave(table, seat in forfeits), player.never_joined
            )
            for seat, player in self._players.items()
        }


def describe_seat(who: str, forfeit: str, output: str, never_joined: bool) -> Iterator[str]:
    """What a bot did wrong and what it printed, for its author."""
    what = f"{forfeit}, and forfeits" if forfeit else "printed"
    yield f"{who} {what}{':' if output else '.'}"
    if output:
        yield indent(output.expandtabs(), "    ")
    if never_joined:
        yield f"  {HOW_TO_JOIN}"
