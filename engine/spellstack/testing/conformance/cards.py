"""Each card is in exactly one zone."""

from collections import Counter

from spellstack.kernel.alterations import printed_card
from spellstack.kernel.objects import COPY, Obj
from spellstack.kernel.refs import PLAY, is_seat, pile_of, serial_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_real_card
from spellstack.state import State, world_of
from spellstack.testing.conformance.probes import Violation, objects, pool_of, require

CardCounts = Counter[tuple[int, str]]


def count_cards(state: State) -> CardCounts:
    """The real cards by owner, as they are printed: no tokens, copies or abilities, a fused item
    as its parts, and none that was created unseen, since a sample may deal another for it.

    A card that began the game in play counts by its type, since it may morph into another.
    """
    real = [obj for obj in objects(state) if is_real_card(obj) and not pool_of(obj)]
    return Counter([(obj.owner, _kind_of(obj)) for obj in real])


def _kind_of(obj: Obj) -> str:
    card = printed_card(obj)
    return card.info.type if obj.home == PLAY else card.id


def count_all_cards(state: State) -> int:
    return sum(map(is_real_card, objects(state)))


def check_cards(state: State, expected: CardCounts, total: int | None = None) -> None:
    """Where cards can be created, there may be more than were `expected`: `total` in all."""
    found = count_cards(state)
    may_gain = world_of(state).config.alters
    if found.items() != expected.items() and (expected - found or not may_gain):
        raise Violation(f"cards lost: {dict(expected - found)}, gained: {dict(found - expected)}")
    if total is not None and count_all_cards(state) != total:
        raise Violation(f"there are {count_all_cards(state)} cards, and should be {total}")
    world = world_of(state)
    ids = [serial_of(obj.ref) for obj in objects(state)]
    require(len(set(ids)) == len(ids), "two objects have one id")
    require(max(ids, default=0) <= world.serials, "an object has an id that will be given again")
    for index, pile in enumerate(world.piles):
        if pile:
            _check_pile(world, index)
    if world.out and not state.over:
        held = [obj for obj in world.stack + world.play if is_seat(obj.controller)]
        left = [obj.card.id for obj in held if world.is_out(obj.controller)]
        require(not left, f"a seat that is out controls {left}")  # K19


def _check_pile(world: World, index: int) -> None:
    pile = world.piles[index]
    zone, seen_by = world.config.pile_zones[index], world.config.pile_observers[index]
    refs = [obj.ref for obj in pile]
    if set(map(pile_of, refs)) != {index}:
        raise Violation(f"an object in a {zone.name} has the ref of another pile")
    if not zone.arranged and refs != sorted(refs):
        raise Violation(f"a {zone.name} is out of order, so its objects cannot be found")
    if seen_by and any(seen_by & ~obj.known for obj in pile):
        raise Violation(f"a card in a {zone.name} is unknown to one who sees that zone")
    # A copy that is about to be played waits in a pile (K28).
    settled = [obj for obj in pile if not (obj.flags == COPY and (world.frames or world.outcome))]
    if not zone.shared and not all(map(is_real_card, settled)):
        raise Violation(f"a token, a copy or an ability lives on in a {zone.name}")  # K5
