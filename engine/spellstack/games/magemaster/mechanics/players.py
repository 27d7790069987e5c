"""What can be read off a player: where they stand, what they hold, and their numbers."""

from mypy_extensions import i64

from spellstack.games.adventure.pawns import first_held, place_of
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import map_of
from spellstack.games.magemaster.definitions import (
    ADVENTURER,
    ATTACK,
    CREATURE,
    DEFENCE,
    HEALTH,
    KINDS_OF_TOOL,
    LOCATIONS,
    MOVEMENT,
    PACK,
    RANK,
    card_of,
    has_revised_rules,
)
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import modified
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World


def pawn_of(world: World, seat: i64) -> Obj:
    """That of a seat which is still in the game."""
    pawn = first_held(world, seat, ADVENTURER)
    assert pawn is not None
    return pawn


def occupied(world: World) -> list[i64]:
    return [obj.place for obj in world.play if obj.card.type_bit == ADVENTURER]


def neighbours_of(world: World, seat: i64) -> list[i64]:
    """The players on the hexes next to a player's."""
    around = map_of(world).grid.neighbours[place_of(world, seat)]
    return [o.controller for o in world.play if o.card.type_bit == ADVENTURER and o.place in around]


def is_near(world: World, seat: i64, ref: i64, hexes: i64) -> bool:
    """A card is where its player is."""
    obj = world.find(ref)
    own, other = place_of(world, seat), place_of(world, ref if obj is None else obj.controller)
    return NOBODY not in (own, other) and map_of(world).grid.distance(own, other) <= hexes


def creature_facing(world: World, seat: i64) -> Obj | None:
    return first_held(world, seat, CREATURE)


def location_at(world: World, place: i64) -> Obj | None:
    return next((obj for obj in world.cards(LOCATIONS, 0) if obj.place == place), None)


def role_at(world: World, place: i64) -> str:
    location = location_at(world, place)
    return "" if location is None else card_of(location).role


def is_alive(world: World, seat: i64) -> bool:
    return not world.is_out(seat) and world.value(seat, HEALTH) >= 0


def is_conscious(world: World, seat: i64) -> bool:
    return not world.is_out(seat) and world.value(seat, HEALTH) > 0


def is_knocked_out(world: World, seat: i64) -> bool:
    """Whether they must rest in their next turn. Healing wakes them (G4)."""
    if has_revised_rules(world) and world.value(seat, HEALTH) > 0:
        return False
    return world.value(seat, definitions.KNOCKED_OUT) > 0


def is_idle(world: World, seat: i64) -> bool:
    """Whether they do nothing more in this turn but pay its penalties (G8)."""
    return world.is_out(seat) or world.value(seat, definitions.IDLE) > 0


def stat_of_player(world: World, seat: i64, stat: Stat) -> i64:
    """G1, G9."""
    base: i64 = 4
    if stat is ATTACK:
        base = world.value(seat, definitions.STRENGTH)
    elif stat is DEFENCE:
        base = world.value(seat, definitions.OWN_TOUGHNESS)
    elif stat is MOVEMENT:
        base = world.value(seat, HEALTH) >> 1
    elif stat is PACK:
        base = 6
    return max(modified(world, seat, stat, base), 0)


def tools_of(world: World, seat: i64) -> list[Obj]:
    """One Magic Tool of each kind that they hold, up to a full set."""
    tools: list[Obj] = []
    for obj in world.play:
        is_wanted = obj.controller == seat and card_of(obj).is_tool and len(tools) < KINDS_OF_TOOL
        if is_wanted and all(tool.card is not obj.card for tool in tools):
            tools.append(obj)
    return tools


def level_of(world: World, seat: i64) -> i64:
    """The highest level of spell that they can cast (G21 to G23)."""
    rank = world.value(seat, RANK)
    if rank == definitions.WIZARD:
        return len(tools_of(world, seat))
    if rank == definitions.SORCERER:
        return min(max(world.value(seat, definitions.LEVEL), KINDS_OF_TOOL), definitions.TOP_LEVEL)
    return definitions.TOP_LEVEL


def shard_name(world: World, volcano: i64) -> str:
    """A shard is a counter on a belt, named for its volcano's hex."""
    return map_of(world).names[volcano].lower()


def shards_on(world: World, belt: Obj) -> i64:
    return sum(shard_name(world, volcano) in belt.counters for volcano in map_of(world).volcanoes)


def belt_of(world: World, seat: i64) -> Obj | None:
    """Their fullest shard belt."""
    best: Obj | None = None
    for obj in world.play:
        is_theirs = obj.controller == seat and card_of(obj).is_belt
        if is_theirs and (best is None or shards_on(world, obj) > shards_on(world, best)):
            best = obj
    return best


def shards_of(world: World, seat: i64) -> i64:
    belt = belt_of(world, seat)
    if belt is None:
        return 0
    return shards_on(world, belt)


def rival_of(world: World, seat: i64) -> i64:
    """The player whom a seat is fighting, or is about to (G31)."""
    attacked = world.value(world.active, definitions.RIVAL) - 1
    if attacked == NOBODY or world.is_out(attacked) or world.is_out(world.active):
        return NOBODY
    if seat == world.active:
        return attacked
    if seat == attacked:
        return world.active
    return NOBODY


def foe_of(world: World, seat: i64) -> i64:
    """That player, or else the creature on their hex."""
    rival = rival_of(world, seat)
    creature = creature_facing(world, seat)
    if rival != NOBODY or creature is None:
        return rival
    return creature.ref
