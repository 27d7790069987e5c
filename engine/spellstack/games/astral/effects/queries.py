"""The selectors, conditions and numbers that only the cards of Astral Masters have."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.conditions import condition
from spellstack.effects.queries.selectors import relation
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, Attribute, Condition, Things
from spellstack.games.astral.definitions import card_of
from spellstack.games.astral.mechanics.slots import creature_at
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, PLAY, pile_of
from spellstack.kernel.world import World


@final
class Nearby(Things):
    """The creatures opposite some others, or beside them."""

    def __init__(self, node: Node) -> None:
        self.across = node.has("opposite")
        self.of = node["opposite" if self.across else "beside"].objects()
        where = "the creature opposite" if self.across else "each creature beside"
        super().__init__(f"{where} {self.of.text}", OBJECTS)
        self.group = "" if self.across else f"the creatures beside {self.of.text}"

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs: list[i64] = []
        for ref in self.of.select(world, frame):
            centre = world.last_known(ref)
            for obj in world.play:
                if self._is_near(obj, centre) and obj.ref not in refs:
                    refs.append(obj.ref)
        return refs

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        obj = world.find(ref)
        if obj is None or pile_of(ref) != PLAY:
            return False
        for centre in self.of.select(world, frame):
            if self._is_near(obj, world.last_known(centre)):
                return True
        return False

    def _is_near(self, obj: Obj, centre: Obj | None) -> bool:
        if centre is None or centre.place == NOBODY:
            return False
        if obj.controller != centre.controller:
            return self.across and obj.place == centre.place
        return not self.across and (obj.place == centre.place - 1 or obj.place == centre.place + 1)

    def one(self) -> str:
        return f"{'the creature opposite' if self.across else 'a creature beside'} {self.of.one()}"


@final
class Opposed(Condition):
    def __init__(self, node: Node) -> None:
        self.of = node["opposed"].objects()
        one = self.of.one()
        super().__init__(f"{one} faces a creature", f"{one} faces no creature")

    def holds(self, world: World, frame: Frame) -> bool:
        for ref in self.of.select(world, frame):
            obj = world.last_known(ref)
            if obj is None:
                continue
            if creature_at(world, world.seat_after(obj.controller), obj.place) is not None:
                return True
        return False


@final
class Slot(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return max(obj.place, 0)


@final
class PrintedCost(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return card_of(obj).cost


FORMS: Final = [
    relation("opposite", Nearby, "The creature that faces each.", '"self"'),
    relation("beside", Nearby, "The creatures next to each.", '"victim"'),
    condition("opposed", Opposed, shapes.THINGS, "One of these creatures faces another.", '"self"'),
]
