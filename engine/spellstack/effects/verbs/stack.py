"""Verbs that work on the stack."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from spellstack.effects import shapes
from spellstack.effects.parts import BOTH, HARM, HELP, OBJECTS, PLAYERS, Effect, Things
from spellstack.effects.rules import rules_of
from spellstack.effects.targets import ChooseTargets
from spellstack.effects.verbs.define import verb
from spellstack.effects.vocabulary import SEAT, SOURCE, SUBJECT, TARGET, EventWord, Form, Role
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.refs import STACK, pile_of
from spellstack.kernel.stack import (
    ACTIVATED,
    COUNTERED,
    PLAYED,
    RESOLVED,
    is_resolving,
    push_copy,
    remove_item,
)

if TYPE_CHECKING:
    from spellstack.effects.reading import Node
    from spellstack.kernel.programs import Frame
    from spellstack.kernel.world import World

REDIRECTED: Final = EventKind("redirect", "{subject} is now aimed at {target}.")


def waiting_items(world: World, frame: Frame, things: Things) -> list[Obj]:
    objs = things.objects(world, frame)
    return [obj for obj in objs if pile_of(obj.ref) == STACK and not is_resolving(world, obj)]


@final
class Counter(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].objects(HARM)
        super().__init__(node.where(), f"counter {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        for item in reversed(waiting_items(world, frame, self.on)):
            remove_item(world, item, COUNTERED, frame.source)


@final
class Copy(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].objects(HELP)
        super().__init__(node.where(), f"copy {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        for item in waiting_items(world, frame, self.on):
            rules, card = rules_of(world), item.card
            has_room = not card.permanent or rules.admits(world, frame.controller, card)
            if item.flags & ABILITY or (rules.may_copy(card) and has_room):
                push_copy(world, item, frame.controller)


def slot_open_to(world: World, item: Obj, ref: i64) -> i64:
    """The first of an item's targets that `ref` could legally take over, as a local; or -1."""
    frame = item.frame
    assert frame is not None
    for op in frame.program.ops:
        if isinstance(op, ChooseTargets):
            chosen = frame.slots[op.slot]
            if chosen and ref not in chosen and op.filter.includes(world, frame, ref):
                return op.slot
    return -1


def redirect(world: World, item: Obj, ref: i64) -> None:
    slot = slot_open_to(world, item, ref)
    if slot < 0:
        return
    assert item.frame is not None
    frame = item.frame.copy()
    frame.set(slot, [ref, *frame.slots[slot][1:]])
    world.edit(item.ref).frame = frame
    event = Event(REDIRECTED, item.controller, item.ref)
    event.target = ref
    record(world, event)


@final
class Redirect(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].objects(HARM)
        self.to = node["to"].things(HARM)
        super().__init__(node.where(), f"aim {self.on.text} at {self.to.text} instead")

    def run(self, world: World, frame: Frame) -> None:
        for item in waiting_items(world, frame, self.on):
            redirect(world, item, self.to.first(world, frame))


_BY: Final = Role(SEAT, PLAYERS, "a player", "that player")

EVENTS: Final[dict[str, EventWord]] = {
    "play": EventWord(
        PLAYED,
        "{by} play{by_s} {what}",
        {"by": _BY, "what": Role(SUBJECT, OBJECTS, "a card", "that card")},
    ),
    "activate": EventWord(
        ACTIVATED,
        "{by} use{by_s} an ability of {what}{at_if}",
        {
            "by": _BY,
            "what": Role(SOURCE, OBJECTS, "a card", "that card"),
            "at": Role(TARGET, BOTH, "anything", "its target"),
            "item": Role(SUBJECT, OBJECTS, "an ability", "that ability"),
        },
    ),
    "resolve": EventWord(
        RESOLVED,
        "{what}{by_whose} resolves",
        {"by": _BY, "what": Role(SUBJECT, OBJECTS, "an item", "that item")},
    ),
    "countered": EventWord(
        COUNTERED,
        "{what}{by_whose} is countered{from_cause}",
        {
            "by": Role(SEAT, PLAYERS, "a player", "its controller"),
            "what": Role(SUBJECT, OBJECTS, "an item", "that item"),
            "from": Role(SOURCE, OBJECTS, "anything", "what countered it"),
        },
    ),
}

FORMS: Final[list[Form]] = [
    verb("counter", Counter, "Takes items off the stack unresolved (K4).", {"on": shapes.THINGS}),
    verb(
        "copy", Copy, "Copies items on the stack, with their choices (K5).", {"on": shapes.THINGS}
    ),
    verb(
        "redirect",
        Redirect,
        "Changes the first target of an item that the new one could legally be.",
        {"on": shapes.THINGS, "to": shapes.THINGS},
    ),
]
