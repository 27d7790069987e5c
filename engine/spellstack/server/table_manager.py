"""All of a server's tables: opens, finds and forgets them, and shares time among them."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

import msgspec

import spellstack
from spellstack.kernel.data import Setup
from spellstack.replay.packed import PackedReplay
from spellstack.replay.recorder import Recording
from spellstack.server.access_codes import Code, hash_token, new_code, new_token
from spellstack.server.accounts import Account
from spellstack.server.archive import Archive
from spellstack.server.errors import ApiError, Reason
from spellstack.server.journal import Journal
from spellstack.server.limits import PEOPLE_FACTOR, Limits, yield_to_loop
from spellstack.server.records import Clock, Opened, TableSettings
from spellstack.server.scheduler import TICK, Scheduler
from spellstack.server.table import Table

log = logging.getLogger(__name__)

START_BUDGET = 1_000  # Enough for any ordinary deal. A longer start is played in slices.


class TableManager:
    """Use it, and its tables, only from the event loop on which `run` runs."""

    def __init__(self, journal: Journal | None = None, limits: Limits | None = None) -> None:
        self.journal = journal or Journal()
        self.archive = Archive(self.journal)
        self.limits = limits or Limits()
        self.scheduler = Scheduler()
        self.tables: dict[str, Table] = {}
        self.accounts: dict[bytes, Account] = {}  # By the hash of a lasting token.
        self.on_refusal: list[Callable[[ApiError], None]] = []  # Of a command on a stream.
        self._seats: dict[bytes, tuple[Table, int]] = {}
        self._resolving: dict[str, Table] = {}  # In the order in which they get time.
        self._has_work = asyncio.Event()

    # Opening

    def clock(self, for_people: bool = False) -> Clock:
        """The time that a table gets unless it asks for less."""
        factor = PEOPLE_FACTOR if for_people else 1
        return Clock(self.limits.choice_seconds * factor, self.limits.game_seconds * factor)

    def check_capacity(self) -> None:
        if len(self.tables) >= self.limits.tables:
            raise ApiError(
                Reason.LIMIT, f"the server is at its limit of {self.limits.tables} tables"
            )

    def open_table(
        self,
        game: spellstack.Game,
        seed: int | None = None,
        clock: Clock | None = None,
        listed: bool = False,
        has_uploads: bool = False,
    ) -> Table:
        self.check_capacity()
        code, secret = new_code(), new_code() if listed else ""
        seeded = seed is not None
        settings = TableSettings(clock or self.clock(), secret, has_uploads, seeded)
        seed = secrets.randbits(128) if seed is None else seed
        table = self._add_table(code, game, seed, settings)
        table.open()
        log.info("table opened", extra={"table": code, "game": game.name})
        return table

    def recover(self, restore: Callable[[Setup], spellstack.Game] = spellstack.restore) -> None:
        """Restores every game that the journal left unfinished."""
        codes, self.journal.unfinished = self.journal.unfinished, []
        for code in codes:
            records = self.journal.records(code)
            try:
                first = next(records, None)
                if not isinstance(first, Opened):
                    raise spellstack.FormatError("record 0 of its journal is missing")
                keys = self.journal.keys(code)
                game = restore(first.setup)
                table = self._add_table(code, game, int(first.seed), first.terms)
            except Exception as error:
                log.error("game cannot be taken up again", extra={"table": code, "cause": error})
                continue
            for key, seat in keys:
                self._bind_seat(table, seat, key)
            table.restore(records)

    def _add_table(
        self, code: str, game: spellstack.Game, seed: int, settings: TableSettings
    ) -> Table:
        recording = Recording(game, seed, START_BUDGET)
        table = Table(code, recording, settings, self.journal, self.scheduler, self.limits)
        table.on_work.append(self._give_time)
        table.on_finish.append(self._archive)
        self.tables[code] = table
        return table

    # Seats

    def reserve(self, table: Table) -> list[str]:
        """A token for each seat. Hand each to the one client that may sit there."""
        tokens = [new_token() for _ in table.seats]
        for token in tokens:
            self.assign_seat(table, token)
        return tokens

    def assign_seat(self, table: Table, token: str) -> int:
        """Gives the first free seat to that token."""
        for number, seat in enumerate(table.seats):
            if seat.key is None:
                key = hash_token(token)
                self._bind_seat(table, number, key)
                self.journal.add_seat(key, table.code, number)
                return number
        raise ApiError(Reason.TAKEN, f"table {table.code} has no free seat")

    def _bind_seat(self, table: Table, seat: int, key: bytes) -> None:
        table.seats[seat].key = key
        self._seats[key] = (table, seat)

    # Finding

    def table(self, code: Code) -> Table | None:
        """None unless its game is under way."""
        table = self.tables.get(code.table)
        return table if table and code.allows_watching(table.settings) else None

    def knows(self, token: str) -> bool:
        return hash_token(token) in self._seats or self.journal.seat(hash_token(token)) is not None

    def seat(self, token: str) -> tuple[Table, int] | None:
        """None unless its game is under way."""
        if (account := self.accounts.get(key := hash_token(token))) and len(account.seats) == 1:
            return next(iter(account.seats))
        return self._seats.get(key)

    def position(self, token: str, question: int) -> tuple[spellstack.State, int]:
        """A seat's game, to take samples of. Only at the seat's own question: at any other, a
        sample would show who has a choice."""
        if not (found := self.seat(token)):
            if self.knows(token):
                raise ApiError(Reason.NO_GAME, "the game is over")
            raise ApiError(Reason.UNKNOWN_TOKEN, "no seat has that token")
        table, seat = found
        table.check_question(seat, question)
        return table.recording.state, seat

    def replay(self, given: str, for_host: bool) -> PackedReplay:
        if table := self.table(code := Code(given)):
            raise ApiError(Reason.TOO_SOON, f"the game at table {table.code} is not over")
        return self.archive.replay(code, for_host)

    # Time

    async def run(self) -> None:
        """Keeps the clocks and plays long chains, until it is cancelled."""
        await asyncio.gather(self._run_clocks(), self._resolve_chains())

    async def _run_clocks(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            with suppress(ApiError):
                self.journal.commit()
            self.scheduler.tick(paused=bool(self.journal.failure))
            while code := self.scheduler.take_overdue():
                self.tables[code].time_out()
                await asyncio.sleep(0)

    async def _resolve_chains(self) -> None:
        # One slice for each round of the event loop, however many chains there are.
        while True:
            await self._has_work.wait()
            self._has_work.clear()
            while self._resolving:
                start = perf_counter()
                self._resolving.pop(next(iter(self._resolving))).work()
                await yield_to_loop(start)

    def _give_time(self, table: Table) -> None:
        self._resolving[table.code] = table
        self._has_work.set()

    def _archive(self, table: Table) -> None:
        del self.tables[table.code]
        self._resolving.pop(table.code, None)
        for seat in table.seats:
            self._seats.pop(seat.key or b"", None)
        try:
            replay = table.recording.packed_replay(table.names())
            self.journal.finish(table.code, table.ending(), replay, self.limits.replays)
        except Exception:
            log.exception("replay cannot be made", extra={"table": table.code})
            self.journal.deactivate(table.code)
            return
        about = {"table": table.code, "players": table.names(), "turns": table.recording.state.turn}
        assert table.recording.outcome
        log.info("game over", extra=about | msgspec.structs.asdict(table.recording.outcome))
