"""Where a player stands and what they hold. All of it is in play, under their control."""

from typing import Final

from mypy_extensions import i64

from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

PAWN: Final = 1  # The type of the card that stands for a player on the map.


def first_held(world: World, seat: i64, types: i64) -> Obj | None:
    for obj in world.play:
        if obj.controller == seat and obj.card.type_bit & types != 0:
            return obj
    return None


def all_held(world: World, seat: i64, types: i64) -> list[Obj]:
    return [o for o in world.play if o.controller == seat and o.card.type_bit & types != 0]


def place_of(world: World, seat: i64) -> i64:
    pawn = first_held(world, seat, PAWN)
    if pawn is None:
        return NOBODY
    return pawn.place
