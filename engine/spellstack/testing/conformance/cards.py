"""Each card is in exactly one zone."""

from collections import Counter

from spellstack.kernel.refs import PLAY, is_seat, pile_of, serial_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_real_card
from spellstack.state import State, world_of
from spellstack.testing.conformance.probes import Violation, objects, require

CardCounts = Counter[tuple[int, str]]


def count_cards(state: State) -> CardCounts:
    """The real cards by owner: no tokens, copies or abilities, and a fused item as its parts.

    A card that began the game in play counts by its type, since it may morph into another.
    """
    real = filter(is_real_card, objects(state))
    return Counter([(o.owner, o.card.info.type if o.home == PLAY else o.card.id) for o in real])


def check_cards(state: State, expected: CardCounts) -> None:
    found = count_cards(state)
    if found.items() != expected.items():
        raise Violation(f"cards lost: {dict(expected - found)}, gained: {dict(found - expected)}")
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
    if not zone.shared and not all(map(is_real_card, pile)):
        raise Violation(f"a token, a copy or an ability lives on in a {zone.name}")  # K5
