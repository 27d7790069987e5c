"""What a draft owes in its game's currency: one bill, whatever its parts came from (K28)."""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.pickers import LocalChoice, Pick
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Attribute, Charge, Things
from spellstack.kernel.choices import Choice
from spellstack.kernel.definitions import Stat, Value
from spellstack.kernel.modifiers import max_x
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import NO_VALUES, Ability, Frame, Locals
from spellstack.kernel.refs import NOBODY, NUMBER, capped, make_option, value_of
from spellstack.kernel.restrictions import toll_for
from spellstack.kernel.world import World
from spellstack_wire.views import Option

MAX_X: Final = 1_000


@mypyc_attr(allow_interpreted_subclasses=True)
class Requirement(Choice):
    """A cost or a condition of a play that asks the player nothing."""

    def __init__(self, path: str) -> None:
        super().__init__(path, "pay")

    def needed(self, world: World, frame: Frame) -> bool:
        return False


class Terms(Ability):
    """What a permission to play a card asks for it. The draft of that card has its frame."""

    def __init__(self, card: str, path: str, locals_: Locals, channel: i64) -> None:
        super().__init__(card, path, locals_, channel)
        self.played: i64 = NOBODY  # The local for the card.
        self.charges: list[Charge] = []
        self.replaces_price = False


def terms_of(frame: Frame) -> Terms | None:
    terms = frame.terms
    return None if terms is None else cast(Terms, terms.program)


def is_price_replaced(frame: Frame) -> bool:
    terms = terms_of(frame)
    return terms is not None and terms.replaces_price


@final
class Rebate:
    """Each card that is picked for some cost pays `each` of the price, or else its attribute."""

    def __init__(self, pick: Pick, each: i64, attribute: Attribute | None) -> None:
        self.pick = pick
        self.each = each
        self.attribute = attribute

    def earned(self, world: World, frame: Frame) -> i64:
        refs, attribute = frame.slots[self.pick.slot], self.attribute
        if attribute is None:
            return self.each * len(refs)
        return sum([attribute.of(world, ref) for ref in refs])

    def possible(self, world: World, frame: Frame) -> i64:
        """What more it could come to."""
        pick, attribute = self.pick, self.attribute
        refs, room = pick.candidates(world, frame), max(pick.missing(world, frame), 0)
        if attribute is None:
            return self.each * min(len(refs), room)
        return sum(sorted([attribute.of(world, ref) for ref in refs], reverse=True)[:room])


@final
class Bill:
    def __init__(self, charge: Charge, card: Card | None, is_drafted: bool) -> None:
        self.charge = charge
        self.card = card  # If it is the price of playing one, which modifiers change.
        self.is_drafted = is_drafted
        self.x_slot: i64 = NOBODY
        self.extras: list[Charge] = []
        self.rebates: list[Rebate] = []
        self.matcher: Pick | None = None  # The rebate whose cards may pay for named sorts too.
        self.can_fall = False  # Something else can pay a part of it.
        self.is_fixed = True  # It is its charge and an X, unless terms or a toll say otherwise.
        self.is_free = False  # It is nothing but a toll.

    def is_plain(self, world: World, frame: Frame) -> bool:
        return self.is_fixed and frame.terms is None and not world.config.has_tolls

    def due(self, world: World, frame: Frame, charge: Charge) -> list[i64]:
        """How much of each sort, before modifiers and rebates. The last can be of any."""
        if self.is_plain(world, frame):
            owed = charge.parts.copy()
            if charge.x >= 0:
                owed[charge.x] += frame.number(self.x_slot)
            return owed
        owed = [0] * len(charge.parts)
        for each in self.extras if is_price_replaced(frame) else [charge, *self.extras]:
            self._add(world, frame, frame, each, owed)
        terms = frame.terms
        if terms is not None:
            for each in cast(Terms, terms.program).charges:
                self._add(world, frame, terms, each, owed)
        if self.is_drafted and world.config.has_tolls:
            owed[-1] = capped(owed[-1] + toll_for(world, frame))
        return owed

    def _add(self, world: World, frame: Frame, own: Frame, charge: Charge, owed: list[i64]) -> None:
        times = 1 if charge.times == NOBODY else own.number(charge.times)
        parts, more = charge.parts.copy(), charge.more
        if charge.x >= 0:
            parts[charge.x] += frame.number(self.x_slot)
        if more is not None:
            parts[-1] += max(more.value(world, own), 0)
        for index in range(len(parts)):
            owed[index] = max(capped(owed[index] + times * parts[index]), 0)

    def rebate(self, world: World, frame: Frame) -> i64:
        return sum([each.earned(world, frame) for each in self.rebates])

    def possible_rebate(self, world: World, frame: Frame) -> i64:
        return sum([each.possible(world, frame) for each in self.rebates])


@mypyc_attr(allow_interpreted_subclasses=True)
class Payment(LocalChoice):
    """Pays a bill."""

    def __init__(self, path: str, payer: Things, slot: i64, bill: Bill) -> None:
        super().__init__(path, "pay", payer, slot)
        self.constrains = False
        self.bill: Final = bill
        self.spent: i64 = NOBODY  # For a card, the local for how much of each sort was paid.

    def owed(self, world: World, frame: Frame) -> list[i64]:
        """As `Bill.due` gives it, but with all that changes it."""
        raise NotImplementedError

    def is_covered(self, world: World, frame: Frame, rebate: i64) -> bool:
        """Whether it could be paid with so much more of a rebate."""
        raise NotImplementedError

    def unpaid(self, world: World, frame: Frame) -> i64:
        """What is left that a rebate could pay."""
        owed, sorts = self.owed(world, frame), len(self.bill.charge.parts)
        return owed[sorts - 1] if self.bill.matcher is None else sum(owed[:sorts])

    def possible(self, world: World, frame: Frame) -> bool:
        bill = self.bill
        if bill.is_free and not world.config.has_tolls:
            return True
        if bill.rebates:
            pick = bill.matcher
            if pick is not None:
                frame = frame.copy()
                frame.set(pick.slot, frame.slots[pick.slot] + pick.candidates(world, frame))
            return self.is_covered(world, frame, bill.possible_rebate(world, frame))
        return self.is_covered(world, frame, 0)


@mypyc_attr(allow_interpreted_subclasses=True)
class ChooseX(LocalChoice):
    """Offers 0 up to `most`. Only values that leave the rest payable are put to the player."""

    def __init__(self, node: Node) -> None:
        super().__init__(node.where("x"), "x", YOU, node.declare("x", 0, "X", "X").slot)

    def most(self, world: World, frame: Frame) -> i64:
        raise NotImplementedError

    def possible(self, world: World, frame: Frame) -> bool:
        return True

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, x) for x in range(min(self.most(world, frame), MAX_X) + 1)]

    def shown(self, frame: Frame) -> dict[str, int]:
        return {"x": frame.number(self.slot)} if frame.slots[self.slot] else NO_VALUES

    def announced(self, frame: Frame) -> str:
        return f"X = {frame.number(self.slot)}" if frame.slots[self.slot] else ""

    def obstacle(self, world: World, frame: Frame) -> str:
        return "no value of X lets it be completed"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose X for {observer.name(frame.source, observer.seat)}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        return self.about(observer, frame, f"X = {value_of(option)}", str(value_of(option)))


def most_payable(world: World, frame: Frame, slot: i64, costs: list[Choice], limit: i64) -> i64:
    """The greatest number in a local with which each of some costs, taken alone, can be paid."""
    trial = frame.copy()
    low: i64 = 0
    while low < limit:
        middle = (low + limit + 1) >> 1
        trial.set_one(slot, middle)
        if all(cost.possible(world, trial) for cost in costs):
            low = middle
        else:
            limit = middle - 1
    return low


@final
class CostX(ChooseX):
    """The X of a cost. In a card's price, it is under `cost` modifiers."""

    def __init__(self, node: Node, funds: list[Value], cost: Stat | None) -> None:
        super().__init__(node)
        self.funds = funds
        self.cost = cost
        self.bill: Bill | None = None  # If it is paid in the game's currency,
        self.others: list[Choice] = []  # and else the costs that it is paid in.

    def most(self, world: World, frame: Frame) -> i64:
        bill, cost, terms = self.bill, self.cost, terms_of(frame)
        if bill is None:
            return most_payable(world, frame, self.slot, self.others, MAX_X)
        if terms is not None and terms.replaces_price and all(c.x < 0 for c in terms.charges):
            return 0
        held: i64 = bill.possible_rebate(world, frame) if bill.rebates else 0
        for value in self.funds:
            held += world.value(frame.controller, value)
        card = bill.card
        return held if card is None or cost is None else max_x(world, frame, card, cost, held)
