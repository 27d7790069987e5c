"""The feature counters: dealing them, revealing them, and where each stands (R9, R10, R12)."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.realm.board.layout import connected, tile_at, tiles_of
from spellstack.games.realm.board.tiles import ORDINARY, VALLEY, make_place, number_of, tile_of
from spellstack.games.realm.definitions import CHARACTER, COUNTERS, CURSED, FEATURES, card_of
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, move, shuffle

REVEALED: Final = EventKind("reveal", "The counter at {word} is revealed: {subject}.")
SHIFTED: Final = EventKind("shift", "{subject} now stands at {word}.")


def stand_printed_features(world: World) -> None:
    """Those of the side boards, in each space that has none yet."""
    taken = [feature.place for feature in world.cards(FEATURES, 0)]
    for index, tile in enumerate(tiles_of(world).tiles):
        for number, card_id in tile.features.items():
            if make_place(index, number) not in taken:
                feature = create(world, world.config.cards[card_id], NOBODY, FEATURES.first_pile)
                feature.place = make_place(index, number)


def deal_counters(world: World) -> None:
    """One for each hex. A valley that gets none is left bare (R12)."""
    tiles = tiles_of(world)
    for kind, zone in COUNTERS.items():
        shuffle(world, zone.first_pile)
        hexes: list[i64] = [at for at in range(tiles.hexes) if tiles.tiles[at].kind == kind]
        counters = world.cards(zone, 0)
        while len(hexes) > len(counters):
            hexes.pop(world.chance.below(len(hexes)))
        for position in range(len(hexes)):
            counters[position].place = make_place(hexes[position], 0)
    reached = connected(world)
    for zone in COUNTERS.values():
        for counter in world.cards(zone, 0).copy():
            if card_of(counter).hex == VALLEY:
                _reveal(world, counter, reached)


def _standing(world: World, feature: Obj, reached: list[i64]) -> i64:
    """If a whole hex is cut off, its clearings all count as having a path."""
    card, tile = card_of(feature), tile_of(feature.place)
    printed = tile_at(world, feature.place).numbers
    numbers = [number for number in printed if (reached[tile] >> number) & 1] or printed
    if card.clearing == 0 or card.clearing in numbers:
        return make_place(tile, card.clearing)
    return make_place(tile, numbers[0] if card.prefers_lowest else numbers[-1])


def _record(world: World, kind: EventKind, feature: Obj) -> None:
    if world.log is not None:
        name = tiles_of(world).name_of(feature.place)
        record(world, Event(kind, NOBODY, feature.ref, NOBODY, feature.place, word=name))


def _reveal(world: World, counter: Obj, reached: list[i64]) -> Obj:
    place = _standing(world, counter, reached)
    feature = move(world, counter, FEATURES.first_pile)
    feature.place = place
    _record(world, REVEALED, feature)
    if card_of(feature).is_cursed:
        for obj in world.play:
            if obj.card.type_bit == CHARACTER:
                update_curse(world, obj.controller, obj.place)
    return feature


def face_down_on(world: World, tile: i64) -> Obj | None:
    zone = COUNTERS.get(tiles_of(world).tiles[tile].kind)
    if zone is not None:
        for counter in world.cards(zone, 0):
            if tile_of(counter.place) == tile:
                return counter
    return None


def reveal_hex(world: World, tile: i64) -> None:
    counter = face_down_on(world, tile)
    if counter is not None:
        _reveal(world, counter, connected(world))


def revealed(world: World, card_id: str) -> Obj | None:
    return next((obj for obj in world.cards(FEATURES, 0) if obj.card.id == card_id), None)


def seek(world: World, card_id: str) -> Obj | None:
    """A feature that is needed, and so is revealed if it was not (R9)."""
    feature = revealed(world, card_id)
    if feature is not None:
        return feature
    for zone in COUNTERS.values():
        twins = [c for c in world.cards(zone, 0) if c.card.id == card_id and c.place != NOBODY]
        if twins:  # By chance, or it would tell where the others are not.
            return _reveal(world, twins[world.chance.below(len(twins))], connected(world))
    return None


def update_features(world: World) -> None:
    """After the paths have changed."""
    reached, hexes = connected(world), tiles_of(world).hexes
    for feature in world.cards(FEATURES, 0):
        if 0 <= tile_of(feature.place) < hexes:
            place = _standing(world, feature, reached)
            if place != feature.place:
                moved = world.edit(feature.ref)
                moved.place = place
                _record(world, SHIFTED, moved)


def feature_over(world: World, place: i64) -> Obj | None:
    """The revealed feature of a clearing's hex, or that of a space on a side board."""
    is_hex = tile_of(place) < tiles_of(world).hexes
    for feature in reversed(world.cards(FEATURES, 0)):  # Those of the side boards come first.
        if feature.place == place or (is_hex and tile_of(feature.place) == tile_of(place)):
            return feature
    return None


def stands_at(feature: Obj, place: i64) -> bool:
    """For a clearing of its hex."""
    return feature.place == place or number_of(feature.place) == 0


def desert_cost(world: World, place: i64) -> i64:
    """What the feature of its hex makes another clearing cost, or 0 (R38)."""
    feature = feature_over(world, place)
    if feature is None or feature.place == place:
        return 0
    return card_of(feature).cost_elsewhere


def terrain_at(world: World, place: i64) -> i64:
    """A desert is no cave, whatever its tile has printed there (R38)."""
    terrain = tile_at(world, place).terrain[number_of(place)]
    if terrain != ORDINARY and world.config.revision > 1 and desert_cost(world, place):
        return ORDINARY
    return terrain


def is_dwelling(world: World, place: i64) -> bool:
    feature = feature_over(world, place)
    return feature is not None and card_of(feature).is_dwelling and stands_at(feature, place)


def update_curse(world: World, seat: i64, place: i64) -> None:
    """R31."""
    feature = feature_over(world, place)
    cursed = int(feature is not None and card_of(feature).is_cursed)
    if cursed != world.value(seat, CURSED):
        world.set_value(seat, CURSED, cursed)
        world.suspect_all()
