"""Amounts: numbers that are written, named, counted, read off things, or worked out from others."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.attributes import StatAttribute
from spellstack.effects.queries.criteria import Counters, attribute_named
from spellstack.effects.queries.filters import Filter, read_filter, read_pattern
from spellstack.effects.queries.relations import TRAITS, traits_of
from spellstack.effects.queries.selectors import Opponents, selector_data, selector_named
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import AMOUNT, PLAIN, Form, Node, one_key
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Amount, Attribute, StoreAmount, Things
from spellstack.effects.syntax.scope import refer
from spellstack.effects.syntax.shapes import card_error
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import READS_EVENT_AMOUNT, Frame
from spellstack.kernel.refs import MAX_AMOUNT, capped, is_seat
from spellstack.kernel.world import World
from spellstack.text import quoted

_EXTREMES: Final = {"min": ["lesser", "least"], "max": ["greater", "greatest"]}
_JOINERS: Final = {"plus": "plus", "minus": "minus", "times": "times", "divide": "divided by"}


@final
class Constant(Amount):
    def __init__(self, number: i64) -> None:
        super().__init__(str(number))
        self.number = number
        self.literal, self.is_negative = number, number < 0

    def value(self, world: World, frame: Frame) -> i64:
        return self.number


@final
class AnyNumber(Amount):
    """As many as a player likes."""

    def value(self, world: World, frame: Frame) -> i64:
        return MAX_AMOUNT

    def of(self, mass: str) -> str:
        return f"any number of {mass}"


@final
class LocalAmount(Amount):
    def __init__(self, slot: i64, text: str) -> None:
        super().__init__(text)
        self.slot = slot

    def value(self, world: World, frame: Frame) -> i64:
        return frame.number(self.slot)


@final
class EventAmount(Amount):
    def __init__(self) -> None:
        super().__init__("that amount")
        self.is_event_amount = True

    def value(self, world: World, frame: Frame) -> i64:
        event = frame.event
        return 0 if event is None else event.amount


def _check_has(node: Node, things: Things, attribute: Attribute) -> None:
    if isinstance(attribute, StatAttribute):
        node.note(notes.STAT, (things, attribute.stat))
    if not things.holds & attribute.holds:
        node.fail(f"{things.text} cannot have {attribute.text}")


@final
class Total(Amount):
    """An attribute, summed over some things. One that has left is read as it last was (K8)."""

    def __init__(self, node: Node, things: Things, attribute: Attribute) -> None:
        _check_has(node, things, attribute)
        self.things = things
        self.attribute = attribute
        if isinstance(things, Filter):
            super().__init__(f"the total {attribute.text} of all {things.plural}")
        elif things.group:
            super().__init__(f"the total {attribute.text} of {things.group}")
        else:
            super().__init__(attribute.phrase(things.text))
        self.is_signed = attribute.is_signed

    def value(self, world: World, frame: Frame) -> i64:
        total = 0
        for ref in self.things.select(world, frame):
            world.effort += 1
            total += self.attribute.of(world, ref)
        return capped(total)


@final
class Aggregate(Amount):
    """The highest or lowest value of an attribute among some things, or how many there are."""

    def __init__(self, node: Node) -> None:
        self.how: str = next(key for key in node.value if key != "of")
        self.attribute = attribute_named(node[self.how], node[self.how].value)
        self.things = read_pattern(node["of"])
        _check_has(node, self.things, self.attribute)
        things, what = self.things, self.attribute.text
        is_of_cards = isinstance(self.attribute, Counters) and things.holds & OBJECTS
        self.holds: i64 = OBJECTS if is_of_cards else self.attribute.holds
        group = things.together()
        if self.how == "different":
            plural = f"{what}s" if what in ("cost", "level", "price") else f"values of {what}"
            super().__init__(f"the number of different {plural} among {group}")
        else:
            super().__init__(f"the {self.how} {what} among {group}")
            self.is_signed = self.attribute.is_signed

    def value(self, world: World, frame: Frame) -> i64:
        found: set[int] = set()
        for ref in self.things.select(world, frame):
            world.effort += 1
            if self.holds & (PLAYERS if is_seat(ref) else OBJECTS):
                found.add(self.attribute.of(world, ref))
        if self.how == "different" or not found:
            return len(found)
        return max(found) if self.how == "highest" else min(found)


@final
class DifferentTraits(Amount):
    """How many names, types or subtypes there are among some cards."""

    def __init__(self, node: Node) -> None:
        self.trait = node["different"].word()
        self.things = read_pattern(node["of"])
        group = self.things.together()
        super().__init__(f"the number of different {self.trait}s among {group}")

    def value(self, world: World, frame: Frame) -> i64:
        found: set[str] = set()
        for ref in self.things.select(world, frame):
            obj = world.last_known(ref)
            if obj is not None and world.spend_effort(1):
                found.update(traits_of(obj, self.trait))
        return len(found)


def _different(node: Node) -> Amount:
    return DifferentTraits(node) if node["different"].word() in TRAITS else Aggregate(node)


@final
class Count(Amount):
    def __init__(self, node: Node) -> None:
        things = read_pattern(node["count"])
        self.things = things
        zone = things.zone if isinstance(things, Filter) and not node["count"].has("in") else None
        on_stack = " on the stack" if zone is node.vocabulary.rules.stack_zone else ""
        group, name = things.together(), things.name
        if name is not None and group == name.first_group:
            node.scope.list_first([name.slot])
        elif name is not None and group == f"the {name.plural}":
            group = name.plural
        elif isinstance(things, Opponents):
            group = "your opponents"
        super().__init__(f"the number of {group}{on_stack}")
        self.counted = f"{things.noun}{on_stack}" if isinstance(things, Filter) else ""

    def value(self, world: World, frame: Frame) -> i64:
        return len(self.things.select(world, frame))


@final
class CountResolved(Amount):
    def __init__(self, node: Node) -> None:
        self.filter = read_filter(node["resolved"], None, True)
        super().__init__(f"the number of {self.filter.plural} that resolved earlier this turn")

    def value(self, world: World, frame: Frame) -> i64:
        count = 0
        for item in world.resolved:
            if world.spend_effort(1) and self.filter.accepts(world, frame, item):
                count += 1
        return count


@final
class Arithmetic(Amount):
    def __init__(self, node: Node) -> None:
        self.operator: str = next(key for key in node.value if key != "round")
        rounding = node.get("round", "down") if self.operator == "divide" else node.having("down")
        self.rounds_up = rounding.look_up({"down": False, "up": True}, "way to round")
        self.operands = [item.amount() for item in node[self.operator].items()]
        texts = [f"({a.text})" if isinstance(a, Arithmetic) else a.text for a in self.operands]
        literals = [each.literal for each in self.operands]
        if self.operator in ("times", "divide") and literals[1:] == [2]:
            text = f"{'twice' if self.operator == 'times' else 'half'} {texts[0]}"
        elif self.operator == "times" and len(texts) == 2 and literals[0] == 2:
            text = f"twice {texts[1]}"
        elif self.operator == "remainder":
            text = f"the remainder of {' divided by '.join(texts)}"
        elif self.operator in _JOINERS:
            text = f" {_JOINERS[self.operator]} ".join(texts)
        else:
            text = f"the {_EXTREMES[self.operator][len(texts) > 2]} of {listed(texts)}"
        rounded = f" (rounded {rounding.word()})" if self.operator == "divide" else ""
        super().__init__(text + rounded)
        self.is_signed = self.operator == "minus" or any(a.is_signed for a in self.operands)
        if len(texts) == 2 and (self.operator, literals[0]) in (("minus", 0), ("times", -1)):
            self.opposite = self.operands[1]
        leads = self.operator in _JOINERS and any(each.is_negative for each in self.operands[:1])
        self.is_negative = leads or self.opposite is not None
        numbers = [item.parsed.value for item in node[self.operator].items()]
        if not node.diagnostics.failed and all(isinstance(number, int) for number in numbers):
            result: i64 = numbers[0]
            for number in numbers[1:]:
                result = capped(self._combine(result, number))
            node.means(result)

    def value(self, world: World, frame: Frame) -> i64:
        world.effort += len(self.operands)
        result = self.operands[0].value(world, frame)
        for position in range(1, len(self.operands)):
            result = capped(self._combine(result, self.operands[position].value(world, frame)))
        return result

    def _combine(self, left: i64, right: i64) -> i64:
        operator = self.operator
        if operator == "plus":
            return left + right
        if operator == "minus":
            return left - right
        if operator == "times":
            return left * right
        if operator == "remainder":
            return left % right if right != 0 else left
        if operator == "divide":
            if right == 0:
                return 0
            return -(-left // right) if self.rounds_up else left // right
        return min(left, right) if operator == "min" else max(left, right)


def _kept_amount(node: Node) -> Amount:
    """That of the event that set off the effect which sets up this ability."""
    if (earlier := node.scope.earlier_event()) is None:
        node.fail('"event.amount" means nothing here: there is no event with an amount')
    amount = _plain(node.within(earlier))
    kept = node.unused("event.amount")
    name = Name(node.local(kept, 0), 0)
    earlier.prepare(StoreAmount(node.where(kept), name.slot, amount))
    node.scope.read(name)
    local = LocalAmount(name.slot, amount.text)
    local.stand_for(amount)
    return local


def _plain(node: Node) -> Amount:
    if isinstance(node.value, int):
        return Constant(node.value)
    scope = node.scope
    word = node.word()
    names = node.names()
    if word == "n" and node.keyword_number():
        word, names = node.keyword_number(), scope.names
        if word.isdigit():
            node.means(int(word))
            return Constant(int(word))
    if word in names:
        name = names[word]
        node.refuse_type(word, name)
        if name.holds:
            node.fail(f'{quoted(word)} is no number: name an attribute, as in "{word}.cost"')
        scope.read(name)
        node.means(name.word)
        return LocalAmount(name.slot, refer(scope, name))
    if word == "any" and node.path[-1] in ("up_to", "amount"):
        return AnyNumber("any number")
    if word == "event.amount":
        if scope.event is None or not scope.event.amount:
            return _kept_amount(node)
        scope.reads |= READS_EVENT_AMOUNT
        return EventAmount()
    parts = word.split(".")
    if len(parts) > 1 and "".join(parts).lstrip("_").isdigit():
        message = f"expected a whole number, got {quoted(node.value)}"
        raise card_error(node.path, message, shapes.MALFORMED)
    split = 2 if parts[0] == "event" else 1
    if len(parts) <= split:
        node.refuse_outer_name(word)
        numbers = [key for key, name in names.items() if not name.holds]
        if word.lstrip("_").isdigit():
            raise card_error(node.path, f"write {node.value} without quotes", shapes.MALFORMED)
        has_amount = scope.earlier_event() or (scope.event is not None and scope.event.amount)
        numbers += ["event.amount"] if has_amount else []
        if word == "x" or not numbers:
            hint = 'write a number, or an attribute such as "you.hand"'
            hint = "there is no X unless a cost that comes first has one" if word == "x" else hint
            message = f"unknown amount {quoted(node.value)}: {hint}"
            raise card_error(node.path, message, shapes.UNKNOWN_WORD, word)
        raise shapes.unknown_word(node.path, "amount", node.value, numbers)
    holder, attribute = ".".join(parts[:split]), ".".join(parts[split:])
    node.means({"total": attribute, "of": selector_data(node, holder)})
    return Total(node, selector_named(node, holder), attribute_named(node, attribute))


def _total(node: Node) -> Amount:
    attribute = attribute_named(node["total"], node["total"].value)
    return Total(node, read_pattern(node["of"]), attribute)


def _over_things(key: str, build: Callable[[Node], Amount], about: str) -> Form:
    words = shapes.WORD.of("attribute_or_trait" if key == "different" else "attribute")
    fields = {key: words, "of": shapes.FILTER_OR_THINGS.needed("The things.")}
    return Form(AMOUNT, key, build, about, fields, f'{{"{key}": "attack", "of": "creature"}}')


def _arithmetic(operator: str, about: str, *examples: str) -> Form:
    return one_key(AMOUNT, operator, Arithmetic, shapes.AMOUNTS, about, *examples)


# What the plain form reads: each with its description and an example.
SPELLINGS: Final = [
    ("a number", "Itself.", "3"),
    (
        "a name",
        "`x` if the cost has one, what `roll` or `note` has named, or `n` in your own keyword.",
        '"x"',
    ),
    ("`event.amount`", "The amount of the event.", '"event.amount"'),
    (
        "`SELECTOR.ATTRIBUTE`",
        "An attribute, summed if there are several. A card that has left is read as it last was.",
        '"victim.attack"',
    ),
]

FORMS: Final[list[Form]] = [
    Form(AMOUNT, PLAIN, _plain, 'A number, a named one such as "x", or one like "self.attack".'),
    Form(
        AMOUNT,
        "count",
        Count,
        "How many things there are.",
        {"count": shapes.FILTER_OR_THINGS},
        '{"count": {"is": "card", "in": "hand", "of": "you"}}',
        '{"count": {"is": "ingredient", "of": "you"}}',
    ),
    _over_things("total", _total, "An attribute, summed over the things in `of`."),
    _over_things("highest", Aggregate, "An attribute's highest value in `of`, or 0."),
    _over_things("lowest", Aggregate, "An attribute's lowest value in `of`, or 0."),
    _over_things(
        "different",
        _different,
        'How many values an attribute, or `"name"`, `"type"` or `"subtype"`, has in `of`.',
    ),
    Form(
        AMOUNT,
        "resolved",
        CountResolved,
        "How many such items resolved earlier this turn.",
        {"resolved": shapes.FILTER},
        '{"resolved": "spell"}',
    ),
    _arithmetic("plus", "The sum of two or more.", '[1, {"times": [2, "x"]}]', '[1, "you.level"]'),
    _arithmetic("minus", "The first less the others.", '[9, "you.hand"]', '[9, "you.level"]'),
    _arithmetic("times", "Their product.", '[2, "victim.attack"]'),
    Form(
        AMOUNT,
        "divide",
        Arithmetic,
        'The first divided by the others, rounded down unless `round` is `"up"`. By 0 it gives 0.',
        {
            "divide": shapes.AMOUNTS,
            "round": shapes.WORD.of(("down", "up")).optional("Which way; down by default."),
        },
        '{"divide": ["you.hand", 2], "round": "up"}',
        '{"divide": ["you.level", 2]}',
    ),
    _arithmetic("remainder", "What `divide` leaves over.", '["you.hand", 3]', '["you.level", 3]'),
    _arithmetic("min", "The least of them.", '[5, "you.hand"]', '[5, "you.level"]'),
    _arithmetic("max", "The greatest of them.", '[1, "victim.damage"]'),
]
