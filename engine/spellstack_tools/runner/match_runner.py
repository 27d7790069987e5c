"""Plays games between bots at tables of our own. `duel`, `play`, `arena`, `bot check` and
`cards playtest` all go through here."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import NamedTuple, TypeVar, cast

import spellstack
from spellstack.replay.file import Concede
from spellstack.server.accounts import Account
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.journal import Journal
from spellstack.server.limits import Limits
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager
from spellstack_clients.sdk import Server
from spellstack_tools.runner.local import LocalConnection
from spellstack_tools.runner.pool import BotPool
from spellstack_tools.runner.supervisor import Player, PythonSupervisor

T = TypeVar("T")

POLL_SECONDS = 0.02
# The players are our own, and we wait for them ourselves. One who reconnects may want an ending.
LIMITS = Limits(seating_seconds=math.inf, rate=math.inf, events=2**62, replays=16)
HOW_TO_JOIN = "A command must join by gRPC. A Python file with choose() is given by itself."


class Cancelled(Exception):
    """We are stopping before the game is over."""


class SeatReport(NamedTuple):
    forfeit: str  # Why it forfeited, if it did.
    output: str
    never_joined: bool  # It is a command, and it exited without joining.


class MatchRunner(ExitStack):
    """A table manager, its gRPC server and a pool of bots. Any number of threads may play at once.

    With `local` there is no server, and only Python bots can play. With `access`, others can reach
    the server too, and `accounts` holds their lasting tokens. Games are journalled in `folder`, and
    bots print to the descriptor `output`.
    """

    def __init__(
        self,
        *,
        local: bool = False,
        access: Access | None = None,
        accounts: Mapping[bytes, Account] = {},
        folder: Path | None = None,
        output: int | None = None,
    ) -> None:
        super().__init__()
        limits = replace(LIMITS, rate=Limits.rate) if access else LIMITS
        self.manager = TableManager(Journal(folder), limits)
        self.manager.accounts.update(accounts)
        self.server: BackgroundServer | None = None
        self.connection: Server | None = None  # How our own players reach the server.
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        if local:
            self.callback(self.manager.journal.close)
        else:
            access = replace(access, also_loopback=True) if access else Access()
            self.server = self.enter_context(BackgroundServer(self.manager, access))
            self.connection = Server(self.server.service.loopback_address, key=access.join_key)
        self.bots = BotPool(self.connection, output)
        self.callback(self.bots.stop_idle)
        self.callback(self.cancel)

    def cancel(self) -> None:
        """Makes the games under way, and all later ones, raise Cancelled."""
        self._cancelled.set()

    def call(self, work: Callable[[], T]) -> T:
        """The only safe way to touch the manager and its tables."""
        if self.server:
            return self.server.call(work)
        with self._lock:
            return work()

    def open_table(self, game: spellstack.Game, seed: int, timeout: float) -> Table:
        """`timeout` is for one answer. Both 0 and infinity mean no limit."""
        clock = Clock(timeout if timeout < math.inf else 0)
        return self.call(lambda: self.manager.open_table(game, seed, clock))

    def reserve(self, table: Table) -> list[str]:
        """A token for each seat."""
        return self.call(lambda: self.manager.reserve(table))

    def play(self, table: Table, players: Sequence[Player]) -> dict[int, SeatReport]:
        """Seats the players at a new table, and waits for the end of their game."""
        if self._cancelled.is_set():
            raise Cancelled
        if self.server:
            for seat, token in enumerate(self.reserve(table)):
                players[seat].join(table, seat, token)
            return self.finish(table, dict(enumerate(players)))
        failures = _play_locally(table, cast(Sequence[PythonSupervisor], players))
        self.call(self.manager.journal.commit)  # Until then it keeps all. A server does it itself.
        return _dismiss(table, dict(enumerate(players)), failures)

    def finish(self, table: Table, players: Mapping[int, Player]) -> dict[int, SeatReport]:
        """Waits for the end of a game on the server, and forfeits the players who fail."""
        is_over = threading.Event()

        def note_end(table: Table) -> None:
            if table.stage == "finished":
                is_over.set()

        def subscribe() -> None:
            table.on_change.append(note_end)
            note_end(table)

        self.call(subscribe)
        failures: dict[int, str] = {}
        while not is_over.wait(POLL_SECONDS):
            if self._cancelled.is_set():
                raise Cancelled
            found = {seat: why for seat, player in players.items() if (why := player.poll())}
            # Of two that fail to join, neither may win by failing more slowly.
            all_known = all(seat.name or n in found for n, seat in enumerate(table.seats))
            if all_known and found.keys() - failures.keys():
                failures |= self.call(partial(_forfeit, table, found))
        return _dismiss(table, players, failures)


def _play_locally(table: Table, bots: Sequence[PythonSupervisor]) -> dict[int, str]:
    failures = _forfeit(table, {seat: bot.failure for seat, bot in enumerate(bots) if bot.failure})
    connections = [LocalConnection(table, seat, bot) for seat, bot in enumerate(bots)]
    for seat, connection in enumerate(connections):
        table.sit(seat, connection)
    while table.stage != "finished":
        if (asked := table.asked) is None:
            table.work()
        else:
            connections[asked].exchange()
    for each, connection in zip(table.seats, connections, strict=True):
        each.seconds_spent = connection.seconds  # The table's time needs an event loop.
    return failures


def _forfeit(table: Table, failures: dict[int, str]) -> dict[int, str]:
    """Returns the failures that came in time to count."""
    if table.stage == "finished":
        return {}
    if len(failures) == len(table.seats) and table.stage == "seating":
        table.abandon()
    for seat, why in failures.items():
        table.concede(seat, why)
    return failures


def _dismiss(
    table: Table, players: Mapping[int, Player], failures: dict[int, str]
) -> dict[int, SeatReport]:
    conceded = (choice for choice in table.recording.choices if isinstance(choice, Concede))
    # A game that nobody joined has no forfeit on its record.
    forfeits = {choice.seat: choice.forfeit for choice in conceded if choice.forfeit} or failures
    return {
        seat: SeatReport(
            forfeits.get(seat, ""), player.leave(seat in forfeits), player.never_joined
        )
        for seat, player in players.items()
    }


def describe_seat(who: str, forfeit: str, output: str, never_joined: bool) -> Iterator[str]:
    """What a bot did wrong and what it printed, for its author."""
    what = f"{forfeit}, and forfeits" if forfeit else "printed"
    yield f"{who} {what}{':' if output else '.'}"
    if output:
        yield indent(output.expandtabs(), "    ")
    if never_joined:
        yield f"  {HOW_TO_JOIN}"
