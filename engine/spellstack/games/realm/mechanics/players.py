"""What can be read off a player: where they stand, what they hold, and their numbers."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.adventure.pawns import first_held, place_of
from spellstack.games.realm.board import layout
from spellstack.games.realm.board.tiles import tile_of
from spellstack.games.realm.definitions import (
    CHARACTER,
    CRAFT,
    DONE,
    ENEMIES,
    FIGHT_CRAFT,
    FIGHT_STRENGTH,
    LIVES,
    OBJECTS,
    OWN_CRAFT,
    OWN_STRENGTH,
    PACK,
    RIVAL,
    STRENGTH,
    card_of,
)
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import modified
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY, is_seat
from spellstack.kernel.world import World

OBJECTS_CARRIED: Final = 4
_SPELLS_BY_CRAFT: Final[list[i64]] = [0, 0, 0, 1, 2, 2, 3]  # R5


def character_of(world: World, seat: i64) -> Obj | None:
    """None for a player who is out, or who has yet to choose one."""
    return first_held(world, seat, CHARACTER)


def _whereabouts(world: World, ref: i64) -> i64:
    """A card that is held, or cast, is where its player is."""
    obj = world.find(ref)
    if obj is None:
        return place_of(world, ref) if is_seat(ref) else NOBODY
    return place_of(world, obj.controller) if obj.place == NOBODY else obj.place


def is_near(world: World, seat: i64, ref: i64, reach: i64) -> bool:
    """With a reach of 0, in the same hex; of 1, in an adjacent one too (R21)."""
    own, other = place_of(world, seat), _whereabouts(world, ref)
    if NOBODY in (own, other):
        return False
    if layout.hex_of(world, own) == layout.hex_of(world, other):
        return True
    return reach > 0 and layout.are_adjacent(world, tile_of(own), tile_of(other))


def is_alive(world: World, seat: i64) -> bool:
    return not world.is_out(seat) and world.value(seat, LIVES) > 0


def is_turn_over(world: World) -> bool:
    """Whether the active player moves and encounters no further."""
    return not is_alive(world, world.active) or world.value(world.active, DONE) > 0


def end_turn(world: World, seat: i64) -> None:
    world.set_value(seat, DONE, 1)


def stat_of_player(world: World, seat: i64, stat: Stat) -> i64:
    base: i64 = 0
    if stat is STRENGTH:
        base = world.value(seat, OWN_STRENGTH)
    elif stat is CRAFT:
        base = world.value(seat, OWN_CRAFT)
    elif stat is FIGHT_STRENGTH:
        base = stat_of_player(world, seat, STRENGTH)
    elif stat is FIGHT_CRAFT:
        base = stat_of_player(world, seat, CRAFT)
    elif stat is PACK:
        base = OBJECTS_CARRIED
    return max(modified(world, seat, stat, base), 0)


def spell_limit(world: World, seat: i64) -> i64:
    return _SPELLS_BY_CRAFT[min(stat_of_player(world, seat, CRAFT), len(_SPELLS_BY_CRAFT) - 1)]


def is_burden(obj: Obj) -> bool:
    """Whether it counts against what a character can carry (R5, R40)."""
    return obj.card.type_bit & OBJECTS != 0 and not card_of(obj).is_talisman


def talismans_of(world: World, seat: i64) -> list[Obj]:
    return [obj for obj in world.play if obj.controller == seat and card_of(obj).is_talisman]


def is_attuned(world: World, seat: i64) -> bool:
    """Whether they hold a Talisman that is attuned to them. Its host says to whom it is."""
    return any(talisman.host == seat for talisman in talismans_of(world, seat))


def foe_of(world: World, seat: i64) -> i64:
    """The enemy or the player that a seat is fighting."""
    if is_turn_over(world):
        return NOBODY
    active = world.active
    rival = world.value(active, RIVAL) - 1
    if rival == NOBODY:
        enemy = first_held(world, seat, ENEMIES)
        if enemy is not None:
            return enemy.ref
    elif is_alive(world, rival):
        if seat == active:
            return rival
        if seat == rival:
            return active
    return NOBODY
