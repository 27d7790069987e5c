"""All that one process needs to play a plan's games: a server, and the bots' processes."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Self, TypeAlias, TypeVar, cast

import spellstack
from spellstack.replay.file import Replay
from spellstack.server.accounts import Account
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.background import BackgroundServer
from spellstack.server.limits import Limits
from spellstack.server.records import Clock
from spellstack.server.table import Table
from spellstack.server.table_manager import TableManager
from spellstack_clients.sdk import Server
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.plan import Lineup, Plan
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats
from spellstack_tools.runner.local import play_local
from spellstack_tools.runner.players import GuestPlayer, Player, PythonPlayer, load_all, player_for
from spellstack_tools.runner.processes import find_bot
from spellstack_tools.runner.referee import LIMITS, TICK, CalledOff, play_served

T = TypeVar("T")

Role: TypeAlias = tuple[int, int]  # An entrant, and the seat that a process of its keeps to.

IDLE_PROCESSES = 32  # More are stopped, or a large field would fill the memory.
GAMES_KEPT = 128  # Compiled, one for each way of seating the decks.
PARTING_SECONDS = 5.0  # For guests to hear that there are no more games.


class Venue:
    """Any number of threads may `play` at once. `patience` is for a guest who is away."""

    def __init__(self, plan: Plan, access: Access | None = None, patience: float = 0.0) -> None:
        self._plan = plan
        self._patience = patience
        self._called_off = threading.Event()
        self._lock = threading.Lock()
        self._idle: list[tuple[Role, PythonPlayer]] = []
        self._have_loaded: set[int] = set()
        self._game = lru_cache(GAMES_KEPT)(lambda decks: spellstack.restore(plan.setup(decks)))
        self._manager = TableManager(limits=replace(LIMITS, rate=Limits.rate) if access else LIMITS)
        self._manager.accounts = {each.key: Account() for each in plan.entrants if each.key}
        self._busy = {key: threading.Lock() for key in self._manager.accounts}
        self._held = ExitStack()
        self.server: BackgroundServer | None = None
        self._door: Server | None = None
        if plan.local:
            self._held.callback(self._manager.journal.close)
        else:
            access = replace(access, also_loopback=True) if access else Access()
            self.server = self._held.enter_context(BackgroundServer(self._manager, access))
            self._door = Server(self.server.service.loopback_address, key=access.join_key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def call_off(self) -> None:
        self._called_off.set()

    def close(self) -> None:
        """Once no game is under way."""
        self.dismiss_bots()
        self._held.close()

    def dismiss_bots(self) -> None:
        """Those that are in no game get to end properly, and so to write out their files."""
        with self._lock:
            idle, self._idle = self._idle, []
        for _, player in idle:
            player.stop()

    def on_arrival(self, observe: Callable[[str], None]) -> None:
        """It gets each guest's name, when they first connect."""
        for entrant in self._plan.entrants:
            if guest := self._manager.accounts.get(entrant.key):
                guest.on_first_connect = partial(observe, entrant.name)

    def dismiss_guests(self) -> None:
        guests, start = self._manager.accounts.values(), time.monotonic()
        for guest in guests:
            self._call(guest.close)
        while time.monotonic() < start + PARTING_SECONDS and any(
            guest.last_seen > start - PARTING_SECONDS and not guest.was_told_closed
            for guest in guests
        ):
            time.sleep(TICK)
        time.sleep(TICK)  # The last refusal is on its way out.

    def play(self, number: int) -> FinishedGame:
        plan, lineup = self._plan, self._plan.lineup(number)
        game, seed = self._game(lineup.decks), plan.draw_seed(number)
        with ExitStack() as held:
            for key in sorted({plan.entrants[each].key for each in lineup.entrants} - {b""}):
                held.enter_context(self._busy[key])
            players: list[Player] = []
            try:
                players.extend(map(self._player, self._roles(lineup)))
                self._load(lineup, players)
                clock = Clock(plan.timeout)
                table = self._call(lambda: self._manager.open_table(game, seed, clock))
                forfeits = self._referee(table, players)
            except BaseException:
                for player in players:
                    player.rise(forfeited=True)
                raise
            outputs = [player.rise(seat in forfeits) for seat, player in enumerate(players)]
        self._put_by(lineup, players)
        if not self.server:  # A server does it by itself. Until then, the journal keeps it all.
            self._call(self._manager.journal.commit)
        replay = table.recording.replay(plan.names(lineup))
        played = _played(number, replay, table, forfeits, outputs)
        return FinishedGame(played, plan.attachment(lineup, replay, game))

    def _call(self, work: Callable[[], T]) -> T:
        if self.server:
            return self.server.call(work)
        with self._lock:
            return work()

    def _roles(self, lineup: Lineup) -> list[Role]:
        """A process keeps to one seat, and so has one game of a rotation. In a competition no two
        games share a deal, so it may take any seat."""
        seated = enumerate(lineup.entrants)
        return [(entrant, 0 if self._plan.is_competition else seat) for seat, entrant in seated]

    def _player(self, role: Role) -> Player:
        entrant = self._plan.entrants[role[0]]
        if entrant.key and self.server:
            return GuestPlayer(self._manager.accounts[entrant.key], self.server, self._patience)
        with self._lock:
            for place, (owner, _) in enumerate(self._idle):
                if owner == role:
                    return self._idle.pop(place)[1]
        bot = find_bot(entrant.bot, Path(entrant.folder))
        return player_for(bot, self._door, self._plan.timeout)

    def _load(self, lineup: Lineup, players: Sequence[Player]) -> None:
        """A bot that has never loaded is a mistake in the arguments, but in a competition."""
        pythons = _pythons(lineup.entrants, players)
        for index, player in pythons:
            player.prepare_for(self._plan.deal(lineup.number))
            if not player.is_ready:
                check_unchanged(self._plan.entrants[index])
        load_all(players)
        for index, player in pythons:
            if player.is_ready:
                self._have_loaded.add(index)
            elif index not in self._have_loaded and not self._plan.is_competition:
                name = self._plan.entrants[index].name
                raise spellstack.SetupError(f"{name} {player.trouble()}:\n{player.stop()}")

    def _referee(self, table: Table, players: Sequence[Player]) -> dict[int, str]:
        if self._called_off.is_set():
            raise CalledOff
        if self.server:
            return play_served(self.server, table, players, self._called_off)
        return play_local(table, cast(Sequence[PythonPlayer], players))

    def _put_by(self, lineup: Lineup, players: Sequence[Player]) -> None:
        """The roles come round in turn, so stopping the longest idle would stop them all."""
        with self._lock:
            self._idle += _pythons(self._roles(lineup), players)
            surplus = self._idle[IDLE_PROCESSES:]
            del self._idle[IDLE_PROCESSES:]
        for _, player in surplus:
            player.stop()


def _pythons(owners: Sequence[T], players: Sequence[Player]) -> list[tuple[T, PythonPlayer]]:
    seated = zip(owners, players, strict=True)
    return [(owner, player) for owner, player in seated if isinstance(player, PythonPlayer)]


def _played(
    number: int, replay: Replay, table: Table, forfeits: dict[int, str], outputs: list[str]
) -> GameResult:
    first = next((entry.event.seat for entry in replay.events if entry.event.kind == "turn"), None)
    left = [player.seat for player in table.recording.state.view().players if not player.out]
    is_drawn = replay.outcome.winner is None and bool(left)
    seats = tuple(
        SeatStats(
            choices=seat.answers,
            seconds=round(seat.seconds_spent, 6),
            forfeit=forfeits.get(at, ""),
            output=outputs[at],
            conceded=seat.conceded and at not in forfeits,
            out=is_drawn and at not in left,
        )
        for at, seat in enumerate(table.seats)
    )
    return GameResult(
        number, replay.seed, replay.outcome, first, replay.turns, replay.digest, seats
    )
