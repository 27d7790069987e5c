"""The verb that turns one molten metal into another."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Effect
from spellstack.effects.verbs.counters import change_value
from spellstack.effects.verbs.define import verb
from spellstack.games.metamancers.definitions import METAL_COUNT, METAL_NAMES, METALS
from spellstack.games.metamancers.mechanics.melting import METAL_FIELD, METAL_WORDS, ChooseMetal
from spellstack.games.metamancers.mechanics.payment import metal_values, molten
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, NO_VALUES, Frame, Op
from spellstack.kernel.refs import value_of
from spellstack.kernel.world import World


@final
class NameMetal(ChooseMetal):
    """A metal that a transmutation leaves to the player. It is turned from one that they hold."""

    def __init__(self, node: Node, slot: i64, held_only: bool) -> None:
        super().__init__(node.where("from" if held_only else "to"), "choose", YOU, slot)
        self.held_only = held_only

    def options(self, world: World, frame: Frame) -> list[i64]:
        options = super().options(world, frame)
        if not self.held_only:
            return options if molten(world, frame.controller) else EMPTY
        return [o for o in options if world.value(frame.controller, METALS[value_of(o)]) > 0]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))

    def shown(self, frame: Frame) -> dict[str, int]:
        return metal_values("transmute", frame.slots[self.slot]) if self.held_only else NO_VALUES

    def announced(self, frame: Frame) -> str:
        return f"transmuting {METAL_NAMES[frame.number(self.slot)]}" if self.shown(frame) else ""

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Transmute which metal?" if self.held_only else "Transmute into which metal?"


@final
class Transmute(Effect):
    def __init__(self, node: Node) -> None:
        self.slot: i64 = node.local("metals", 0)
        node.scope.card.locals.ranges[self.slot] = METAL_COUNT
        keys = ["from", "to"]
        self.questions = [
            NameMetal(node, self.slot, key == "from") for key in keys if not node.has(key)
        ]
        # -1 stands for one that the player names.
        self.metals = [node[k].look_up(METAL_WORDS, "metal") if node.has(k) else -1 for k in keys]
        self.amount = node["amount"].effect_amount() if node.has("amount") else None
        source, result = [METAL_NAMES[m] if m >= 0 else "metal of one kind" for m in self.metals]
        turned = f"all your {source}" if self.amount is None else f"up to {self.amount.of(source)}"
        into = result if node.has("to") else "a metal of your choice"
        super().__init__(node.where(), f"transmute {turned} into {into}")

    def ops(self) -> list[Op]:
        return [*self.questions, self]

    def run(self, world: World, frame: Frame) -> None:
        named = frame.slots[self.slot].copy()
        frame.set(self.slot, EMPTY)
        if len(named) < self.metals.count(-1):
            return  # They hold no metal to turn.
        source, result = [METALS[metal if metal >= 0 else named.pop(0)] for metal in self.metals]
        turned = world.value(frame.controller, source)
        amount = self.amount
        if amount is not None:
            turned = max(min(turned, amount.value(world, frame)), 0)
        change_value(world, frame.controller, source, -turned, frame.source)
        change_value(world, frame.controller, result, turned, frame.source)


FORMS: Final = [
    verb(
        "transmute",
        Transmute,
        "Turns your molten metal, all of it by default, into another. "
        "You choose a metal that is left out.",
        {
            "from": METAL_FIELD.optional("The metal that you lose; your choice by default."),
            "to": METAL_FIELD.optional("The metal that you gain; your choice by default."),
            "amount": shapes.AMOUNT.optional("At most this much; all of it by default."),
        },
        '{"do": "transmute", "from": "iron", "amount": 2}',
    )
]
