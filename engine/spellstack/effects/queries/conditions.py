"""Conditions: what an "if" can test."""

from collections.abc import Callable
from typing import Final, final

from spellstack.effects.queries.amounts import Count, Total
from spellstack.effects.queries.criteria import BOUNDS, Bounds
from spellstack.effects.queries.filters import Filter, read_filter, read_pattern
from spellstack.effects.queries.opponents import are_several
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import does, is_
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import CONDITION, PLAIN, Form, Node, one_key
from spellstack.effects.syntax.parts import Amount, Condition
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World


@final
class Compare(Condition):
    def __init__(self, node: Node) -> None:
        self.amount = node["amount"].amount()
        self.bounds = Bounds(node)
        text, negated = _comparison(self.amount, self.bounds)
        super().__init__(text, negated)

    def holds(self, world: World, frame: Frame) -> bool:
        return self.bounds.allow(world, frame, self.amount.value(world, frame))


@final
class AnyOpponent(Condition):
    """A comparison of one opponent's number, where there are several: any will do."""

    def __init__(self, total: Total, bounds: Bounds) -> None:
        self.total = total
        self.bounds = bounds
        said = f"opponent's {total.attribute.text} is {bounds.worded(total.is_signed)}"
        super().__init__(f"an {said}", f"no {said}")

    def holds(self, world: World, frame: Frame) -> bool:
        for seat in self.total.things.select(world, frame):
            if self.bounds.allow(world, frame, self.total.attribute.of(world, seat)):
                return True
        return False


def _compare(node: Node) -> Condition:
    compare = Compare(node)
    amount = compare.amount
    if isinstance(amount, Total) and are_several(node, amount.things):
        return AnyOpponent(amount, compare.bounds)
    return compare


def _comparison(amount: Amount, bounds: Bounds) -> tuple[str, str]:
    """The text for when it holds, and for when it does not."""
    if isinstance(amount, Total) and not amount.things.group:
        holder, attribute = amount.things.text, amount.attribute
        held = bounds.of(attribute.unit, attribute.units) if attribute.unit else ""
        if held:
            lacks = f"{does(holder, 'do')} not have {held}"
            if bounds.is_zero:
                lacks = f"{does(holder, 'have')} any {attribute.units}"
            return f"{does(holder, 'have')} {held}", lacks
    if isinstance(amount, Count) and (bounds.is_zero or bounds.is_some):
        things = amount.things
        if isinstance(things, Filter):
            some, none = things.presence()
            return (none, some) if bounds.is_zero else (some, none)
    within = bounds.worded(amount.is_signed)
    return f"{amount.text} is {within}", f"{amount.text} is not {within}"


@final
class Exists(Condition):
    def __init__(self, node: Node) -> None:
        self.filter = read_filter(node["exists"])
        some, none = self.filter.presence()
        super().__init__(some, none)

    def holds(self, world: World, frame: Frame) -> bool:
        return self.filter.any(world, frame)


@final
class Matches(Condition):
    def __init__(self, node: Node) -> None:
        self.things = node["thing"].things()
        self.pattern = read_pattern(node["matches"], anywhere=True)
        thing, pattern = self.things.one(), self.pattern.one()
        if self.things.group and thing == self.things.text:  # Any of them will do.
            thing = f"one of {self.things.group}"
        if self.pattern.is_you:
            thing, pattern = pattern, thing
        negated = f"{is_(thing)} not {pattern}"
        if self.things.group and not self.pattern.is_you:
            negated = f"{is_(self.things.none() or f'none of {self.things.group}')} {pattern}"
        super().__init__(f"{is_(thing)} {pattern}", negated)

    def holds(self, world: World, frame: Frame) -> bool:
        for ref in self.things.select(world, frame):
            if self.pattern.describes(world, frame, ref):
                return True
        return False


@final
class ResolvedAfter(Condition):
    def __init__(self, node: Node) -> None:
        self.filters = [read_filter(item, None, True) for item in node["after"].items()]
        if not self.filters:
            node["after"].fail("expected at least one filter")
        sequence = " and then ".join([each.one() for each in self.filters])
        items = "item to resolve this turn was"
        if len(self.filters) > 1:
            items = "items to resolve this turn were"
        super().__init__(f"the last {items} {sequence}", f"the last {items} not {sequence}")

    def holds(self, world: World, frame: Frame) -> bool:
        resolved = world.resolved
        end = len(resolved)
        if end > 0 and resolved[-1].ref == frame.item:
            end -= 1
        start = end - len(self.filters)
        if start < 0:
            return False
        for offset in range(len(self.filters)):
            if not self.filters[offset].accepts(world, frame, resolved[start + offset]):
                return False
        return True


@final
class YourTurn(Condition):
    def holds(self, world: World, frame: Frame) -> bool:
        return world.active == frame.controller


@final
class Not(Condition):
    def __init__(self, node: Node) -> None:
        self.inner = node["not"].condition()
        super().__init__(self.inner.negated_text, self.inner.text)
        self.is_past = self.inner.is_past
        self.joiner = {"and": "or", "or": "and"}.get(self.inner.joiner, "")

    def holds(self, world: World, frame: Frame) -> bool:
        return not self.inner.holds(world, frame)


@final
class AndOr(Condition):
    def __init__(self, node: Node) -> None:
        self.every = node.has("and")
        joiner = "and" if self.every else "or"
        self.parts = [item.condition() for item in node[joiner].items()]
        texts = [f"({part.text})" if part.joiner else part.text for part in self.parts]
        negated = [
            f"({part.negated_text})" if part.joiner else part.negated_text for part in self.parts
        ]
        super().__init__(listed(texts, joiner), listed(negated, "or" if self.every else "and"))
        self.joiner = joiner if len(self.parts) > 1 else ""
        self.is_past = any(part.is_past for part in self.parts)

    def holds(self, world: World, frame: Frame) -> bool:
        world.effort += len(self.parts)
        for part in self.parts:
            if part.holds(world, frame) != self.every:
                return not self.every
        return self.every


WORDS: Final[dict[str, Condition]] = {
    "your_turn": YourTurn("it is your turn", "it is not your turn")
}


@final
class IsAboveZero(Condition):
    def __init__(self, node: Node, name: Name) -> None:
        self.amount = node.amount()
        text = self.amount.text
        super().__init__(name.yes or f"{text} is above 0", name.no or f"{text} is 0")

    def holds(self, world: World, frame: Frame) -> bool:
        return self.amount.value(world, frame) > 0


@final
class During(Condition):
    def __init__(self, node: Node) -> None:
        table = {step.name: step for step in node.vocabulary.rules.steps}
        self.steps = [item.look_up(table, "step") for item in node["step"].items()]
        steps = listed([step.title for step in self.steps], "or")
        super().__init__(f"it is the {steps}", f"it is not the {steps}")

    def holds(self, world: World, frame: Frame) -> bool:
        return world.step in self.steps


def _word(node: Node) -> Condition:
    name = node.names().get(node.word())
    if name is not None and not name.holds and node.word() not in node.vocabulary.conditions:
        return IsAboveZero(node, name)
    return node.look_up(node.vocabulary.conditions, "condition")


def condition(
    key: str, build: Callable[[Node], Condition], field: shapes.Field, about: str, example: str
) -> Form:
    return one_key(CONDITION, key, build, field, about, example)


_SEVERAL: Final = shapes.LIST.of("condition")

FORMS: Final[list[Form]] = [
    Form(
        CONDITION,
        PLAIN,
        _word,
        '"your turn", or a named number, such as an optional cost, that is above 0.',
    ),
    Form(
        CONDITION,
        "amount",
        _compare,
        "An amount is `at_least`, `at_most` or `equals` another.",
        {"amount": shapes.AMOUNT, **BOUNDS.fields},
        '{"amount": "you.hand", "at_most": 2}',
        '{"amount": "you.level", "at_most": 2}',
    ),
    condition(
        "exists",
        Exists,
        shapes.FILTER,
        "A filter finds something.",
        '{"is": "creature", "of": "you"}',
    ),
    Form(
        CONDITION,
        "thing",
        Matches,
        "One of some things `matches` a filter.",
        {"thing": shapes.THINGS, "matches": shapes.FILTER_OR_THINGS.needed("What it must be.")},
        '{"thing": "victim", "matches": {"is": "creature", "subtype": "golem"}}',
    ),
    condition(
        "after",
        ResolvedAfter,
        shapes.LIST.of("filter"),
        "The last items to resolve this turn match these filters, in this order.",
        '["creature", "spell"]',
    ),
    condition("step", During, shapes.WORDS.of("step"), "It is one of these steps.", '"end"'),
    condition("not", Not, shapes.CONDITION, "A condition fails.", '{"exists": "spell"}'),
    condition(
        "and", AndOr, _SEVERAL, "All of these hold.", '["your turn", {"exists": "creature"}]'
    ),
    condition("or", AndOr, _SEVERAL, "One of these holds.", '["your turn", {"exists": "spell"}]'),
]
