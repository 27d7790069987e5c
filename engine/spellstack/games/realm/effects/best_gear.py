"""Only a character's best weapon and best armour count (R42). It is built into each such card."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.abilities.statics import StaticModifier
from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Abilities, Amount, Condition
from spellstack.games.realm.definitions import (
    CRAFT,
    FACES,
    FIGHT_CRAFT,
    FIGHT_STRENGTH,
    STRENGTH,
    RealmCard,
)
from spellstack.kernel.modifiers import ADD
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

# A fight is by Strength or by Craft, so each has its own best weapon.
_WAYS_TO_FIGHT: Final[list[list[i64]]] = [
    [STRENGTH.channel, FIGHT_STRENGTH.channel],
    [CRAFT.channel, FIGHT_CRAFT.channel],
]
_SAVE: Final = "armour"  # The path of the ability that this key stands for.


@final
class IsBest(Condition):
    """The ability's own condition holds, and no other card of its holder's gives a greater bonus.

    A card's bonus is the sum over those of its abilities, on some channels, that have a `IsBest`.
    """

    def __init__(self, own: Condition | None, bonus: Amount, channels: list[i64]) -> None:
        super().__init__("it is your best")
        self.own = own
        self.bonus = bonus
        self.channels = channels

    def works(self, world: World, frame: Frame) -> bool:
        own = self.own
        return own is None or own.holds(world, frame)

    def holds(self, world: World, frame: Frame) -> bool:
        bonuses: dict[int, int] = {}
        for channel in self.channels:
            world.effort += len(world.hooks[channel])
            for hook in world.hooks[channel]:
                held = hook.frame
                rival = _best_of(hook.ability) if held.controller == frame.controller else None
                if rival is not None and rival.works(world, held):
                    bonus = rival.bonus.value(world, held)
                    bonuses[held.source] = bonuses.get(held.source, 0) + bonus
        best: i64 = NOBODY
        for ref, total in bonuses.items():
            if best == NOBODY or total > bonuses[best]:
                best = ref
        return best == frame.source and self.works(world, frame)


def _best_of(ability: Ability) -> IsBest | None:
    if isinstance(ability, (StaticModifier, CardReaction)):
        condition = ability.condition
        if isinstance(condition, IsBest):
            return condition
    return None


def read_armour(node: Node, least: int) -> Abilities:
    save = {"do": "table", "rows": {f"{least}-{FACES}": [{"do": "prevent"}]}}
    ability = {"before": "lose life", "by": "you", "in_fight": True, "effects": [save]}
    return node.having(ability).abilities()


def count_only_the_best(card: RealmCard) -> None:
    for ability in card.abilities:
        if isinstance(ability, CardReaction) and ability.path == _SAVE:
            odds = Constant(FACES + 1 - card.armour)
            ability.condition = IsBest(ability.condition, odds, [ability.channel])
        elif isinstance(ability, StaticModifier) and card.is_weapon:
            for channels in _WAYS_TO_FIGHT:
                if ability.channel in channels and ability.on is YOU and ability.layer == ADD:
                    ability.condition = IsBest(ability.condition, ability.amount, channels)
