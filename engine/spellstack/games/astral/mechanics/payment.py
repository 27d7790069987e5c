"""What a card costs in mana, under modifiers."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.abilities.costs import ChooseX
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount
from spellstack.games.astral.definitions import COST, MANA
from spellstack.kernel.modifiers import max_x, price_of
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World


@final
class ManaX(ChooseX):
    def __init__(self, node: Node, card: Card | None) -> None:
        super().__init__(node)
        self.card = card

    def most(self, world: World, frame: Frame) -> i64:
        mana, card = world.value(frame.controller, MANA), self.card
        return mana if card is None else max_x(world, frame, card, COST, mana)


@final
class CardPrice(Amount):
    """A card's cost in mana, under modifiers."""

    def __init__(self, card: Card, printed: Amount) -> None:
        super().__init__(printed.text)
        self.card = card
        self.printed = printed

    def value(self, world: World, frame: Frame) -> i64:
        return price_of(world, frame, self.card, COST, self.printed.value(world, frame))
