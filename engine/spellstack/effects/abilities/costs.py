"""The costs that games share. A game reads its own currency and adds these."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.filters import read_filter
from spellstack.effects.queries.pickers import LocalChoice, Pick
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HARM, OBJECTS, Amount, Costs, Things
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.verbs.cards import Hand, discard
from spellstack.effects.verbs.counters import change_counters
from spellstack.effects.verbs.removal import SACRIFICED, remove_from_play
from spellstack.kernel.choices import Choice
from spellstack.kernel.definitions import Stat, Value
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.modifiers import max_x
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, NO_VALUES, Frame
from spellstack.kernel.refs import NOBODY, NUMBER, PLAY, make_option, pile_of, value_of
from spellstack.kernel.world import World
from spellstack.text import normal
from spellstack_wire.views import Option

MAX_X: Final = 1_000

FIELDS: Final[dict[str, Field]] = {
    "sacrifice": shapes.FILTER_OR_THINGS.optional(
        'One of the payer\'s cards that a filter finds, or `"self"`. '
        "Effects know it as `sacrificed`."
    ).like('{"sacrifice": "creature"}'),
    "discard": shapes.COUNT.optional("That many cards. Effects know them as `discarded`.").like(
        '{"discard": 2}'
    ),
    "counters": shapes.OBJECT.of("counts")
    .optional("Counters from this card, by name.")
    .like('{"counters": {"charge": 1}}'),
}


@mypyc_attr(allow_interpreted_subclasses=True)
class Requirement(Choice):
    """A cost or a condition of a play that asks the player nothing."""

    def __init__(self, path: str) -> None:
        super().__init__(path, "pay")

    def needed(self, world: World, frame: Frame) -> bool:
        return False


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


@final
class PriceX(ChooseX):
    """An X that is paid out of some `funds`. In a card's price, it is under `cost` modifiers."""

    def __init__(self, node: Node, funds: list[Value], cost: Stat, card: Card | None) -> None:
        super().__init__(node)
        self.funds = funds
        self.cost = cost
        self.card = card

    def most(self, world: World, frame: Frame) -> i64:
        held: i64 = 0
        for value in self.funds:
            held += world.value(frame.controller, value)
        card = self.card
        return held if card is None else max_x(world, frame, card, self.cost, held)


@final
class PayValue(Requirement):
    """Takes from one of the payer's numbers, such as health or mana. It is logged as `logged`."""

    def __init__(
        self,
        path: str,
        payer: Things,
        value: Value,
        amount: Amount,
        logged: EventKind | None = None,
    ) -> None:
        super().__init__(path)
        self.payer = payer
        self.value = value
        self.amount = amount
        self.logged = logged

    def possible(self, world: World, frame: Frame) -> bool:
        seat = self.payer.first(world, frame)
        return world.value(seat, self.value) >= self.amount.value(world, frame)

    def pay(self, world: World, frame: Frame) -> None:
        seat, price = self.payer.first(world, frame), self.amount.value(world, frame)
        world.add_value(seat, self.value, -price)
        world.unchecked = True
        logged = self.logged
        if logged is not None and price > 0:
            record(world, Event(logged, seat, seat, NOBODY, price))

    def obstacle(self, world: World, frame: Frame) -> str:
        held = world.value(self.payer.first(world, frame), self.value)
        return f"it costs {self.amount.value(world, frame)} {self.value.name}, and you have {held}"


@final
class RemoveCounters(Requirement):
    def __init__(self, node: Node, name: str) -> None:
        super().__init__(node.where())
        self.name = normal(name)
        self.amount = node.expect(shapes.COUNT).amount()

    def possible(self, world: World, frame: Frame) -> bool:
        source = world.find(frame.source)
        held = 0 if source is None else source.counters.get(self.name, 0)
        return held >= self.amount.value(world, frame)

    def pay(self, world: World, frame: Frame) -> None:
        change_counters(world, frame, frame.source, self.name, -self.amount.value(world, frame))

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"it has too few {spoken(self.name)} counters"


@final
class Sacrificeable(Things):
    def __init__(self, node: Node, payer: Things) -> None:
        self.among = node.things() if node.value == "self" else read_filter(node)
        self.payer = payer
        super().__init__(self.among.one(), OBJECTS)

    def select(self, world: World, frame: Frame) -> list[i64]:
        seat = self.payer.first(world, frame)
        refs: list[i64] = []
        for ref in self.among.select(world, frame):
            obj = world.find(ref)
            if obj is None or pile_of(ref) != PLAY or obj.controller != seat:
                continue
            if not rules_of(world).resists(world, obj, SACRIFICED, False):
                refs.append(ref)
        return refs


class CardCost(Pick):
    """A cost of some cards."""

    def __init__(self, node: Node, verb: str, payer: Things, pool: Things, count: i64) -> None:
        done = f"{verb.removesuffix('e')}ed"
        called = f"{'the' if count == 1 else 'each'} {done} card"
        name = node.declare(done, OBJECTS, called, called)
        name.intent = HARM
        super().__init__(node.where(), verb, payer, pool, name)
        self.count = Constant(count)

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"you have too little to {self.verb}"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose what to {self.verb} for {observer.name(frame.source, observer.seat)}."

    def reset(self, frame: Frame) -> None:
        frame.set(self.slot, EMPTY)


@final
class SacrificeCost(CardCost):
    def pay(self, world: World, frame: Frame) -> None:
        objs = [world.get(ref) for ref in frame.slots[self.slot]]
        remove_from_play(world, objs, world.rules.discard, SACRIFICED, frame, False)


@final
class DiscardCost(CardCost):
    def candidates(self, world: World, frame: Frame) -> list[i64]:
        return [ref for ref in super().candidates(world, frame) if ref != frame.source]

    def pay(self, world: World, frame: Frame) -> None:
        # The local follows the cards into the open, where effects can read them.
        frame.set(self.slot, [discard(world, world.get(r)) for r in frame.slots[self.slot]])


def add_shared_costs(costs: Costs, node: Node, payer: Things) -> None:
    """Reads the keys of `FIELDS`. Sacrifice comes last, since the others may need the card."""
    for name in node.get("counters", {}).value:
        counters = RemoveCounters(node["counters"][name], name)
        noun = f"{spoken(counters.name)} counter"
        costs.add(counters, f"remove {counters.amount.many(noun, noun + 's')}")
    if node.has("discard"):
        count = node["discard"].amount()
        cost = DiscardCost(node["discard"], "discard", payer, Hand(payer), node["discard"].number())
        costs.add(cost, f"discard {count.many('card', 'cards')}")
    if node.has("sacrifice"):
        pool = Sacrificeable(node["sacrifice"], payer)
        sacrifice = SacrificeCost(node["sacrifice"], "sacrifice", payer, pool, 1)
        costs.add(sacrifice, f"sacrifice {pool.text}")
