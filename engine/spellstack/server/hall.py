"""All of a server's tables: opens, finds and forgets them, and shares time among them."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

import spellstack
from spellstack.kernel.data import Setup
from spellstack.server.audience import Update
from spellstack.server.clocks import TICK, Clocks
from spellstack.server.guests import Guest
from spellstack.server.journal import Journal, damaged
from spellstack.server.limits import PEOPLE_FACTOR, Limits
from spellstack.server.records import Clock, Opened, Terms
from spellstack.server.refusals import Reason, Refused
from spellstack.server.table import Table
from spellstack.workbench.replays.recording import Recording
from spellstack.workbench.replays.replay import Replay

log = logging.getLogger(__name__)

CODE_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # None that is easily taken for another.
CODE_LENGTH = 10
TICKET_LENGTHS = range(32, 129)


@dataclass(frozen=True)
class Farewell:
    """What is left for a seat or a spectator whose game is over."""

    code: str
    game: spellstack.Game
    terms: Terms
    update: Update
    replay_bytes: int


def new_token(ticket: str = "") -> str:
    """The same ticket gives the same token, so that asking twice for a seat takes only one."""
    if not ticket:
        return secrets.token_hex(16)
    if len(ticket) not in TICKET_LENGTHS:
        least, most = TICKET_LENGTHS[0], TICKET_LENGTHS[-1]
        raise Refused(Reason.INVALID, f"a ticket must be {least} to {most} random characters")
    return hashlib.sha256(f"ticket {ticket}".encode()).hexdigest()[:32]


def key_of(token: str) -> bytes:
    """Only this is kept, so that a copy of the journal opens no seat."""
    return hashlib.sha256(token.encode()).digest()


def _tidy(code: str) -> str:
    return code.strip().lower()


def _no_table() -> Refused:
    return Refused(Reason.UNKNOWN_TABLE, "no table has that code, or its game is over")


class Hall:
    """Use it, and its tables, only from the event loop on which `run` runs."""

    def __init__(self, journal: Journal | None = None, limits: Limits | None = None) -> None:
        self.journal = journal or Journal()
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
        unlisted: bool = False,
    ) -> Table:
        self.check_room()
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        terms = Terms(clock or self.clock(), unlisted, seeded=seed is not None)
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
        table = Table(code, Recording(game, seed), terms, self.journal, self.clocks, self.limits)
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

    def table(self, code: str) -> Table:
        if table := self.tables.get(_tidy(code)):
            return table
        raise _no_table()

    def is_open(self, code: str) -> bool:
        return _tidy(code) in self.tables

    def knows(self, token: str) -> bool:
        return key_of(token) in self._seats or self.journal.seat(key_of(token)) is not None

    def seat(self, token: str) -> tuple[Table, int] | None:
        """None unless its game is under way."""
        if (guest := self.guests.get(key := key_of(token))) and guest.seat:
            return guest.seat[:2]
        return self._seats.get(key)

    def farewell(self, token: str) -> Farewell:
        if not (found := self.journal.seat(key_of(token))):
            raise Refused(Reason.UNKNOWN_TOKEN, "no seat has that token")
        return self._farewell(*found)

    def last_sight(self, code: str) -> Farewell:
        return self._farewell(_tidy(code), None)

    def _farewell(self, code: str, seat: int | None) -> Farewell:
        if not (finished := self.journal.finished(code)):
            raise _no_table() if seat is None else damaged(code)
        ending, replay = finished[0], msgspec.json.decode(finished[1], type=Replay)
        if seat is not None:
            view, before = ending.views[seat], ending.events_before[seat]
        elif ending.public_view:
            view, before = ending.public_view, len(replay.events)
        else:
            raise _no_table()
        events = [entry.seen_by(seat) for entry in replay.events[before:]]
        update = Update(events, before, view, names=replay.players)
        return Farewell(
            code, spellstack.restore(replay.setup), ending.terms, update, len(finished[1])
        )

    def replay(self, code: str, for_host: bool) -> bytes:
        code = _tidy(code)
        if code in self.tables:
            raise Refused(Reason.TOO_SOON, f"the game at table {code} is not over")
        if not (finished := self.journal.finished(code)):
            raise Refused(Reason.UNKNOWN_TABLE, "no replay is kept under that code")
        if finished[0].terms.seeded and not for_host:
            why = (
                "the host chose this game's seed and may use it again: ask the host for the replay"
            )
            raise Refused(Reason.HOST_ONLY, why)
        return finished[1]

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
                self._resolving.pop(next(iter(self._resolving))).work()
                await asyncio.sleep(0)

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
