"""What a card costs now, and what was paid for it, as numbers that cards can read."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.prices import Payment
from spellstack.effects.syntax.parts import OBJECTS, Attribute
from spellstack.kernel import needs
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import price_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY, capped
from spellstack.kernel.world import World
from spellstack.kernel.zones import is_real_card

IN_ALL: Final = -1
SORTS: Final = -2


@final
class Price(Attribute):
    def __init__(self, printed: Attribute, stat: Stat) -> None:
        about = "What it would cost to play now, in all: its `cost` after changes, with X as 0."
        super().__init__("current cost", OBJECTS, about)
        self.printed = printed
        self.stat = stat

    def of_object(self, world: World, obj: Obj) -> i64:
        printed, program = self.printed.of_object(world, obj), obj.card.program
        outer, outer_of = world.reading, world.reading_of
        world.has_read_stat = True
        if program is None or outer == self.stat.channel:  # K14
            return printed
        world.reading, world.reading_of = self.stat.channel, NOBODY
        frame = program.start(obj.controller, obj.ref)
        price = price_of(world, frame, obj.card, self.stat, printed)
        world.reading, world.reading_of = outer, outer_of
        return price


@final
class Paid(Attribute):
    """`sort` is that of a part of the currency, or else IN_ALL, or SORTS for how many of those."""

    def __init__(self, text: str, sort: i64, about: str) -> None:
        super().__init__(text, OBJECTS, about)
        self.sort = sort
        self.features = needs.PAYMENTS

    def phrase(self, holder: str) -> str:
        return f"the {self.text} for {holder}"

    def of_object(self, world: World, obj: Obj) -> i64:
        amounts = _spent_on(obj)
        if self.sort == SORTS:
            return len([amount for amount in amounts if amount > 0])
        if self.sort == IN_ALL:
            return capped(sum(amounts))
        return amounts[self.sort] if self.sort < len(amounts) else 0


def _spent_on(obj: Obj) -> list[i64]:
    frame = obj.frame
    if frame is not None and is_real_card(obj):
        for cost in frame.program.payers:
            if isinstance(cost, Payment) and cost.spent != NOBODY:
                return frame.slots[cost.spent]
    return EMPTY


def price_attributes(printed: Attribute, stat: Stat) -> dict[str, Attribute]:
    about = "What was paid for it, in all, while it is on the stack or in play. A copy has 0."
    return {"price": Price(printed, stat), "paid": Paid("amount paid", IN_ALL, about)}
