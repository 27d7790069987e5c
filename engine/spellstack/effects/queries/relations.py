"""The criteria that compare a thing with others, or ask what a stack item does."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.ability_sorts import SORT, HasAbility
from spellstack.effects.queries.criteria import Criterion
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import VERB, Node
from spellstack.effects.syntax.parts import Things
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel.objects import ABILITY, EVERY_SUBTYPE, FACE_DOWN, Obj
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World

TYPE_BITS: Final = 30  # Those above are marks of a game, and no types.
TRAITS: Final = ("name", "type", "subtype")
_SAME: Final = Shape(
    {
        key: shapes.THINGS.optional(f"It has a {key} of theirs.", shapes.AT_LEAST_ONE)
        for key in TRAITS
    }
)
FIELDS: Final[dict[str, Field]] = {
    "among": shapes.THINGS.optional("Only those that a selector finds, in any zone.").like(
        '{"is": "creature", "among": {"top": 3}}', '{"is": "creature", "among": "victim"}'
    ),
    "or": shapes.LIST.of("filter_or_selector")
    .optional("Those that also fit one of these.")
    .like('{"is": "creature", "or": ["self", {"is": "creature", "subtype": "golem"}]}'),
    "same": shapes.OBJECT.of(_SAME)
    .optional("Those that share a `name`, `type` or `subtype` with some cards.")
    .like('{"is": "creature", "same": {"name": "victim"}}'),
    "attached_to": shapes.FILTER_OR_THINGS.optional("Those whose host is one of these.").like(
        '{"is": "card", "attached_to": "victim"}'
    ),
    "does": shapes.WORDS.of("verb_name")
    .optional("Items or cards whose effects have one of these verbs.")
    .like('{"is": "spell", "does": ["damage", "destroy"]}', '{"is": "spell", "does": "destroy"}'),
    "ability": SORT.optional(
        'Those with an `"activated"` ability, or with a trigger for this event of their own.'
    ).like('{"is": "creature", "ability": "destroyed"}'),
    "aimed_at": shapes.FILTER_OR_THINGS.optional("Items that target one of these.").like(
        '{"is": "spell", "aimed_at": "you"}'
    ),
    "source": shapes.FILTER_OR_THINGS.optional("Abilities and attacks of one of these.").like(
        '{"is": "trigger", "source": "creature"}'
    ),
}


def traits_of(obj: Obj, trait: str) -> list[str]:
    """Its name, its types or its subtypes. A face-down card has no name."""
    card = obj.card
    if trait == "name":
        return [] if obj.flags & FACE_DOWN else [card.name]
    if trait == "subtype":
        return list(card.subtypes)
    return [str(bit) for bit in range(TYPE_BITS) if (card.type_bit >> bit) & 1]


class Relation(Criterion):
    def __init__(self, words: str, others: Things) -> None:
        super().__init__("", words)
        self.others = others


@final
class Among(Relation):
    def __init__(self, node: Node) -> None:
        others = node.things()
        super().__init__(
            f"among {others.group}" if others.group else f"that is {others.text}", others
        )
        self.after_several = self.after if others.group else f"that are {others.text}"
        self.holds = others.holds

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return self.others.includes(world, frame, obj.ref)

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        return self.others.includes(world, frame, seat)


@final
class AnyOf(Criterion):
    def __init__(self, patterns: list[Things]) -> None:
        super().__init__("", f"that is {listed([each.one() for each in patterns], 'or')}")
        self.after_several = f"that are {listed([each.together() for each in patterns], 'or')}"
        self.patterns = patterns
        for pattern in patterns:
            self.holds |= pattern.holds

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return self.passes_seat(world, frame, obj.ref)

    def passes_seat(self, world: World, frame: Frame, seat: i64) -> bool:
        world.effort += len(self.patterns)
        return any(pattern.describes(world, frame, seat) for pattern in self.patterns)


@final
class Shares(Relation):
    def __init__(self, node: Node, trait: str) -> None:
        others = node.objects()
        words = "with the same name as" if trait == "name" else f"sharing a {trait} with"
        super().__init__(f"{words} {others.one()}", others)
        self.trait = trait

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        own = set(traits_of(obj, self.trait))
        for ref in self.others.select(world, frame):
            other = world.last_known(ref)
            theirs = set() if other is None else set(traits_of(other, self.trait))
            is_any = self.trait == "subtype" and EVERY_SUBTYPE in own | theirs
            if own and theirs and (is_any or not own.isdisjoint(theirs)):
                return True
        return False


@final
class AttachedTo(Relation):
    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        return self.others.describes(world, frame, obj.host)


@final
class AimedAt(Relation):
    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        # A card that is being played has its targets in the draft.
        item = frame if frame.source == obj.ref and frame.drafting() else obj.frame
        targets = [] if item is None else item.targets()
        return any(self.others.describes(world, frame, ref) for ref in targets)


@final
class FromSource(Relation):
    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        item = obj.frame
        if item is None or not obj.flags & ABILITY:
            return False
        return self.others.describes(world, frame, item.source)


@final
class Does(Criterion):
    def __init__(self, node: Node) -> None:
        known = {**node.symbols.effects, **node.vocabulary.forms[VERB]}
        self.verbs = [item.look_up(known, "verb").key for item in node.items()]
        deeds = [spoken(verb) + " a resource" * (verb in ("gain", "lose")) for verb in self.verbs]
        super().__init__("", f"that would {listed(deeds, 'or')}")

    def passes(self, world: World, frame: Frame, obj: Obj) -> bool:
        item = obj.frame
        program = obj.card.program if item is None else item.program
        return program is not None and not program.verbs.isdisjoint(self.verbs)


def read_relations(node: Node, read: Callable[[Node], Things]) -> list[Criterion]:
    """`read` takes a filter or a selector."""
    found: list[Criterion] = []
    if node.has("or"):
        found.append(AnyOf([read(item) for item in node["or"].items()]))
    if node.has("same"):
        same = node["same"]
        same.check(_SAME)
        found += [Shares(same[trait], trait) for trait in TRAITS if same.has(trait)]
    if node.has("attached_to"):
        hosts = read(node["attached_to"])
        found.append(AttachedTo(f"attached to {hosts.one()}", hosts))
    if node.has("does"):
        found.append(Does(node["does"]))
    if node.has("ability"):
        found.append(HasAbility(node["ability"]))
    if node.has("aimed_at"):
        targets = read(node["aimed_at"])
        found.append(AimedAt(f"aimed at {targets.one()}", targets))
    if node.has("source"):
        sources = read(node["source"])
        found.append(FromSource(f"from {sources.one()}", sources))
    return found
