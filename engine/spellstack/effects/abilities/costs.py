"""Reads a "cost". A game says what its currency is, and which numbers a player can pay with."""

from __future__ import annotations

from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.abilities.card_costs import (
    CardCost,
    DiscardCost,
    MoveCost,
    RevealCost,
    SacrificeCost,
)
from spellstack.effects.abilities.prices import (
    MAX_X,
    Bill,
    CostX,
    Payment,
    Rebate,
    Requirement,
    is_price_replaced,
    most_payable,
)
from spellstack.effects.queries.criteria import attribute_named
from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.rules import CardRules
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import is_participle, spoken
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Form, Node, Vocabulary
from spellstack.effects.syntax.parts import Amount, Charge, Condition, Costs, Things
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel.choices import Choice
from spellstack.kernel.counters import set_counters
from spellstack.kernel.definitions import Value
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import Observer, listed, truncated
from spellstack.kernel.programs import NO_VALUES, Frame
from spellstack.kernel.refs import NOBODY, NUMBER, capped, is_seat, make_option, value_of
from spellstack.kernel.world import World
from spellstack.text import normal, quoted, words_in
from spellstack_wire.views import Option

# What a cost is for.
PLAYING: Final = 0
ACTIVATING: Final = 1
RESOLVING: Final = 2  # It is paid in mid-resolution.
PERMITTING: Final = 3  # It is one of a permission's terms, and the card's own draft pays its price.

CARDS: Final = shapes.CARDS_OR_COUNT.of("cost_cards")
_COUNTERS: Final = shapes.OBJECT.of("amounts")
NAMED_COSTS: Final = shapes.OBJECT.of("named_costs")
FIELDS: Final[dict[str, Field]] = {
    "sacrifice": CARDS.optional(
        'The payer\'s cards that a filter finds, or `"self"`. Effects know them as `sacrificed`.'
    ).like('{"sacrifice": {"is": "creature", "count": 2}}'),
    "discard": CARDS.optional(
        'A number of cards, those that a filter finds, or `"self"`. They are `discarded`.'
    ).like('{"discard": 2}'),
    "reveal": CARDS.optional("Cards from the payer's hand, which are `revealed`.").like(
        '{"reveal": "creature"}'
    ),
    "move": shapes.OBJECT.of("cost_move")
    .optional('Cards that a filter finds, or `"on": "self"`, go `to` a zone. They are `moved`.')
    .like('{"move": {"is": "creature", "to": "hand"}}'),
    "counters": _COUNTERS.optional("Counters from this card, by name.").like(
        '{"counters": {"charge": 1}}'
    ),
    "add_counters": _COUNTERS.optional("Counters that are put on this card.").like(
        '{"add_counters": {"loyalty": 1}}'
    ),
    "player_counters": _COUNTERS.optional("Counters from the payer.").like(
        '{"player_counters": {"energy": 2}}'
    ),
    "and": shapes.COST.optional("Another cost, for a key that is needed twice.").like(
        '{"sacrifice": "self", "and": {"sacrifice": "creature"}}'
    ),
    "optional": NAMED_COSTS.optional(
        "Costs that may be paid too, by names that effects read as 0 or 1, or as conditions."
    ).like('{"optional": {"kicked": {"sacrifice": "creature"}}}'),
    "repeatable": NAMED_COSTS.optional(
        "Costs that may be paid any number of times, by names that effects read as that number."
    ).like('{"repeatable": {"kicks": {"sacrifice": "creature"}}}'),
    "one_of": NAMED_COSTS.optional("Costs of which exactly one is paid, by such names.").like(
        '{"one_of": {"fed": {"sacrifice": "creature"}, "drained": {"counters": {"charge": 1}}}}'
    ),
    "if": shapes.CONDITION.optional("It must hold, and may speak of the cards picked.").like(
        '{"if": "your turn"}'
    ),
}
_CHOSEN: Final = ("optional", "repeatable", "one_of")


def paid_text(called: str) -> str:
    """Such as "kicked" and "kicker paid", for a play."""
    return called if is_participle(called) else f"{called} paid"


def declare_cost(node: Node, word: str) -> Name:
    """A name for whether, or how often, a cost was paid. It may be "kicked", or "kicker"."""
    called = spoken(normal(word))
    yes, no = f"its {called} cost was paid", f"its {called} cost was not paid"
    if is_participle(called):
        yes, no = f"it was {called}", f"it was not {called}"
    name = node.declare(
        word, 0, f"the number of times that {yes}", f"the number of times that {yes}"
    )
    name.yes, name.no = yes, no
    return name


@final
class Repeated(Amount):
    """An amount of a cost that is paid as many times as a local says."""

    def __init__(self, amount: Amount, slot: i64) -> None:
        super().__init__(amount.text)
        self.stand_for(amount)
        self.amount = amount
        self.slot = slot

    def value(self, world: World, frame: Frame) -> i64:
        return capped(frame.number(self.slot) * self.amount.value(world, frame))


class PayAmount(Requirement):
    """Takes from some number. Other parts of the cost, and the terms of a play, may do so too."""

    def __init__(self, path: str, payer: Things, amount: Amount, source: str) -> None:
        super().__init__(path)
        self.payer = payer
        self.amount = amount
        self.source = source  # The same for all that take from one number.
        self.rivals: list[PayAmount] = []
        self.is_price = False  # So a permission may replace it.

    def held(self, world: World, frame: Frame) -> i64:
        raise NotImplementedError

    def due(self, world: World, frame: Frame) -> i64:
        if self.is_price and is_price_replaced(frame):
            return 0
        return max(self.amount.value(world, frame), 0)

    def total_due(self, world: World, frame: Frame) -> i64:
        total, terms = self.due(world, frame), frame.terms
        for rival in self.rivals:
            total += rival.due(world, frame)
        if terms is not None:
            for cost in terms.program.payers:
                if isinstance(cost, PayAmount) and cost.source == self.source:
                    total += cost.due(world, terms)
        return total

    def possible(self, world: World, frame: Frame) -> bool:
        return self.held(world, frame) >= self.total_due(world, frame)


@final
class PayValue(PayAmount):
    """Takes from one of the payer's numbers, such as health. It is logged as `logged`."""

    def __init__(
        self, path: str, payer: Things, value: Value, amount: Amount, logged: EventKind | None
    ) -> None:
        super().__init__(path, payer, amount, value.name)
        self.value = value
        self.logged = logged

    def held(self, world: World, frame: Frame) -> i64:
        return world.value(self.payer.first(world, frame), self.value)

    def pay(self, world: World, frame: Frame) -> None:
        seat, price = self.payer.first(world, frame), self.due(world, frame)
        world.add_value(seat, self.value, -price)
        world.unchecked = True
        logged = self.logged
        if logged is not None and price > 0:
            record(world, Event(logged, seat, seat, NOBODY, price))

    def obstacle(self, world: World, frame: Frame) -> str:
        price, held = self.total_due(world, frame), self.held(world, frame)
        return f"it costs {price} {self.value.name}, and you have {held}"


@final
class PayCounters(PayAmount):
    """Takes counters from the card or from the payer, or puts some on the card."""

    def __init__(self, node: Node, key: str, name: str, payer: Things, amount: Amount) -> None:
        super().__init__(node.where(), payer, amount, f"{key}.{name}")
        self.name = name
        self.adds = key == "add_counters"
        self.is_on_card = key != "player_counters"

    def _holder(self, world: World, frame: Frame) -> i64:
        ref = frame.source if self.is_on_card else self.payer.first(world, frame)
        return ref if is_seat(ref) or world.find(ref) is not None else NOBODY

    def held(self, world: World, frame: Frame) -> i64:
        return world.counters_of(self._holder(world, frame)).get(self.name, 0)

    def possible(self, world: World, frame: Frame) -> bool:
        return self.adds or super().possible(world, frame)

    def pay(self, world: World, frame: Frame) -> None:
        ref, seat, due = self._holder(world, frame), frame.controller, self.due(world, frame)
        if ref != NOBODY:
            count = self.held(world, frame) + (due if self.adds else -due)
            set_counters(world, seat, frame.source, ref, self.name, count)

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"{'it has' if self.is_on_card else 'you have'} too few {spoken(self.name)} counters"


@final
class CostCondition(Requirement):
    def __init__(self, node: Node, times: i64) -> None:
        super().__init__(node.where())
        self.condition: Condition = node.condition()
        self.times = times

    def possible(self, world: World, frame: Frame) -> bool:
        is_unpaid = self.times != NOBODY and frame.number(self.times) == 0
        return is_unpaid or self.condition.holds(world, frame)

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"it can be paid for only if {self.condition.text}"


@final
class ChooseExtra(LocalChoice):
    """Whether, or how often, an optional cost is paid; or which of several costs is."""

    def __init__(self, path: str, how: str, outer: i64) -> None:
        super().__init__(path, "extra", YOU, NOBODY)
        self.how = how
        self.outer = outer  # The local of the optional cost that this is a part of, if any.
        self.slots: list[i64] = []
        self.names: list[str] = []
        self.texts: list[str] = []
        self.limits: list[Choice] = []  # All that the draft must pay.
        self.replaced = ""  # If it is paid in place of a part of the price, one of those,
        self.most: i64 = 0  # and how many there are.

    def needed(self, world: World, frame: Frame) -> bool:
        if self.replaced:
            return not is_price_replaced(frame)
        return self.outer == NOBODY or frame.number(self.outer) > 0

    def options(self, world: World, frame: Frame) -> list[i64]:
        most = len(self.slots) - 1 if self.how == "one_of" else 1
        if self.replaced:
            most = self.most
        elif self.how == "repeatable":
            most = most_payable(world, frame, self.slots[0], self.limits, MAX_X)
        return [make_option(NUMBER, number) for number in range(most + 1)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if self.how == "one_of":
            frame.set_one(self.slots[value_of(option)], 1)
        else:
            frame.set_one(self.slots[0], value_of(option))

    def _paid(self, frame: Frame) -> list[tuple[str, int]]:
        named = zip(self.names, self.slots, strict=True)
        return [(name, frame.number(slot)) for name, slot in named if frame.slots[slot]]

    def shown(self, frame: Frame) -> dict[str, int]:
        return {f"paid.{name}": count for name, count in self._paid(frame)} or NO_VALUES

    def announced(self, frame: Frame) -> str:
        paid = [(spoken(name), count) for name, count in self._paid(frame) if count]
        if self.how == "one_of":
            taken = zip(self.texts, self.slots, strict=True)
            return truncated(listed([text for text, slot in taken if frame.number(slot)]))
        words = [(paid_text(name), count) for name, count in paid]
        if self.replaced:
            words = [(truncated(self._instead()), count) for _, count in paid]
        return listed([text + f" {count} times" * (count > 1) for text, count in words])

    def _instead(self) -> str:
        return f"{self.texts[0]} in place of {self.replaced}"

    def obstacle(self, world: World, frame: Frame) -> str:
        return "its costs cannot all be paid"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        name, cost = observer.name(frame.source, observer.seat), truncated(self.texts[0])
        if self.how == "one_of":
            return f"Which cost will you pay for {name}?"
        if self.replaced:
            return f"How many times will you {truncated(self._instead())} for {name}?"
        opening = "Will you" if self.how == "optional" else "How many times will you"
        return f"{opening} also {cost} for {name}?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        number = value_of(option)
        if self.how == "one_of":
            return self.about(observer, frame, self.texts[number], self.names[number])
        text = f"{'also' if number else 'do not'} {self.texts[0]}"
        if self.replaced:
            text = "do not " * (number == 0) + self._instead()
        if self.how == "optional":
            return self.about(observer, frame, text, "yes" if number else "no")
        return self.about(observer, frame, text + f", {number} times" * (number > 1), str(number))


@mypyc_attr(allow_interpreted_subclasses=True)
class CostLanguage(Vocabulary):
    """A vocabulary that reads costs. A game with a currency overrides the first three methods."""

    def __init__(self, rules: CardRules, forms: list[Form]) -> None:
        super().__init__(rules, forms)
        self.cost_shape = Shape(FIELDS)
        self.payable: list[Value] = []  # Each is a key of a cost.
        self.funds: list[Value] = []  # The currency, if the game has one.

    def read_charge(self, node: Node, has_own_x: bool) -> Charge | None:
        """A cost's currency. Unless it `has_own_x`, an "x" is a name like any other."""
        return None

    def charge_text(self, charge: Charge) -> str:
        raise NotImplementedError

    def new_payment(self, node: Node, payer: Things, bill: Bill) -> Payment:
        raise NotImplementedError

    def payment(self, value: Value, amount: Amount) -> tuple[str, EventKind | None]:
        """The text of paying some of a number, and how that is told if not as usual."""
        return f"pay {amount.of(spoken(value.name))}", None

    def own_card_costs(self, node: Node, payer: Things) -> list[CardCost]:
        """Those that only this game has."""
        return []

    def read_cost(self, node: Node, payer: Things) -> Costs:
        return CostReader(self, payer, RESOLVING).read(node, self.cost_shape)

    def read_terms(self, node: Node, has_own_x: bool) -> Costs:
        reader = CostReader(self, YOU, PERMITTING)
        reader.has_own_x = has_own_x
        return reader.read(node, self.cost_shape)

    def read_price(self, node: Node, card: Card) -> Costs:
        """What it takes to play a card."""
        return CostReader(self, YOU, PLAYING, card).read(node, self.cost_shape)

    def activation_cost(self, ability: Node) -> Costs:
        shape = self.cost_shape.plus(self.ability_cost_fields)
        return CostReader(self, YOU, ACTIVATING).read(ability.get("cost", {}), shape)


@final
class CostReader:
    """Reads one cost, with all its parts."""

    def __init__(
        self, language: CostLanguage, payer: Things, use: i64, card: Card | None = None
    ) -> None:
        self.language = language
        self.payer = payer
        self.use = use
        self.card = card
        self.has_own_x = use in (PLAYING, ACTIVATING)
        self.costs = Costs()
        self.parts: list[Choice] = []
        self.conditions: list[Choice] = []
        self.rebates: list[Rebate] = []
        self.matcher: CardCost | None = None

    def read(self, node: Node, shape: Shape) -> Costs:
        node = self._checked(node, shape)
        costs, language = self.costs, self.language
        choose_x: CostX | None = None
        if self.use in (PLAYING, ACTIVATING) and _mentions_x(node.value):
            choose_x = CostX(node, language.funds, language.cost)
        costs.texts = self._read_part(node, NOBODY, True)
        costs.late = [*self.parts, *self.conditions]
        charges = [charge for charge in costs.charges if not charge.is_nothing()]
        if len(charges) == 1 and len(costs.texts) == 1 and not self.parts:
            costs.price = language.charge_text(charges[0])
        payment = self._add_payment(node, choose_x)
        for choice in costs.early:
            assert isinstance(choice, ChooseExtra)
            choice.limits = self.parts if payment is None else [payment, *self.parts]
        if choose_x is not None:
            choose_x.others = self.parts
            costs.early.append(choose_x)
        self._link_rivals()
        return costs

    def _checked(self, node: Node, shape: Shape) -> Node:
        bare = self.language.bare_cost
        if bare and not isinstance(node.value, dict):
            node = node.spelt_out({bare: node.value})
        node.check(shape)
        return node

    def _add_payment(self, node: Node, choose_x: CostX | None) -> Payment | None:
        charges = self.costs.charges
        if not charges or self.use == PERMITTING:
            return None
        bill = Bill(charges[0], self.card, self.use != RESOLVING)
        bill.extras = [charge for charge in charges[1:] if not charge.is_nothing()]
        bill.rebates, bill.matcher = self.rebates, self.matcher
        bill.can_fall = bool(self.rebates) or node.has("or_pay")
        bill.is_fixed = not bill.extras and bill.charge.more is None
        bill.is_free = self.card is None and bill.is_fixed and bill.charge.is_nothing()
        if self.use == RESOLVING and bill.is_free:
            return None
        if choose_x is not None:
            bill.x_slot = choose_x.slot
            choose_x.bill = bill if bill.charge.x >= 0 else None
        payment = self.language.new_payment(node, self.payer, bill)
        if self.card is not None:
            payment.spent = node.local("spent", 0)
        picks = [rebate.pick for rebate in self.rebates]
        for pick in picks:
            assert isinstance(pick, CardCost)
            pick.payment, pick.constrains = payment, not pick.up_to
            self.costs.looks_ahead |= pick.constrains
        others = [part for part in self.parts if part not in picks]
        self.costs.late = [*others, *picks, payment] if picks else [payment, *others]
        self.costs.late += self.conditions
        return payment

    def _link_rivals(self) -> None:
        picks = [part for part in self.parts if isinstance(part, CardCost)]
        amounts = [part for part in self.parts if isinstance(part, PayAmount)]
        for pick in picks:
            shared = [each for each in picks if each is not pick and _may_overlap(each, pick)]
            pick.rivals = [each.slot for each in shared]
            self.costs.looks_ahead |= bool(shared or self.conditions)
        for part in amounts:
            part.rivals = [
                each for each in amounts if each is not part and each.source == part.source
            ]

    def _read_part(self, node: Node, times: i64, is_whole: bool) -> list[str]:
        """`times` is the local that says how often it is paid, if not once. Returns its text."""
        texts = self._read_currency(node, times, is_whole)
        own = {value.name for value in self.language.payable if node.has(value.name)}
        if not own.isdisjoint(FIELDS):  # A game's resource keeps its name.
            node = node.having({key: part for key, part in node.value.items() if key not in own})
        for key in ("counters", "add_counters", "player_counters"):
            for name in node.get(key, {}).value:
                texts.append(self._read_counters(node[key][name], key, normal(name), times))
        texts += self._read_cards(node, times)
        if node.has("or_pay"):
            if not is_whole or self.use in (RESOLVING, PERMITTING):
                node["or_pay"].fail("only the main price of a card or an ability can be paid so")
            for word in node["or_pay"].value:
                self._read_substitute(node, word)
        if node.has("and"):
            texts += self._read_part(self._inner(node["and"]), times, False)
        for key in _CHOSEN:
            if node.has(key):
                texts += self._read_chosen(node[key], key, times)
        if node.has("if"):
            if self.use == RESOLVING:
                node["if"].report('put this "if" around the effect that asks for the cost')
            condition = CostCondition(node["if"], times)
            self.conditions.append(condition)
            self.costs.provisos.append(condition.condition.text)
        return texts

    def _inner(self, node: Node) -> Node:
        return self._checked(node.expect(shapes.COST), self.language.cost_shape)

    def _read_currency(self, node: Node, times: i64, is_whole: bool) -> list[str]:
        language, texts = self.language, []
        is_printed = is_whole and self.use == PLAYING
        charge = language.read_charge(node, self.has_own_x)
        if charge is not None:
            charge.times = times
            self.costs.charges.append(charge)
            if is_printed and charge.more is not None:
                node.report('a printed price has numbers or "x": "modify" its "cost" in an ability')
            if not is_whole and charge.x >= 0:
                node.report("only the main price can have an X")
            if not is_printed and not charge.is_nothing():
                texts.append(f"pay {language.charge_text(charge)}")
        for value in language.payable:
            if node.has(value.name):
                amount = self._amount(node[value.name], times)
                text, told = language.payment(value, amount)
                part = PayValue(node.where(value.name), self.payer, value, amount, told)
                part.is_price = is_printed and not language.funds
                self.parts.append(part)
                texts += [] if part.is_price else [text]
        return texts

    def _amount(self, node: Node, times: i64) -> Amount:
        if self.use == PERMITTING and self.has_own_x and "x" in words_in(node.value):
            node.report("an alternative cost can have an X only in its price")
        amount = node.expect(shapes.COST_AMOUNT).quantity()
        return amount if times == NOBODY else Repeated(amount, times)

    def _read_counters(self, node: Node, key: str, name: str, times: i64) -> str:
        node.note(notes.GIVES_COUNTER if key == "add_counters" else notes.USES_COUNTER, name)
        part = PayCounters(node, key, name, self.payer, self._amount(node, times))
        self.parts.append(part)
        noun = f"{spoken(name)} counter"
        verb = {"counters": "remove", "add_counters": "add", "player_counters": "pay"}[key]
        return f"{verb} {part.amount.many(noun, f'{noun}s')}"

    def _read_cards(self, node: Node, times: i64) -> list[str]:
        """Sacrifice comes last, since the others may need the card."""
        payer = self.payer
        picks = self.language.own_card_costs(node, payer)
        if node.has("reveal"):
            picks.append(RevealCost(node["reveal"], payer))
        if node.has("discard"):
            picks.append(DiscardCost(node["discard"], payer))
        if node.has("move"):
            picks.append(MoveCost(node["move"], payer, "move", None))
        if node.has("sacrifice"):
            picks.append(SacrificeCost(node["sacrifice"], payer))
        texts: list[str] = []
        for pick in picks:
            if times != NOBODY:
                pick.count = Repeated(pick.count, times)
            if pick.node.flag("matching") and not pick.node.has("pays"):
                pick.node["matching"].report('"pays" is missing')
            pays = self._read_rebate(pick.node["pays"], pick) if pick.node.has("pays") else ""
            if pays and pick.up_to and times == NOBODY:
                self.costs.options.append(f"You may {pick.text} to help pay for this; {pays}.")
            else:
                texts.append(f"{pick.text} ({pays})" if pays else pick.text)
            self.parts.append(pick)
        return texts

    def _read_rebate(self, node: Node, pick: CardCost) -> str:
        """Returns the text for what the cards pay for."""
        each = "it" if pick.count.literal == 1 else "each"
        if not self.language.funds or self.use in (RESOLVING, PERMITTING):
            node.report(
                "only the price of a card or an ability, in a game's currency, can be paid so"
            )
        matches = pick.node.flag("matching")
        if matches:
            is_open = pick.node.get("up_to", 0).value == "any" and self.matcher is None
            if node.value != 1 or not is_open or len(self.language.funds) < 2:
                pick.node["matching"].report(
                    'this needs a price in metals, "pays": 1 and "up_to": "any", once in a cost'
                )
            self.matcher = pick
        if isinstance(node.value, int):
            self.rebates.append(Rebate(pick, node.value, None))
            named = ", or for 1 of a metal that its own cost names" * matches
            return f"{each} pays for {node.value} {self.language.currency}{named}"
        attribute = attribute_named(node, node.value)
        if pick.up_to:
            node.report('with "up_to", each card pays a fixed number')
        self.rebates.append(Rebate(pick, 0, attribute))
        return f"{each} pays for as much {self.language.currency} as its {attribute.text}"

    def _read_substitute(self, node: Node, word: str) -> None:
        """An entry of "or_pay": each time that it is paid, the price has 1 less of that sort."""
        language, part, price = self.language, node["or_pay"][word], self.costs.charges[0]
        sorts = [value.name.rpartition(".")[2] for value in language.funds] + ["any"]
        if word not in sorts or price.parts[sorts.index(word)] == 0:
            part.fail(f"the price has no {quoted(word)} for this to replace")
        one = language.read_charge(node.having({word: 1}), False)
        assert one is not None
        choice = ChooseExtra(part.where("extra"), "repeatable", NOBODY)
        choice.replaced = language.charge_text(one)
        choice.most = min(price.parts[sorts.index(word)], MAX_X)
        name = declare_cost(part, f"{word}_replaced")
        choice.slots, choice.names = [name.slot], [f"{word}_replaced"]
        choice.texts = [
            listed(self._read_part(self._inner(part), name.slot, False)) or "pay nothing"
        ]
        name.yes, name.no = f"some of its {word} was replaced", f"none of its {word} was replaced"
        name.first = name.again = f"the amount of its {word} that was replaced"
        refund = Charge([-amount for amount in one.parts], -1)
        refund.times = name.slot
        self.costs.charges.append(refund)
        self.costs.early.insert(0, choice)
        each = "each " * (choice.most > 1) + choice.replaced
        self.costs.options.append(f"You may {choice.texts[0]} in place of {each} in its price.")

    def _read_chosen(self, node: Node, how: str, outer: i64) -> list[str]:
        if self.use in (RESOLVING, PERMITTING):
            node.fail("only the cost of a card or an ability can have parts to choose among")
        if how == "one_of" and len(node.value) < 2:
            node.reject("expected two or more costs")
        choices: list[ChooseExtra] = []
        for word in node.value:
            part = node[word]
            if how != "one_of" or not choices:
                choices.append(ChooseExtra(part.where("extra"), how, outer))
                self.costs.early.append(choices[-1])
            name = declare_cost(part, word)
            choice = choices[-1]
            choice.slots.append(name.slot)
            choice.names.append(normal(word))
            texts = self._read_part(self._inner(part), name.slot, False)
            choice.texts.append(listed(texts) or "pay nothing")
            if how == "one_of":  # Its name is not printed.
                name.yes = f"you chose to {choice.texts[-1]}"
                name.no = f"you did not choose to {choice.texts[-1]}"
                name.first = name.again = f"the number of times that {name.yes}"
        if how == "one_of":
            return [f"either {' or '.join(choice.texts)}" for choice in choices]
        self.costs.options += [_option_text(choice) for choice in choices]
        return []


def _option_text(choice: ChooseExtra) -> str:
    called, is_repeated = spoken(choice.names[0]), choice.how == "repeatable"
    text = f"You may also {choice.texts[0]}{' any number of times' * is_repeated}"
    if is_participle(called):
        return f"{text}; {'each time' if is_repeated else 'if'} you do, it is {called}."
    return f"{called.title()}: {text}."


def _may_overlap(one: CardCost, other: CardCost) -> bool:
    zones = one.home or one.pool.zone, other.home or other.pool.zone
    return zones[0] is None or zones[1] is None or zones[0] is zones[1]


def _mentions_x(value: Any) -> bool:
    if isinstance(value, dict):
        return any(_mentions_x(item) for item in value.values())
    if isinstance(value, list):
        return any(_mentions_x(item) for item in value)
    return isinstance(value, str) and normal(value) == "x"
