"""The updates that a table sends to a seat or a spectator, and the interface that takes them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from spellstack.kernel.views import with_zones
from spellstack.kernel.zone_views import SeenZone, seen_zone
from spellstack.replay.event_log import EventLog
from spellstack_wire.views import Option, View

EVENTS_PER_UPDATE = 1_000

NO_OPTIONS: Final[tuple[Option, ...]] = ()
NO_NAMES: Final[tuple[str, ...]] = ()


@final
class Update:
    """The events from one up to another, as a seat or a spectator may know them, and a view.

    It is a question if it is given `options`.
    """

    def __init__(self, log: EventLog, seat: int | None, start: i64, stop: i64) -> None:
        self._log: Final = log
        self._seat: Final = seat
        self._start: Final = start
        # The start of a long run of events stays in the log until it can be sent.
        self.backlog: i64 = 0
        if stop - start > EVENTS_PER_UPDATE:
            self.backlog = (stop - start - 1) // EVENTS_PER_UPDATE * EVENTS_PER_UPDATE
        self.events_before: Final = start + self.backlog
        self.events: Final = log.seen_by(seat, self.events_before, stop)  # Each one encoded.
        self.view: View | None = None  # Without its zones.
        self.zones: Final[list[SeenZone]] = []
        self.is_last = False
        self.number: i64 = 0
        self.options = NO_OPTIONS
        self.seconds = math.inf
        self.scores: list[int] | None = None
        self.names = NO_NAMES  # For a spectator or a live seat.

    def show_end(self, view: View) -> None:
        """Takes a whole view, which has an outcome."""
        self.view, self.is_last = replace(view, zones=()), True
        self.zones.extend([seen_zone(zone) for zone in view.zones])

    def whole_view(self) -> View | None:
        return self.view and with_zones(self.view, self.zones)

    def earlier(self) -> Iterator[Update]:
        """The backlog, which is to be sent first."""
        return map(self._part, range(self._start, self.events_before, EVENTS_PER_UPDATE))

    def _part(self, start: int) -> Update:
        return Update(self._log, self._seat, start, start + EVENTS_PER_UPDATE)
