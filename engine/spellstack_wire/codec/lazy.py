"""A client's side of a game's updates. Views and events are decoded only if somebody reads them."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final, final

from msgspec.structs import replace
from mypy_extensions import i64

from spellstack_wire import updates, views
from spellstack_wire.codec.reader import Reader
from spellstack_wire.v1 import game_pb2
from spellstack_wire.views import CardView, Event, Outcome, Prompt, View, ZoneView

MOST_CARDS_KEPT: Final = 1_000
MOST_DELTAS: Final = 256  # In a row. The last is then decoded, so that they can be forgotten.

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
class Deltas:
    """Some encoded views. Each lacks the zones and the map that are as in the one before."""

    def __init__(self, base: View | None, cards: dict[bytes, CardView]) -> None:
        self.encoded: Final[list[bytes]] = []
        self._base: Final = base  # The view before the first.
        self._cards: Final = cards  # Those that were decoded before. Most are still the same.
        self._latest = base  # The last whole view that was asked for,
        self._count: i64 = 0  # and how many of ours went into it.

    def view(self, count: i64) -> View:
        """What the first so many come to."""
        if count < self._count:
            self._latest, self._count = self._base, 0
        view = self._latest
        zones: dict[object, ZoneView] = {}
        if view is not None:
            zones = {(each.name, each.seat): each for each in view.zones}
        board = None if view is None else view.board
        changed: dict[object, Any] = {}
        for encoded in self.encoded[self._count : count]:
            delta: Any = _views.read(encoded)
            view, board = delta, delta.board or board
            for data in delta.zones:
                zone = _zones.read(data)
                changed[zone.name, zone.seat] = zone
        for key, zone in changed.items():
            zones[key] = ZoneView(zone.name, zone.seat, zone.size, self._read_cards(zone.cards))
        assert view is not None
        whole = replace(view, zones=tuple(zones.values()), board=board)
        self._latest, self._count = whole, count
        return whole

    def _read_cards(self, encoded: tuple[bytes, ...]) -> tuple[CardView, ...]:
        if len(self._cards) > MOST_CARDS_KEPT:
            self._cards.clear()
        cards = []
        for data in encoded:
            card = self._cards.get(data)
            if card is None:
                card = self._cards[data] = _cards.read(data)
            # A bot may do its sums in the dict that it is given.
            cards.append(replace(card, values=card.values.copy()) if card.values else card)
        return tuple(cards)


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
        self._cards: Final[dict[bytes, CardView]] = {}
        self._deltas = Deltas(None, self._cards)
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
            self._deltas = Deltas(None, self._cards)
        elif len(self._deltas.encoded) == MOST_DELTAS:
            self._deltas = Deltas(self._deltas.view(MOST_DELTAS), self._cards)
        self._deltas.encoded.append(view)
        lazy = LazyUpdate(self._deltas, self._events)
        if not is_repeat:
            self._events = NO_EVENTS
        return lazy
