"""Melting (M11 to M18)."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, PLAYERS, Amount, Block, Effect
from spellstack.effects.syntax.words import SEAT, SUBJECT, EventWord, Narrowing, Role
from spellstack.effects.verbs.counters import change_value
from spellstack.effects.verbs.define import verb
from spellstack.games.metamancers.definitions import (
    CARD_MELT,
    CARDS_MELTED,
    JUNKYARD,
    MELT_LIMIT,
    METAL_COUNT,
    METAL_NAMES,
    METALS,
    POWDER_MELT,
    QUENCHED,
    RESOURCE_MELT,
    RESOURCES_MELTED,
    card_of,
    crucible_of,
)
from spellstack.games.metamancers.mechanics.payment import metals_text, molten
from spellstack.kernel.choices import Choice, Commit, set_ops
from spellstack.kernel.events import Event, EventKind, emit
from spellstack.kernel.modifiers import modified
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import EMPTY, NUMBERS, Frame, Locals, Op, Program
from spellstack.kernel.refs import NUMBER, make_option, seat_name, value_of
from spellstack.kernel.world import World
from spellstack.kernel.zones import move
from spellstack_wire.views import Option

METAL_WORDS: Final = {name: index for index, name in enumerate(METAL_NAMES)}


@final
class MeltEvent(EventKind):
    """`details` holds the amount of each metal."""

    def tell(self, observer: Observer, event: Event) -> str:
        metals = metals_text(event.details)
        return f"{seat_name(event.seat)} melts {observer.name(event.subject)} for {metals}."


MELT: Final = MeltEvent("melt", "")
MELT.subject_reacts = True


def open_melts(world: World, seat: i64, at_leisure: bool) -> i64:
    """The melt limits that a seat has not reached, as a mask."""
    if crucible_of(world, seat).flags & QUENCHED:  # M16
        return 0
    limits = POWDER_MELT  # M14
    if world.value(seat, RESOURCES_MELTED) == 0:  # M13
        limits |= RESOURCE_MELT
    if at_leisure and world.value(seat, CARDS_MELTED) < modified(world, seat, MELT_LIMIT, 1):
        limits |= CARD_MELT  # M12
    return limits


class ChooseMetal(Choice):
    def __init__(self, path: str, verb_: str, slot: i64) -> None:
        super().__init__(path, verb_)
        self.slot = slot

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(NUMBER, metal) for metal in range(METAL_COUNT)]

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        metal = METAL_NAMES[value_of(option)]
        return self.about(observer, frame, f"{self.verb} {metal}", metal)


@final
class ChooseYield(ChooseMetal):
    """An "any" in a melt value (M17)."""

    def _missing(self, world: World, frame: Frame) -> i64:
        return card_of(world.get(frame.source)).melt.any - len(frame.slots[self.slot])

    def needed(self, world: World, frame: Frame) -> bool:
        return self._missing(world, frame) > 0

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))
        frame.repeat()

    def prompt(self, observer: Observer, frame: Frame) -> str:
        missing = self._missing(observer.world, frame)
        return f"{observer.name(frame.source)} yields {missing} more of any metal."


@final
class Melt(Commit):
    """It uses no stack, and the player keeps priority (M15)."""

    def __init__(self, slot: i64) -> None:
        super().__init__()
        self.slot = slot

    def perform(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        obj = world.get(frame.source)
        card = card_of(obj)
        amounts = card.melt.named
        if card.melt.any:
            amounts = amounts.copy()
            for metal in frame.slots[self.slot]:
                amounts[metal] += 1
        for metal in range(METAL_COUNT):
            if amounts[metal]:
                world.add_value(seat, METALS[metal], amounts[metal])
        if card.melt_limit != POWDER_MELT:
            counted = CARDS_MELTED if card.melt_limit == CARD_MELT else RESOURCES_MELTED
            world.add_value(seat, counted, 1)
        event = Event(MELT, seat, move(world, obj, JUNKYARD.pile(obj.owner)).ref)
        event.amount = card.melt.total
        event.details = amounts
        emit(world, event)


def _melting() -> Program:
    program = Program("", "melt", Locals())
    program.voluntary = True
    slot = program.locals.add("chosen", NUMBERS)
    program.locals.ranges[slot] = METAL_COUNT
    set_ops(program, [ChooseYield("yield", "gain", slot)], Melt(slot), [])
    return program


MELTING: Final = _melting()


@final
class OfMetal(Narrowing):
    """With a metal named, the event's amount is the amount of that metal."""

    def __init__(self, node: Node) -> None:
        self.metal = node["metal"].look_up(METAL_WORDS, "metal") if node.has("metal") else -1
        super().__init__(f" for {METAL_NAMES[self.metal]}" if self.metal >= 0 else "")

    def narrow(self, event: Event) -> Event | None:
        if self.metal < 0:
            return event
        amount = event.details[self.metal]
        return event.with_amount(amount) if amount else None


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


_METAL: Final = shapes.WORD.of(tuple(METAL_NAMES))

MELT_WORD: Final = EventWord(
    MELT,
    "{by} melt{by_s} {what}{detail}",
    {
        "by": Role(SEAT, PLAYERS, "a player", "that player", "Who melts it."),
        "what": Role(SUBJECT, OBJECTS, "a card", "that card", "The card."),
    },
    amount=True,
    fields={"metal": _METAL.optional("Only a melt that gives this metal.")},
    narrow=OfMetal,
    about="A card is melted. With `metal`, the amount is of that metal.",
    example='{"when": "melt", "by": "you", "metal": "iron"}',
)

FORMS: Final = [
    verb(
        "transmute",
        _transmute,
        "Turns your molten metal, all of it by default, into another. "
        "You choose a metal that is left out.",
        {
            "from": _METAL.optional("The metal that you lose; your choice by default."),
            "to": _METAL.optional("The metal that you gain; your choice by default."),
            "amount": shapes.AMOUNT.optional("At most this much; all of it by default."),
        },
        '{"do": "transmute", "from": "iron", "amount": 2}',
    )
]
