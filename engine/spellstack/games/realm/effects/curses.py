"""What a cursed hex stops (R31). It is built into each card as the card is read."""

from typing import final

from spellstack.effects.abilities.grants import Modify
from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.abilities.statics import StaticModifier
from spellstack.effects.abilities.traits import CardLayer
from spellstack.effects.syntax.parts import Condition
from spellstack.games.realm.definitions import COMBAT_STATS, CURSED, MAGIC_OBJECT, OBJECT
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.world import World


@final
class Uncursed(Condition):
    """And any condition that the ability has of its own."""

    def __init__(self, own: Condition | None) -> None:
        super().__init__("you are not in a cursed hex")
        self.own = own

    def holds(self, world: World, frame: Frame) -> bool:
        own = self.own
        if world.value(frame.controller, CURSED):
            return False
        return own is None or own.holds(world, frame)


@final
class UseRequirement(Requirement):
    """A requirement of casting a spell, or of using an object."""

    def __init__(self, condition: Condition | None) -> None:
        super().__init__("permitted")
        self.permitted = Uncursed(condition)

    def possible(self, world: World, frame: Frame) -> bool:
        return self.permitted.holds(world, frame)

    def obstacle(self, world: World, frame: Frame) -> str:
        condition = self.permitted.own
        if condition is None or world.value(frame.controller, CURSED):
            return "it cannot be used in a cursed hex"
        return f"it can be cast only if {condition.text}"


def _adds_combat_stat(ability: Ability) -> bool:
    if isinstance(ability, StaticModifier):
        return any(stat.channel == ability.channel for stat in COMBAT_STATS)
    changes = [op for op in ability.ops if isinstance(op, Modify)]
    return any(modifier.stat in COMBAT_STATS for op in changes for modifier in op.modifiers)


def expose_to_curses(card: Card) -> None:
    """All that a magic object does, and whatever Strength or Craft another object adds."""
    for ability in card.abilities:
        is_bonus = card.type_bit == OBJECT and _adds_combat_stat(ability)
        if is_bonus or card.type_bit == MAGIC_OBJECT:
            if isinstance(ability, (StaticModifier, CardReaction, CardLayer)):
                ability.condition = Uncursed(ability.condition)
            else:
                ability.ops.insert(0, UseRequirement(None))
                ability.commit += 1
