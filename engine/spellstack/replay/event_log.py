"""A game's events so far. Each is encoded once, as the protocol has it, and those bytes serve every
listener and the stored replay. The older ones are kept compressed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from mypy_extensions import i64

from spellstack.replay.file import Entry
from spellstack.replay.packs import Pack, Run, Secret
from spellstack_wire import views
from spellstack_wire.codec.reader import Reader
from spellstack_wire.codec.writer import Writer
from spellstack_wire.v1 import game_pb2
from spellstack_wire.views import Event

EVENTS_PER_PACK: Final = 512
MAX_UNPACKED: Final = 1_000  # Even if somebody has yet to receive them.
MOST_ROUTINE: Final = 4_096

decode_event: Final = Reader(game_pb2.Event.DESCRIPTOR, vars(views)).read
_writer: Final = Writer(game_pb2.Event.DESCRIPTOR, vars(views))
# Half of all events, such as passes, are the very same structs in every game. By `id`.
_routine: Final[dict[int, tuple[Event, bytes]]] = {}


def _encode(event: Event) -> bytes:
    if event.subject is not None:
        return _writer.write(event)
    known = _routine.get(id(event))
    if known is None:
        if len(_routine) > MOST_ROUTINE:
            _routine.clear()
        known = _routine[id(event)] = event, _writer.write(event)
    return known[1]


@final
class EventLog:
    def __init__(self, packs: Sequence[Pack] = ()) -> None:
        self.packs: Final = list(packs)
        self.length: i64 = packs[-1].stop if packs else 0
        # The fields of a `Run`, for the events after the packs.
        self._start: i64 = self.length
        self._events: list[bytes] = []
        self._afters: list[int] = []
        self._secrets: dict[int, Secret] = {}

    def add(self, after: int, event: Event, public: Event | None, audience: Sequence[int]) -> None:
        """Takes the fields of an `Entry`."""
        if public is not None:
            self._secrets[self.length] = Secret(_encode(public), tuple(audience))
        self._events.append(_encode(event))
        self._afters.append(after)
        self.length += 1

    def seen_by(self, seat: int | None, start: i64, stop: i64) -> list[bytes]:
        """The encoded events from one up to another, as a seat or a spectator may know them."""
        if start >= self._start:
            return _seen_by(seat, self._events, self._secrets, self._start, start, stop)
        events: list[bytes] = []
        for run in self._runs(start, stop):
            events += _seen_by(seat, run.events, run.secrets, run.start, start, stop)
        return events

    def since(self, start: i64) -> list[Entry]:
        return self.between(start, self.length)

    def between(self, start: i64, stop: i64) -> list[Entry]:
        entries = []
        for run in self._runs(start, stop):
            for number in range(max(start, run.start), min(stop, run.start + len(run.events))):
                at, secret = number - run.start, run.secrets.get(number)
                hidden = (decode_event(secret.public), secret.audience) if secret else ()
                entries.append(Entry(run.afters[at], decode_event(run.events[at]), *hidden))
        return entries

    def pack_before(self, needed: i64) -> None:
        """Packs the events before that one, if they are enough to be worth it."""
        stop = max(needed, self.length - MAX_UNPACKED)
        if stop - self._start >= EVENTS_PER_PACK:
            self._pack(stop)

    def pack_all(self) -> list[Pack]:
        self._pack(self.length)
        return self.packs

    def _pack(self, stop: i64) -> None:
        while self._start < stop:
            count = min(stop - self._start, MAX_UNPACKED)
            end = self._start + count
            secrets = {n: self._secrets.pop(n) for n in list(self._secrets) if n < end}
            run = Run(self._start, self._events[:count], self._afters[:count], secrets)
            self.packs.append(run.pack())
            del self._events[:count], self._afters[:count]
            self._start = end

    def _runs(self, start: i64, stop: i64) -> list[Run]:
        runs = [pack.unpack() for pack in self.packs if pack.start < stop and start < pack.stop]
        return [*runs, Run(self._start, self._events, self._afters, self._secrets)]


def _seen_by(
    seat: int | None,
    events: list[bytes],
    secrets: dict[int, Secret],
    first: i64,
    start: i64,
    stop: i64,
) -> list[bytes]:
    """`first` is the number of the first of `events`."""
    seen: list[bytes] = []
    for number in range(max(start, first), min(stop, first + len(events))):
        secret = secrets.get(number)
        if secret is None or seat in secret.audience:
            seen.append(events[number - first])
        else:
            seen.append(secret.public)
    return seen
