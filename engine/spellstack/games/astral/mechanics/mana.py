"""Paying mana (A4)."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.abilities.prices import Payment
from spellstack.games.astral.definitions import COST, MANA
from spellstack.kernel import needs
from spellstack.kernel.modifiers import price_of
from spellstack.kernel.programs import NO_VALUES, Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World


@final
class PayMana(Payment):
    def _price(self, world: World, frame: Frame) -> i64:
        bill = self.bill
        card, price = bill.card, bill.charge.total
        if not bill.is_plain(world, frame) or bill.charge.x >= 0:
            price = bill.due(world, frame, bill.charge)[0]
        if card is not None:
            price = price_of(world, frame, card, COST, price)
        if bill.rebates:
            price = max(price - bill.rebate(world, frame), 0)
        return price

    def owed(self, world: World, frame: Frame) -> list[i64]:
        return [self._price(world, frame)]

    def is_covered(self, world: World, frame: Frame, rebate: i64) -> bool:
        return world.value(self.seat(world, frame), MANA) + rebate >= self._price(world, frame)

    def needed(self, world: World, frame: Frame) -> bool:
        return False

    def pay(self, world: World, frame: Frame) -> None:
        if not self.bill.is_free or world.config.has_tolls:
            price = self._price(world, frame)
            world.add_value(self.seat(world, frame), MANA, -price)
            world.unchecked = True
            if world.config.needs.features & needs.PAYMENTS and self.spent != NOBODY:
                frame.set_one(self.spent, price)

    def shown(self, frame: Frame) -> dict[str, int]:
        if self.spent != NOBODY and frame.slots[self.spent]:
            return {"spent.mana": frame.number(self.spent)}
        return NO_VALUES

    def obstacle(self, world: World, frame: Frame) -> str:
        held = world.value(self.seat(world, frame), MANA)
        return f"it costs {self._price(world, frame)} mana, and you have {held}"
