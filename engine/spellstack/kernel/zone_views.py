"""How the piles look to an observer (K24). Little changes between views, so most is reused."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.card_views import card_view, or_none
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import FACE_DOWN, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import EVERYONE, PLAY, is_object
from spellstack.kernel.world import World
from spellstack_wire.shared_views import SharedCard, SharedZone
from spellstack_wire.views import CardView, ZoneView


@final
@mypyc_attr(acyclic=True)
class SeenCard:
    def __init__(self, view: CardView, obj: Obj | None = None, stats: list[i64] = EMPTY) -> None:
        self.view: Final = view
        # If there is an object, the view holds for as long as that and its stats stay the same.
        self.obj: Final = obj
        self.stats: Final = stats
        self.encoded = b""  # For a server to fill.
        self._shared: SharedCard | None = None

    def shared(self) -> SharedCard:
        shared = self._shared
        if shared is None:
            shared = self._shared = SharedCard(self.view)
        return shared


@final
@mypyc_attr(acyclic=True)
class SeenZone:
    """A pile, with only the cards that an observer knows."""

    def __init__(self, name: str, seat: int | None, size: i64, cards: list[SeenCard]) -> None:
        self.name: Final = name
        self.seat: Final = seat
        self.size: Final = size
        self.cards: Final = cards
        self.objs: list[Obj] | None = None  # If so, it holds for as long as the pile has these.
        self.encoded = b""  # For a server to fill.
        self._shared: SharedZone | None = None

    def view(self) -> ZoneView:
        shared = self._shared
        if shared is None:
            cards = [card.shared() for card in self.cards]
            shared = self._shared = SharedZone(self.name, self.seat, self.size, cards)
        return shared.view()


def seen_zone(view: ZoneView) -> SeenZone:
    return SeenZone(view.name, view.seat, view.size, [SeenCard(card) for card in view.cards])


NO_CARDS: Final[list[SeenCard]] = []


@final
class ZoneCache:
    """Each pile of one game as it was last seen."""

    def __init__(self, world: World) -> None:
        self._count: Final[i64] = len(world.piles)
        # A pile that all see, or none, has one entry, which comes first. Others have one for each.
        self._zones: Final[list[SeenZone | None]] = [None] * self._count

    def zones(self, observer: Observer) -> list[SeenZone]:
        world, own = observer.world, (observer.seat + 1) * self._count
        while len(self._zones) < own + self._count:
            self._zones.append(None)
        zones: list[SeenZone] = []
        for index in range(PLAY, self._count):
            is_shared = _is_all_or_none(world.config.pile_observers[index])
            at = index + own * i64(not is_shared)
            zone = self._zones[at]
            objs = None if zone is None else zone.objs
            if zone is None or objs is None or objs != world.piles[index]:
                zone = self._zones[at] = _look(observer, index, zone, is_shared)
            zones.append(zone)
        return zones


def _is_all_or_none(observers: i64) -> bool:
    return observers == 0 or observers == EVERYONE


def _look(observer: Observer, index: i64, old: SeenZone | None, is_shared: bool) -> SeenZone:
    world = observer.world
    zone, pile = world.config.pile_zones[index], world.piles[index]
    lasts = index != PLAY
    modified = [] if lasts else [stat for stat in world.rules.stats if world.hooks[stat.channel]]
    earlier = NO_CARDS if old is None else old.cards
    cards: list[SeenCard] = []
    at: i64 = 0
    for position in range(len(pile)):
        obj = pile[position]
        if is_shared and not _is_all_or_none(obj.known):
            lasts = False
        if not observer.knows(obj):
            continue
        place: i64 = len(pile) - 1 - position if zone.arranged else obj.place
        if _points_at_others(obj):
            cards.append(SeenCard(card_view(observer, obj, place)))
            lasts = False
        elif zone.arranged:
            cards.append(SeenCard(card_view(observer, obj, place)))
        else:
            while at < len(earlier) and _is_before(earlier[at].obj, obj):
                at += 1
            card = earlier[at] if at < len(earlier) else None
            stats = _changed_stats(world, obj, modified)
            if (
                card is None
                or card.obj is not obj
                or not (stats is card.stats or stats == card.stats)
            ):
                card = SeenCard(card_view(observer, obj, place), obj, stats)
            cards.append(card)
    if zone.arranged:
        cards.reverse()
    if old is None or old.size != len(pile) or cards != earlier:
        old = SeenZone(zone.name, or_none(world.config.pile_seats[index]), len(pile), cards)
    old.objs = pile.copy() if lasts else None
    return old


def _is_before(one: Obj | None, other: Obj) -> bool:
    """A pile that is not arranged is in the order of its refs."""
    return one is None or (one is not other and one.ref < other.ref)


def _points_at_others(obj: Obj) -> bool:
    """If so, they bear on how it looks, and observers may know them differently."""
    frame = obj.frame
    if is_object(obj.host) or obj.flags & FACE_DOWN:
        return True
    return frame is not None and (frame.holds_things() or frame.event is not None)


def _changed_stats(world: World, obj: Obj, modified: list[Stat]) -> list[i64]:
    """The index and the amount of each that is not as printed."""
    changed = EMPTY
    for stat in modified:
        amount = stat_of(world, obj, stat)
        if amount != obj.card.printed(stat):
            changed = [*changed, stat.index, amount]
    return changed
