"""A client's side of a game's updates. Views and events are decoded only if somebody reads them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from spellstack_wire import updates, views
from spellstack_wire.codec.reader import Reader
from spellstack_wire.shared_views import SharedCard, SharedZone
from spellstack_wire.v1 import game_pb2
from spellstack_wire.views import Board, Event, Outcome, Prompt, View, ZoneView

MOST_CARDS_KEPT: Final = 1_000
MOST_DELTAS: Final = 256  # In a row. They are then merged, so that they can be forgotten.

_VIEW: Final = game_pb2.View.DESCRIPTOR
_ZONE: Final = game_pb2.ZoneView.DESCRIPTOR

# These structs cannot be changed, so all games can share those that come again and again.
read_board: Final[Any] = lru_cache(8)(Reader(game_pb2.Board.DESCRIPTOR, vars(views)).read)
_read_prompt: Final = lru_cache(64)(Reader(game_pb2.Prompt.DESCRIPTOR, vars(views)).read)

_heads: Final = Reader(_VIEW, {**vars(views), "View": updates.ViewHead, "Prompt": _read_prompt})
_views: Final = Reader(_VIEW, {**vars(views), "ZoneView": bytes, "Board": read_board})
_zones: Final = Reader(_ZONE, {"ZoneView": ZoneView, "CardView": bytes})
_cards: Final = Reader(game_pb2.CardView.DESCRIPTOR, vars(views))
_events: Final = Reader(game_pb2.Event.DESCRIPTOR, vars(views))

NO_EVENTS: Final[tuple[bytes, ...]] = ()


@final
class Merged:
    """The zones and the map that `count` deltas come to. Any thread may read it: it stays as is."""

    def __init__(self, count: i64, zones: dict[object, SharedZone], board: Board | None) -> None:
        self.count: Final = count
        self.zones: Final = zones
        self.board: Final = board


@final
class Deltas:
    """Some encoded views. Each lacks the zones and the map that are as in the one before."""

    def __init__(self, base: Merged, cards: dict[bytes, SharedCard]) -> None:
        self.encoded: Final[list[bytes]] = []
        self._base: Final = base  # From before the first.
        self._cards: Final = cards  # Those that were decoded before. Most are still the same.
        self._latest = base

    def view(self, count: i64) -> View:
        """What the first so many come to."""
        start = self._start(count - 1)
        deltas = [_views.read(encoded) for encoded in self.encoded[start.count : count]]
        merged = self._latest = self._merge(start, deltas, count)
        zones = tuple([zone.view() for zone in merged.zones.values()])
        last: View = deltas[-1]
        return replace(last, zones=zones, board=merged.board)

    def following(self) -> Deltas:
        """For the deltas after these. It does not keep these in memory."""
        start = self._start(len(self.encoded))
        deltas = [_views.read(encoded) for encoded in self.encoded[start.count :]]
        return Deltas(self._merge(start, deltas, 0), self._cards)

    def _start(self, most: i64) -> Merged:
        latest = self._latest
        return latest if latest.count <= most else self._base

    def _merge(self, start: Merged, deltas: list[Any], count: i64) -> Merged:
        board = start.board
        changed: dict[object, Any] = {}
        for delta in deltas:
            board = delta.board or board
            for data in delta.zones:
                zone = _zones.read(data)
                changed[zone.name, zone.seat] = zone
        zones = start.zones.copy()
        for key, zone in changed.items():
            zones[key] = SharedZone(zone.name, zone.seat, zone.size, self._read_cards(zone.cards))
        return Merged(count, zones, board)

    def _read_cards(self, encoded: tuple[bytes, ...]) -> list[SharedCard]:
        if len(self._cards) > MOST_CARDS_KEPT:
            self._cards.clear()
        cards = []
        for data in encoded:
            card = self._cards.get(data)
            if card is None:
                card = self._cards[data] = SharedCard(_cards.read(data))
            cards.append(card)
        return cards


@final
class LazyUpdate:
    """Its view is the last that `deltas` has now."""

    def __init__(self, deltas: Deltas, events: tuple[bytes, ...]) -> None:
        head: Any = _heads.read(deltas.encoded[-1])
        self.prompt: Final[Prompt | None] = head.prompt
        self.outcome: Final[Outcome | None] = head.outcome
        self._deltas: Final = deltas
        self._count: Final[i64] = len(deltas.encoded)
        self._encoded_events: Final = events
        self._view: View | None = None
        self._events: tuple[Event, ...] | None = None

    def view(self) -> View:
        if self._view is None:
            self._view = self._deltas.view(self._count)
        return self._view

    def events(self) -> tuple[Event, ...]:
        if self._events is None:
            self._events = tuple([_events.read(event) for event in self._encoded_events])
        return self._events


@final
class UpdateReader:
    """For one listener to one game. It outlasts connections, and gives each event only once."""

    def __init__(self) -> None:
        self._cards: Final[dict[bytes, SharedCard]] = {}
        self._deltas = Deltas(Merged(0, {}, None), self._cards)
        self._events = NO_EVENTS  # Those that no LazyUpdate has yet.
        self._events_seen: i64 = 0

    def last_view(self) -> LazyUpdate | None:
        """With no events."""
        return LazyUpdate(self._deltas, NO_EVENTS) if self._deltas.encoded else None

    def add(self, update: Any, is_repeat: bool) -> LazyUpdate | None:
        """None for an Update that has no view. A repeat's events are kept for the next."""
        events: tuple[bytes, ...] = update.events
        before: i64 = update.events_before
        if before < self._events_seen:
            events, before = events[self._events_seen - before :], self._events_seen
        self._events_seen = before + len(events)
        self._events = self._events + events if self._events else events
        view: bytes | None = update.view
        if view is None:
            return None
        if not update.delta:
            self._deltas = Deltas(Merged(0, {}, None), self._cards)
        elif len(self._deltas.encoded) == MOST_DELTAS:
            self._deltas = self._deltas.following()
        self._deltas.encoded.append(view)
        lazy = LazyUpdate(self._deltas, self._events)
        if not is_repeat:
            self._events = NO_EVENTS
        return lazy
