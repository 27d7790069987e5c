"""The criteria by which a filter tests a thing: its subtype, keywords, flags and numbers."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.diagnostics import follow_on
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS, Amount, Attribute
from spellstack.effects.syntax.scope import refer
from spellstack.effects.syntax.shapes import Shape
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import FACE_DOWN, Obj
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, capped
from spellstack.kernel.world import World
from spellstack.text import normal, quoted

BOUNDS: Final = Shape(
    {
        "at_least": shapes.AMOUNT.optional("It is this or more.", shapes.AT_LEAST_ONE),
        "at_most": shapes.AMOUNT.optional("It is this or less.", shapes.AT_LEAST_ONE),
        "equals": shapes.AMOUNT.optional("It is exactly this.", shapes.AT_LEAST_ONE),
    }
)
PARITIES: Final = ("even", "odd")


@final
class Bounds:
    """The keys "at_least", "at_most" and "equals"."""

    def __init__(self, node: Node) -> None:
        exact = node["equals"].amount() if node.has("equals") else None
        self.least: Amount | None = node["at_least"].amount() if node.has("at_least") else exact
        self.most: Amount | None = node["at_most"].amount() if node.has("at_most") else exact
        node.note(notes.BOUNDS, self)
        least, most = self.least, self.most
        self.is_zero = most is not None and most.literal == 0 and (least is None or least is most)
        self.is_some = least is not None and least.literal == 1 and most is None
        if least is not None and most is not None:
            self.text = least.text if least is most else f"from {least.text} to {most.text}"
        elif least is not None:
            self.text = f"at least {least.text}"
        elif most is not None:
            self.text = "0" if self.is_zero else f"at most {most.text}"
        else:
            node.report("expected one of the keys: at_least, at_most, equals")
            self.text = "?"

    def worded(self, is_signed: bool) -> str:
        """Its text, for a number that can be below 0 or for one that cannot."""
        return "0 or less" if is_signed and self.least is None and self.is_zero else self.text

    def of(self, noun: str, plural: str) -> str:
        """Such as "no cards" and "at least 1 card". Empty if the bounds are too long for that."""
        for bound in (self.least, self.most):
            if bound is not None and bound.is_phrase():
                return ""
        if self.is_zero:
            return f"no {plural}"
        number = f"exactly {self.text}" if self.least is self.most else self.text
        last = self.most or self.least
        return f"{number} {noun if last is not None and last.literal == 1 else plural}"

    def allow(self, world: World, frame: Frame, number: i64) -> bool:
        least, most = self.least, self.most
        if least is not None and number < least.value(world, frame):
            return False
        return most is None or number <= most.value(world, frame)


@mypyc_attr(allow_interpreted_subclasses=True)
class Criterion:
    """A test of a thing. Its text goes `before` the noun, `beside` it, or `after` its holder."""

    def __init__(self, before: str, after: str) -> None:
        self.before = before
        self.beside = ""
        self.after = after
        self.opening = ""  # The start of `after`, which alternatives need not repeat.
        self.after_several = ""  # If a plural needs other words than `after`.
        self.holds = OBJECTS  # What it can be true of.

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        raise NotImplementedError

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        return False


@final
class HasSubtype(Criterion):
    def __init__(self, node: Node) -> None:
        self.subtypes = [item.word() for item in node.items()]
        for item in node.items():
            item.note(notes.SEEKS_SUBTYPE, item.word())
        super().__init__(listed([spoken(word).title() for word in self.subtypes], "or"), "")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return any(obj.card.is_a(word) for word in self.subtypes)


@final
class OfChosenType(Criterion):
    """Nothing passes if no type was chosen, as on a card that came into play unplayed."""

    def __init__(self, node: Node) -> None:
        super().__init__("", "")
        scope = node.scope
        if node.is_lost():
            raise follow_on()
        node.refuse_outer_name(node.word())
        types = {word: name for word, name in node.names().items() if name.is_type()}
        self.name = node.look_up(types, "chosen type")
        scope.read(self.name)
        node.means(self.name.word)
        self.beside = f"of {refer(scope, self.name)}"

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        name = self.name
        number = frame.number(name.slot)
        if number == 0:
            return False
        if name.types:
            return obj.card.type_bit & name.types[number - 1] != 0
        return obj.card.is_a(name.subtypes[number - 1])


def named_card(node: Node) -> Name | None:
    """What `name_card` has named, if this word is that."""
    name = node.names().get(node.word()) if isinstance(node.value, str) else None
    if name is None or not name.is_card:
        return None
    node.scope.read(name)
    node.means(name.word)
    return name


@final
class IsCard(Criterion):
    def __init__(self, node: Node) -> None:
        name = named_card(node)
        self.slot: i64 = NOBODY if name is None else name.slot
        self.cards = [item.card_id() for item in node.items()] if name is None else []
        names = listed([node.symbols.card_names[card] for card in self.cards], "or")
        super().__init__("", f"named {names}" if name is None else "with the chosen name")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        if self.slot == NOBODY:
            return obj.card.id in self.cards
        number = frame.number(self.slot)
        if number == 0 or obj.flags & FACE_DOWN:  # K31
            return False
        return obj.card.name == world.config.sorted_cards[number - 1].name


@final
class HasKeyword(Criterion):
    def __init__(self, node: Node) -> None:
        keyword = node.look_up(node.symbols.keywords, "keyword")
        node.scope.card.keywords.add(keyword.name)
        self.name = keyword.name
        self.stat: Stat | None = keyword.stat
        super().__init__("", f"with {spoken(keyword.name).title()}")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        stat = self.stat
        return self.name in obj.card.keywords if stat is None else stat_of(world, obj, stat) > 0


@final
class HasFlag(Criterion):
    def __init__(self, node: Node, name: str) -> None:
        flags = node.vocabulary.rules.flags
        if name not in flags:
            node.unknown("flag", name, flags)
        self.flag = flags.get(name, 0)
        self.wanted: bool = node.expect(shapes.FLAG).value
        opposite = f"un{name}" if name.endswith("ed") else f"non-{name}"
        if name == "face_down":
            name, opposite = "face-down", "face-up"
        super().__init__(name if self.wanted else opposite, "")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return (obj.flags & self.flag != 0) == self.wanted


@final
class InBounds(Criterion):
    def __init__(self, node: Node) -> None:
        attribute = attribute_named(node, str(node.path[-1]))
        if not isinstance(node.value, dict):
            node.fail(f'expected bounds, such as {{"equals": 2}}, got {quoted(node.value)}')
        node.check(BOUNDS)
        self.attribute = attribute
        self.bounds = Bounds(node)
        held = self.bounds.of(attribute.unit, attribute.units) if attribute.unit else ""
        if normal(str(node.path[-1])) == "damage" and (self.bounds.is_zero or self.bounds.is_some):
            super().__init__("undamaged" if self.bounds.is_zero else "damaged", "")
        elif held:
            super().__init__("", f"with {held}")
        else:
            super().__init__("", "")
            self.opening = f"whose {attribute.text} is "
            self.after = self.opening + self.bounds.worded(attribute.is_signed)
        self.holds = attribute.holds

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        if not self.holds & OBJECTS:
            return False
        return self.bounds.allow(world, frame, self.attribute.of_object(world, obj))

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        if not self.holds & PLAYERS:
            return False
        return self.bounds.allow(world, frame, self.attribute.of_seat(world, seat))


@final
class HasParity(Criterion):
    def __init__(self, node: Node) -> None:
        self.attribute = attribute_named(node, str(node.path[-1]))
        self.remainder: i64 = PARITIES.index(node.word())
        super().__init__("", f"whose {self.attribute.text} is {node.word()}")
        self.holds = self.attribute.holds

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        is_read = self.holds & OBJECTS != 0
        return is_read and self.attribute.of_object(world, obj) % 2 == self.remainder

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        is_read = self.holds & PLAYERS != 0
        return is_read and self.attribute.of_seat(world, seat) % 2 == self.remainder


@final
class Counters(Attribute):
    """Those of one name, or with none all of them."""

    def __init__(self, name: str) -> None:
        self.name = name
        noun = f"{spoken(name)} counter".lstrip()
        super().__init__(f"number of {noun}s", BOTH, "How many it has, of all names.")
        self.unit, self.units = noun, f"{noun}s"

    def phrase(self, holder: str) -> str:
        return f"the {self.text} on {holder}"

    def _count(self, counters: dict[str, int]) -> i64:
        return counters.get(self.name, 0) if self.name else capped(sum(counters.values()))

    def of_seat(self, world: World, seat: i64) -> i64:
        return self._count(world.counters_of(seat))

    def of_object(self, world: World, obj: Obj) -> i64:
        return self._count(obj.counters)


def attribute_named(node: Node, word: str) -> Attribute:
    word = normal(word)
    if word == "counters" or word.startswith("counters."):
        node.note(notes.USES_COUNTER, word.partition(".")[2])
        return Counters(word.partition(".")[2])
    attributes = node.vocabulary.attributes
    if word not in attributes:
        word = node.unknown("attribute", word, [*attributes, "counters.NAME"])
    attribute = attributes.get(word) or Attribute("?", BOTH)
    node.scope.card.needs.features |= attribute.features
    return attribute


def read_criteria(node: Node) -> list[Criterion]:
    criteria: list[Criterion | None] = []
    for name in node.get("flags", {}).value:
        criteria.append(HasFlag(node["flags"][name], name))
    if node.has("subtype"):
        criteria.append(HasSubtype(node["subtype"]))
    if node.has("chosen_type"):
        criteria.append(node["chosen_type"].attempt(OfChosenType))
    if node.has("card"):
        criteria.append(IsCard(node["card"]))
    if node.has("keyword"):
        criteria.append(HasKeyword(node["keyword"]))
    for name in node.get("with", {}).value:
        test = node["with"][name]
        is_parity = isinstance(test.value, str) and normal(test.value) in PARITIES
        criteria.append(test.attempt(HasParity) if is_parity else test.attempt(InBounds))
    return [criterion for criterion in criteria if criterion is not None]
