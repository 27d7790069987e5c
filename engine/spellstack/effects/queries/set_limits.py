"""Limits on what is chosen together: different names or numbers, and a greatest total."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.criteria import attribute_named
from spellstack.effects.queries.relations import TRAITS, traits_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount, Attribute
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.programs import Frame
from spellstack.kernel.world import World

FIELDS: Final[dict[str, Field]] = {
    "different": shapes.WORD.of("attribute_or_trait").optional(
        'No two of them share a `"name"`, `"type"` or `"subtype"`, or a value of an attribute.'
    ),
    "total": shapes.OBJECT.of("amounts").optional(
        'The most that their attributes may add up to, as in `{"cost": 6}`.'
    ),
}


@final
class SetLimits:
    def __init__(self, node: Node) -> None:
        self.trait = ""
        self.attribute: Attribute | None = None
        self.totals: list[tuple[Attribute, Amount]] = []
        words: list[str] = []
        if node.has("different"):
            word = node["different"].word()
            if word in TRAITS:
                self.trait = word
            else:
                self.attribute = attribute_named(node["different"], word)
                word = self.attribute.text
            words.append(f"no two of the same {word}")
        for key in node.get("total", {}).value:
            attribute, most = attribute_named(node["total"][key], key), node["total"][key].amount()
            self.totals.append((attribute, most))
            words.append(f"a total {attribute.text} of at most {most.text}")
        self.text = f"with {' and '.join(words)}" if words else ""

    def _marks(self, world: World, ref: i64) -> list[str]:
        attribute, obj = self.attribute, world.last_known(ref)
        if attribute is not None:
            return [str(attribute.of(world, ref))]
        return traits_of(obj, self.trait) if self.trait and obj is not None else []

    def admitted(self, world: World, frame: Frame, picked: list[i64], refs: list[i64]) -> list[i64]:
        """Those of `refs` that can join what is picked."""
        world.effort += (len(picked) + len(refs)) * (1 + len(self.totals))
        taken = {mark for ref in picked for mark in self._marks(world, ref)}
        refs = [ref for ref in refs if taken.isdisjoint(self._marks(world, ref))]
        for attribute, most in self.totals:
            room = most.value(world, frame) - sum([attribute.of(world, ref) for ref in picked])
            refs = [ref for ref in refs if attribute.of(world, ref) <= room]
        return refs


def read_limits(node: Node) -> SetLimits | None:
    return SetLimits(node) if any(node.has(key) for key in FIELDS) else None
