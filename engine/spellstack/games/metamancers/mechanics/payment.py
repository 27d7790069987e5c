"""Costs: molten metals (M17), and quenching (M26)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.costs import Requirement
from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Things
from spellstack.effects.syntax.shapes import Shape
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
    crucible_of,
)
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.modifiers import price_factor, price_of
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


def read_metals(node: Node) -> Metals:
    amounts: list[i64] = []
    x = -1
    for word in WORDS:
        amount = node.get(word, 0)
        if isinstance(amount.value, str):
            if amount.word() != "x" or x >= 0:
                amount.reject('expected a whole number, or for one metal only "x"')
            x = len(amounts)
        amounts.append(0 if x == len(amounts) else amount.number())
    return Metals(amounts[:METAL_COUNT], amounts[METAL_COUNT], x)


def metals_text(amounts: list[i64], x: i64 = -1) -> str:
    """Such as "2 iron and 1 any"; empty for nothing."""
    return listed(
        [
            f"{'X' if index == x else amounts[index]} {WORDS[index]}"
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


def price_text(price: Metals) -> str:
    return metals_text([*price.named, price.any], price.x)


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


@final
class PayMetals(LocalChoice):
    """Asks for the "any" part one metal at a time, for as long as the choice matters.

    With a `card`, it is the cost of playing it, which depends on where it is and on modifiers.
    """

    def __init__(
        self, node: Node, payer: Things, price: Metals, x_slot: i64, card: MetaCard | None
    ) -> None:
        super().__init__(node.where("metals"), "pay", payer, node.local("paid", 0))
        self.constrains = False
        node.scope.card.locals.ranges[self.slot] = METAL_COUNT
        self.price = price
        self.x_slot = x_slot
        self.card = card

    def owed(self, world: World, frame: Frame) -> list[i64]:
        """What is owed of each metal, with those chosen so far, and last what is left of "any"."""
        price = self.price
        card = self.card
        zone = None if card is None else world.config.pile_zones[pile_of(frame.source)]
        if card is not None and zone is JUNKYARD:
            price = card.recall or price  # M54
        owed = price.parts.copy()
        if price.x >= 0:
            owed[price.x] += frame.number(self.x_slot)
        if zone is PURGED:  # M51
            total: i64 = sum(owed)
            owed = [0] * METAL_COUNT + [total]
        if card is not None and (world.hooks[COST.channel] or card.own_abilities):
            if world.config.revision == 1:
                owed[METAL_COUNT] = price_of(world, frame, card, COST, owed[METAL_COUNT])
            else:
                owed = _modified_cost(world, frame, card, owed)
        for metal in frame.slots[self.slot]:
            owed[metal] += 1
            owed[METAL_COUNT] -= 1
        return owed

    def possible(self, world: World, frame: Frame) -> bool:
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
        return spare >= owed[METAL_COUNT]

    def needed(self, world: World, frame: Frame) -> bool:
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
        owed = self.owed(world, frame)
        first = _first_metal(world, self.seat(world, frame))
        rest = owed[METAL_COUNT]
        for metal in range(METAL_COUNT):
            taken = min(_spare(world, first, owed, metal), rest)
            rest -= taken
            held = world.values[first + metal]
            world.values[first + metal] = held - owed[metal] - taken
        if frame.slots[self.slot]:
            self.reset(frame)

    def reset(self, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)

    def shown(self, frame: Frame) -> dict[str, int]:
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
