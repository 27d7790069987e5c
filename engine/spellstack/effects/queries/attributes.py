"""Attributes: the numbers that can be read off a player or a card, such as health."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.rules import CardRules, rules_of
from spellstack.effects.syntax.english import belonging_to, spoken
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, Attribute
from spellstack.kernel.definitions import Stat, Value, Zone
from spellstack.kernel.modifiers import modified, stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.world import World


@final
class StatAttribute(Attribute):
    def __init__(self, stat: Stat) -> None:
        super().__init__(spoken(stat.name), BOTH)
        self.stat = stat

    def of_seat(self, world: World, seat: i64) -> i64:
        return modified(world, seat, self.stat, 0)

    def of_object(self, world: World, obj: Obj) -> i64:
        return max(stat_of(world, obj, self.stat), 0)


@final
class ValueAttribute(Attribute):
    def __init__(self, text: str, value: Value, about: str = "") -> None:
        super().__init__(text, PLAYERS, about)
        self.unit = self.units = text
        self.value = value

    def of_seat(self, world: World, seat: i64) -> i64:
        return world.value(seat, self.value)


@final
class Life(Attribute):
    def of_seat(self, world: World, seat: i64) -> i64:
        return world.value(seat, rules_of(world).life)

    def of_object(self, world: World, obj: Obj) -> i64:
        return rules_of(world).remaining(world, obj)


@final
class DamageTaken(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return obj.damage


@final
class PileSize(Attribute):
    def __init__(self, zone: Zone) -> None:
        super().__init__(f"{zone.text} size", PLAYERS, "The number of cards in that zone.")
        self.unit, self.units = f"card in {zone.text}", f"cards in {zone.text}"
        self.zone = zone

    def phrase(self, holder: str) -> str:
        return f"the number of cards in {belonging_to(holder, self.zone.text)}"

    def of_seat(self, world: World, seat: i64) -> i64:
        return len(world.cards(self.zone, seat))


def shared_attributes(rules: CardRules) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {
        "damage": DamageTaken("damage", OBJECTS, "The damage on it.")
    }
    for stat in rules.stats:
        if not stat.keyword:
            attributes[stat.name] = StatAttribute(stat)
    for zone in rules.zones:
        if not zone.shared:
            attributes[zone.name] = PileSize(zone)
    attributes[rules.life.name] = Life(
        rules.life.name,
        BOTH,
        "What is left of it. On a creature, `modify` changes its full amount, and damage stays.",
    )
    attributes[rules.life.name].is_signed = True
    return attributes
