"""The numbers that cards can read, and that have to be worked out."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.syntax.parts import Attribute
from spellstack.games.magemaster.definitions import OWN_TOUGHNESS, TOUGHNESS, card_of
from spellstack.games.magemaster.mechanics import players
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.world import World


@final
class Toughness(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        return world.value(seat, OWN_TOUGHNESS)

    def of_object(self, world: World, obj: Obj) -> i64:
        return stat_of(world, obj, TOUGHNESS)


@final
class Level(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        return players.level_of(world, seat)


@final
class Shards(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        return players.shards_of(world, seat)


@final
class Price(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return card_of(obj).price
