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
from spellstack.replay.recorder import Recording
from spellstack.server.access_codes import Code, key_of, new_code, new_token
from spellstack.server.archive import Archive
from spellstack.server.clocks import TICK, Clocks
from spellstack.server.errors import Reason, Refused
from spellstack.server.guests import Guest
from spellstack.server.journal import Journal
from spellstack.server.limits import PEOPLE_FACTOR, Limits, give_way
from spellstack.server.records import Clock, Opened, Terms
from spellstack.server.table import Table

log = logging.getLogger(__name__)

START_BUDGET = 1_000  # Enough for any ordinary deal. A longer start is played in slices.


class TableManager:
    """Use it, and its tables, only from the event loop on which `run` runs."""

    def __init__(self, journal: Journal | None = None, limits: Limits | None = None) -> None:
        self.journal = journal or Journal()
        self.archive = Archive(self.journal)
        self.limits = limits or Limits()
        self.clocks = Clocks()
        self.tables: dict[str, Table] = {}
        self.guests: dict[bytes, Guest] = {}  # By the key of a lasting token.
        self.on_refusal: list[Callable[[Refused], None]] = []  # Of a command on a stream.
        self._seats: dict[bytes, tuple[Table, int]] = {}
        self._resolving: dict[str, Table] = {}  # In the order in which they get time.
        self._has_work = asyncio.Event()

    # Opening

    def clock(self, for_people: bool = False) -> Clock:
        """The time that a table gets unless it asks for less."""
        factor = PEOPLE_FACTOR if for_people else 1
        return Clock(self.limits.choice_seconds * factor, self.limits.game_seconds * factor)

    def check_room(self) -> None:
        if len(self.tables) >= self.limits.tables:
            raise Refused(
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
        self.check_room()
        code, secret = new_code(), new_code() if listed else ""
        terms = Terms(clock or self.clock(), secret, has_uploads, seeded=seed is not None)
        table = self._set_up(code, game, secrets.randbits(128) if seed is None else seed, terms)
        table.open()
        self._tend(table)
        log.info("table opened", extra={"table": code, "game": game.name})
        return table

    def recover(self, restore: Callable[[Setup], spellstack.Game] = spellstack.restore) -> None:
        """Takes up every game that the journal left unfinished."""
        codes, self.journal.unfinished = self.journal.unfinished, []
        for code in codes:
            records = self.journal.records(code)
            try:
                first = next(records, None)
                if not isinstance(first, Opened):
                    raise spellstack.FormatError("record 0 of its journal is missing")
                keys = self.journal.keys(code)
                game = restore(first.setup)
                table = self._set_up(code, game, int(first.seed), first.terms)
            except Exception as error:
                log.error("game cannot be taken up again", extra={"table": code, "cause": error})
                continue
            for key, seat in keys:
                self._give(table, seat, key)
            table.recall(records)

    def _set_up(self, code: str, game: spellstack.Game, seed: int, terms: Terms) -> Table:
        recording = Recording(game, seed, START_BUDGET)
        table = Table(code, recording, terms, self.journal, self.clocks, self.limits)
        table.on_change.append(self._tend)
        self.tables[code] = table
        return table

    # Seats

    def reserve(self, table: Table) -> list[str]:
        """A token for each seat. Hand each to the one client that may sit there."""
        tokens = [new_token() for _ in table.seats]
        for token in tokens:
            self.admit(table, token)
        return tokens

    def admit(self, table: Table, token: str) -> int:
        """Gives the first free seat to that token."""
        for number, seat in enumerate(table.seats):
            if seat.key is None:
                key = key_of(token)
                self._give(table, number, key)
                self.journal.add_seat(key, table.code, number)
                return number
        raise Refused(Reason.TAKEN, f"table {table.code} has no free seat")

    def _give(self, table: Table, seat: int, key: bytes) -> None:
        table.seats[seat].key = key
        self._seats[key] = (table, seat)

    # Finding

    def table(self, code: Code) -> Table | None:
        """None unless its game is under way."""
        table = self.tables.get(code.table)
        return table if table and code.fits(table.terms) else None

    def knows(self, token: str) -> bool:
        return key_of(token) in self._seats or self.journal.seat(key_of(token)) is not None

    def seat(self, token: str) -> tuple[Table, int] | None:
        """None unless its game is under way."""
        if (guest := self.guests.get(key := key_of(token))) and guest.seat:
            return guest.seat[:2]
        return self._seats.get(key)

    def replay(self, given: str, for_host: bool) -> bytes:
        if table := self.table(code := Code(given)):
            raise Refused(Reason.TOO_SOON, f"the game at table {table.code} is not over")
        return self.archive.replay(code, for_host)

    # Time

    async def run(self) -> None:
        """Keeps the clocks and plays long chains, until it is cancelled."""
        await asyncio.gather(self._keep_time(), self._resolve_chains())

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(TICK)
            with suppress(Refused):
                self.journal.commit()
            self.clocks.tick(paused=bool(self.journal.trouble))
            while code := self.clocks.take_overdue():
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
                await give_way(start)

    def _tend(self, table: Table) -> None:
        self.clocks.set(table.code, table.deadline)
        if table.stage == "resolving":
            self._resolving[table.code] = table
            self._has_work.set()
        elif table.stage == "finished":
            self._put_away(table)

    def _put_away(self, table: Table) -> None:
        del self.tables[table.code]
        self._resolving.pop(table.code, None)
        for seat in table.seats:
            self._seats.pop(seat.key or b"", None)
        try:
            replay = table.recording.gzipped_replay(table.names())
            self.journal.finish(table.code, table.ending(), replay, self.limits.replays)
        except Exception:
            log.exception("replay cannot be made", extra={"table": table.code})
            self.journal.set_aside(table.code)
            return
        about = {"table": table.code, "players": table.names(), "turns": table.recording.state.turn}
        assert table.recording.outcome
        log.info("game over", extra=about | msgspec.structs.asdict(table.recording.outcome))
