"""The updates that a table sends to a seat or a spectator, and the interface that takes them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from msgspec import Struct

from spellstack.replay.file import Entry
from spellstack_wire.views import Event, Option, View

EVENTS_PER_UPDATE = 1_000

ReadLog = Callable[[int, int], list[Entry]]  # From one event up to another.


class Update(Struct, frozen=True):
    """A question if `options` has any, and the end if the view has an outcome."""

    events: list[Event]
    events_before: int
    earlier: "Backlog | None" = None  # To be sent first.
    view: View | None = None
    number: int = 0
    options: Sequence[Option] = ()
    seconds: float = math.inf
    names: tuple[str, ...] = ()  # For a spectator or a live seat.


@dataclass(frozen=True)
class Backlog:
    """The start of a long run of events, which stays in the log until it can be sent."""

    read: ReadLog
    span: range
    seat: int | None

    def __iter__(self) -> Iterator[Update]:
        for first in self.span[::EVENTS_PER_UPDATE]:
            yield Update(*visible_events(self.read, first, first + EVENTS_PER_UPDATE, self.seat))


def visible_events(
    read: ReadLog, start: int, stop: int, seat: int | None
) -> tuple[list[Event], int, Backlog | None]:
    """An Update's first three fields."""
    earlier = None
    if stop - start > EVENTS_PER_UPDATE:
        span = range(start, stop - 1 - (stop - 1 - start) % EVENTS_PER_UPDATE)
        earlier, start = Backlog(read, span, seat), span.stop
    events = [e.event if e.public is None else e.seen_by(seat) for e in read(start, stop)]
    return events, start, earlier


class Listener(Protocol):
    def send(self, update: Update) -> None:
        """Must not change the game."""

    def drop(self, why: str) -> None:
        """It will get no more updates."""

    def defer_if_full(self) -> bool:
        """True if a seat's listener is too far behind for now. It will then call `catch_up`."""
        return False
