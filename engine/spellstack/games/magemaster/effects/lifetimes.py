"""How long a card lasts: a consumable's uses (G19), and a spell that may `wait` (G26)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.prices import Requirement
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Effect
from spellstack.effects.verbs.define import bare_verb
from spellstack.games.magemaster.definitions import USE
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.stack import DiscardItem, EnterPlay
from spellstack.kernel.world import World


@final
class TakeUse(Requirement):
    def possible(self, world: World, frame: Frame) -> bool:
        source = world.find(frame.source)
        return source is not None and USE in source.counters

    def pay(self, world: World, frame: Frame) -> None:
        item = world.edit(frame.source)
        counters = {**item.counters, USE: item.counters[USE] - 1}
        item.counters = {name: count for name, count in counters.items() if count}
        world.suspect(item.ref)


@final
class Wait(Effect):
    def __init__(self, node: Node) -> None:
        if node.scope.card.type != "active_spell" or node.scope.outer is not None:
            node["do"].report('"wait" belongs in the modes or effects of an active spell')
        super().__init__(node.where(), f"{node.scope.itself.first} waits as an active spell")
        self.slot: i64 = node.local("waits", 0)

    def run(self, world: World, frame: Frame) -> None:
        frame.set_one(self.slot, 1)


@final
class EnterIfWaiting(Op):
    """The last op of an active spell that may also work at once."""

    def __init__(self, waits: list[Wait]) -> None:
        super().__init__("finish")
        self.waits = waits
        self.enter = EnterPlay()
        self.discard = DiscardItem()

    def run(self, world: World, frame: Frame) -> None:
        if any(frame.number(wait.slot) for wait in self.waits):
            self.enter.run(world, frame)
        else:
            self.discard.run(world, frame)


FORMS: Final = [
    bare_verb(
        "wait",
        Wait,
        "An active spell that has this verb enters play only if the verb is reached.",
    )
]
