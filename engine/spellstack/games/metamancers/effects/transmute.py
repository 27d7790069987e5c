"""The verb that turns one molten metal into another."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Amount, Block, Effect
from spellstack.effects.verbs.counters import change_value
from spellstack.effects.verbs.define import verb
from spellstack.games.metamancers.definitions import METAL_COUNT, METAL_NAMES, METALS
from spellstack.games.metamancers.mechanics.melting import METAL_FIELD, METAL_WORDS, ChooseMetal
from spellstack.games.metamancers.mechanics.payment import molten
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, Frame, Op
from spellstack.kernel.refs import value_of
from spellstack.kernel.world import World


@final
class NameMetal(ChooseMetal):
    """A metal that a transmutation leaves to the player. It is turned from one that they hold."""

    def __init__(self, node: Node, slot: i64, held_only: bool) -> None:
        super().__init__(node.where("from" if held_only else "to"), "choose", slot)
        self.held_only = held_only

    def options(self, world: World, frame: Frame) -> list[i64]:
        options = super().options(world, frame)
        if not self.held_only:
            return options if molten(world, frame.controller) else EMPTY
        return [o for o in options if world.value(frame.controller, METALS[value_of(o)]) > 0]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Transmute which metal?" if self.held_only else "Transmute into which metal?"


@final
class Transmute(Op):
    def __init__(self, node: Node, slot: i64, source: i64, result: i64) -> None:
        super().__init__(node.where())
        self.amount: Amount | None = node["amount"].effect_amount() if node.has("amount") else None
        self.slot = slot
        self.metals = [source, result]  # -1 for one that the player names.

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


def _transmute(node: Node) -> Effect:
    slot = node.local("metals", 0)
    node.scope.card.locals.ranges[slot] = METAL_COUNT
    ops: list[Op] = []
    metals: list[i64] = []
    for key in ("from", "to"):
        metals.append(node[key].look_up(METAL_WORDS, "metal") if node.has(key) else -1)
        if not node.has(key):
            ops.append(NameMetal(node, slot, key == "from"))
    transmute = Transmute(node, slot, metals[0], metals[1])
    source, result = [METAL_NAMES[m] if m >= 0 else "metal of one kind" for m in metals]
    amount = transmute.amount
    turned = f"all your {source}" if amount is None else f"up to {amount.of(source)}"
    into = result if metals[1] >= 0 else "a metal of your choice"
    return Block(f"transmute {turned} into {into}", [*ops, transmute])


FORMS: Final = [
    verb(
        "transmute",
        _transmute,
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
