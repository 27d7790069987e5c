"""Costs: molten metals (M17), and quenching (M26)."""

from collections.abc import Sequence
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.prices import Bill, Payment, Requirement
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount, Things
from spellstack.effects.syntax.shapes import Shape
from spellstack.effects.verbs.cards import turn_mark
from spellstack.games.metamancers.definitions import (
    COST,
    JUNKYARD,
    METAL_COUNT,
    METAL_NAMES,
    METALS,
    PURGED,
    QUENCHED,
    MetaCard,
    Metals,
    card_of,
    crucible_of,
)
from spellstack.kernel import needs
from spellstack.kernel.events import Event, EventKind, amended, emit, notify, record
from spellstack.kernel.modifiers import price_factor, price_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, NO_VALUES, Frame
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, pile_of, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

WORDS: Final = [*METAL_NAMES, "any"]
_MELTED: Final = shapes.COUNT.optional("How much of this metal it gives; `any` is a free choice.")
_PAID: Final = shapes.COUNT_OR_X.optional('Molten metal. One of them may be `"x"`.')
MELT: Final = Shape(dict.fromkeys(WORDS, _MELTED))
PRICE: Final = Shape(dict.fromkeys(WORDS, _PAID.like('{"iron": 1, "any": "x"}')))

LIMITS: Final = METAL_COUNT + 1  # Where they start, in what is owed.

QUENCH: Final = EventKind("quench", "{subject} is quenched.")
STOKED: Final = EventKind("stoke", "{subject} is stoked.")


def read_metals(node: Node, has_own_x: bool = True) -> Metals:
    """Its "any" may be an amount to work out."""
    amounts: list[i64] = []
    x = -1
    more: Amount | None = None
    for word in WORDS:
        amount = node.get(word, 0)
        is_x = has_own_x and isinstance(amount.value, str) and amount.word() == "x" and x < 0
        if is_x:
            x = len(amounts)
        elif (
            not isinstance(amount.value, int) and word == "any" and amount.value != "x" * has_own_x
        ):
            more = amount.amount()
        elif not isinstance(amount.value, int):
            amount.reject('expected a whole number, or for one metal only "x"')
        amounts.append(amount.number() if isinstance(amount.value, int) else 0)
    metals = Metals(amounts[:METAL_COUNT], amounts[METAL_COUNT], x)
    metals.more = more
    return metals


def metals_text(amounts: list[i64], x: i64 = -1, words: Sequence[str] = WORDS) -> str:
    """Such as "2 iron and 1 any"; empty for nothing."""
    return listed(
        [
            f"{'X' if index == x else amounts[index]} {words[index]}"
            for index in range(len(amounts))
            if amounts[index] or index == x
        ]
    )


def metal_values(verb: str, metals: list[i64]) -> dict[str, int]:
    """Metals that were picked one by one, as a view gives them: `{"pay.iron": 2}`."""
    if not metals:
        return NO_VALUES
    return {f"{verb}.{METAL_NAMES[metal]}": metals.count(metal) for metal in sorted(metals)}


def picked_text(lead: str, metals: list[i64]) -> str:
    """The same in words, such as "paying 2 iron"."""
    if not metals:
        return ""
    return f"{lead} {metals_text([metals.count(metal) for metal in range(METAL_COUNT)])}"


def price_text(price: Metals, any_metal: str = "any") -> str:
    return metals_text([*price.named, price.any], price.x, [*WORDS[:-1], any_metal])


def _first_metal(world: World, seat: i64) -> i64:
    """Its place among the world's values. The others come straight after it."""
    return seat * world.value_count + METALS[0].index


def molten(world: World, seat: i64) -> i64:
    first = _first_metal(world, seat)
    total: i64 = 0
    for index in range(first, first + METAL_COUNT):
        total += world.values[index]
    return total


def _modified_cost(world: World, frame: Frame, card: MetaCard, owed: list[i64]) -> list[i64]:
    """A card's cost under modifiers (M17). After the "any" part there may be a limit for each
    metal: a discount that reaches the named metals leaves the payer to choose among them."""
    total: i64 = 0
    for amount in owed:
        total += amount
    price = price_of(world, frame, card, COST, total)
    if price == total:
        return owed
    factor = max(price_factor(world, frame, card, COST), 1)
    named = [owed[metal] * factor for metal in range(METAL_COUNT)]
    rest: i64 = price - sum(named)
    return [*named, rest] if rest >= 0 else [0] * METAL_COUNT + [price] + named


def _spare(world: World, first: i64, owed: list[i64], metal: i64) -> i64:
    """How much more of a metal could go towards a cost."""
    held = world.values[first + metal]
    if len(owed) > LIMITS and held > owed[LIMITS + metal]:
        held = owed[LIMITS + metal]
    return held - owed[metal]


def _pay_named(world: World, seat: i64, helpers: list[Obj], owed: list[i64]) -> i64:
    """Takes off what is owed as many named metals as some cards match, first those that the
    payer lacks (M17). Returns how many cards that took."""
    named = [card_of(obj).cost.named for obj in helpers]
    duties: list[i64] = [NOBODY] * len(helpers)
    count: i64 = 0
    for is_lacking in (True, False):
        for metal in range(METAL_COUNT):
            held = world.value(seat, METALS[metal]) if is_lacking else 0
            while owed[metal] > held and _find_helper(world, named, duties, metal, []):
                owed[metal] -= 1
                count += 1
    return count


def _find_helper(
    world: World, named: list[list[i64]], duties: list[i64], metal: i64, tried: list[i64]
) -> bool:
    """Gives one more card the duty of paying for a metal, if need be by relieving it of another."""
    tried.append(metal)
    able = [at for at in range(len(named)) if named[at][metal] > 0]
    for at in able if world.spend_effort(len(named) >> 2) else []:
        duty = duties[at]
        if duty == NOBODY or (
            duty not in tried and _find_helper(world, named, duties, duty, tried)
        ):
            duties[at] = metal
            return True
    return False


@final
class PayMetals(Payment):
    """Asks for the "any" part one metal at a time, for as long as the choice matters.

    The price of a card depends on where it is, and on modifiers.
    """

    def __init__(self, node: Node, payer: Things, bill: Bill) -> None:
        super().__init__(node.where("metals"), payer, node.local("paid", 0), bill)
        node.scope.card.locals.ranges[self.slot] = METAL_COUNT
        self.card = cast("MetaCard | None", bill.card)

    def owed(self, world: World, frame: Frame) -> list[i64]:
        """What is owed of each metal, with those chosen so far, and last what is left of "any"."""
        bill, card = self.bill, self.card
        price = bill.charge
        zone = None
        if card is not None and frame.terms is None:
            zone = world.config.pile_zones[pile_of(frame.source)]
            if zone is JUNKYARD:
                price = card.recall or price  # M54
        is_modified = card is not None and (
            len(world.hooks[COST.channel]) + len(card.own_abilities) > 0
        )
        is_changed = is_modified or zone is PURGED or len(frame.slots[self.slot]) > 0
        if price.x < 0 and not is_changed and not bill.rebates and bill.is_plain(world, frame):
            return price.parts  # Which no caller writes to.
        owed = bill.due(world, frame, price)
        if zone is PURGED:  # M51
            total: i64 = sum(owed)
            owed = [0] * METAL_COUNT + [total]
        if card is not None and is_modified:
            if world.config.revision == 1:
                owed[METAL_COUNT] = price_of(world, frame, card, COST, owed[METAL_COUNT])
            else:
                owed = _modified_cost(world, frame, card, owed)
        if bill.rebates:
            rebate, pick = bill.rebate(world, frame), bill.matcher
            if pick is not None:
                helpers = world.present(frame.slots[pick.slot])
                rebate -= _pay_named(world, self.seat(world, frame), helpers, owed)
            owed[METAL_COUNT] = max(owed[METAL_COUNT] - rebate, 0)
        for metal in frame.slots[self.slot]:
            owed[metal] += 1
            owed[METAL_COUNT] -= 1
        return owed

    def is_covered(self, world: World, frame: Frame, rebate: i64) -> bool:
        owed = self.owed(world, frame)
        first = _first_metal(world, self.seat(world, frame))
        is_limited = len(owed) > LIMITS
        spare: i64 = 0
        for metal in range(METAL_COUNT):
            left = world.values[first + metal] - owed[metal]
            if is_limited:
                left = _spare(world, first, owed, metal)
            if left < 0:
                return False
            spare += left
        return spare + rebate >= owed[METAL_COUNT]

    def needed(self, world: World, frame: Frame) -> bool:
        if self.bill.is_free and not world.config.has_tolls:
            return False
        owed = self.owed(world, frame)
        first = _first_metal(world, self.seat(world, frame))
        spare: i64 = 0
        kinds: i64 = 0
        for metal in range(METAL_COUNT):
            left = _spare(world, first, owed, metal)
            if left > 0:
                spare += left
                kinds += 1
        return kinds > 1 and spare > owed[METAL_COUNT] > 0

    def options(self, world: World, frame: Frame) -> list[i64]:
        owed = self.owed(world, frame)
        first = _first_metal(world, self.seat(world, frame))
        return [
            make_option(NUMBER, metal)
            for metal in range(METAL_COUNT)
            if _spare(world, first, owed, metal) > 0
        ]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))
        frame.repeat()

    def pay(self, world: World, frame: Frame) -> None:
        if self.bill.is_free and not world.config.has_tolls:
            return
        owed = self.owed(world, frame)
        first = _first_metal(world, self.seat(world, frame))
        rest = owed[METAL_COUNT]
        is_noted = world.config.needs.features & needs.PAYMENTS != 0 and self.spent != NOBODY
        for metal in range(METAL_COUNT):
            taken = min(_spare(world, first, owed, metal), rest)
            rest -= taken
            held = world.values[first + metal]
            world.values[first + metal] = held - owed[metal] - taken
            if is_noted:
                frame.add(self.spent, owed[metal] + taken)
        if frame.slots[self.slot]:
            self.reset(frame)

    def reset(self, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)

    def shown(self, frame: Frame) -> dict[str, int]:
        if self.spent != NOBODY and frame.slots[self.spent]:
            spent = zip(METAL_NAMES, frame.slots[self.spent], strict=False)
            return {f"spent.{metal}": amount for metal, amount in spent if amount}
        return metal_values(self.verb, frame.slots[self.slot])

    def announced(self, frame: Frame) -> str:
        return picked_text("paying", frame.slots[self.slot])

    def obstacle(self, world: World, frame: Frame) -> str:
        held = [world.value(self.seat(world, frame), metal) for metal in METALS]
        owed = self.owed(world, frame)
        price = metals_text(owed[:LIMITS])
        if len(owed) > LIMITS:
            price = f"{owed[METAL_COUNT]} of its {metals_text(owed[LIMITS:])}"
        return f"it costs {price}, and you have {metals_text(held) or 'no molten metal'}"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        owed, name = self.owed(observer.world, frame), observer.name(frame.source, observer.seat)
        metals = [METAL_NAMES[m] for m, limit in enumerate(owed[LIMITS:]) if limit > owed[m]]
        return f"Pay {owed[METAL_COUNT]} more of {listed(metals, 'or') or 'any metal'} for {name}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        metal = METAL_NAMES[value_of(option)]
        return self.about(observer, frame, f"pay 1 {metal}", metal)


def quench(world: World, ref: i64, seat: i64, source: i64, logged: bool) -> None:
    world.edit(ref).flags |= QUENCHED
    if logged or world.hooks[QUENCH.after]:
        emit(world, Event(QUENCH, seat, ref, source))


def _stoking(world: World, ref: i64, seat: i64, source: i64, amount: i64, by_effect: bool) -> Event:
    return Event(STOKED, seat, ref, source, amount, word="" if by_effect else turn_mark(world))


def stoke(world: World, ref: i64, seat: i64, source: i64, by_effect: bool) -> None:
    hooks = world.hooks[STOKED.before]
    if hooks and amended(world, _stoking(world, ref, seat, source, 1, by_effect)) is None:
        return
    world.edit(ref).flags &= ~QUENCHED
    if by_effect and world.log is not None:
        record(world, Event(STOKED, seat, ref, source))
    if world.hooks[STOKED.after]:
        notify(world, _stoking(world, ref, seat, source, 0, by_effect))


@final
class QuenchOthers(CardCost):
    def __init__(self, node: Node, payer: Things) -> None:
        super().__init__(node, "quench", payer, node.vocabulary.rules.play_zone)

    def can_give(self, world: World, obj: Obj) -> bool:
        return obj.flags & QUENCHED == 0

    def candidates(self, world: World, frame: Frame) -> list[i64]:
        refs = super().candidates(world, frame)
        if any(isinstance(cost, QuenchCost) for cost in frame.program.payers):
            return [ref for ref in refs if ref != frame.source]
        return refs

    def pay(self, world: World, frame: Frame) -> None:
        for obj in self.picked(world, frame):
            quench(world, obj.ref, obj.controller, frame.source, True)


@final
class QuenchCost(Requirement):
    """An ember's abilities are its Crucible's, so it is the Crucible that they quench (M19)."""

    def __init__(self, path: str, crucible: bool) -> None:
        super().__init__(path)
        self.crucible = crucible

    def _ref(self, world: World, frame: Frame) -> i64:
        return crucible_of(world, frame.controller).ref if self.crucible else frame.source

    def possible(self, world: World, frame: Frame) -> bool:
        obj = world.find(self._ref(world, frame))
        return obj is not None and obj.flags & QUENCHED == 0

    def pay(self, world: World, frame: Frame) -> None:
        quench(world, self._ref(world, frame), frame.controller, NOBODY, False)

    def obstacle(self, world: World, frame: Frame) -> str:
        return "your Crucible is quenched" if self.crucible else "it is quenched"
