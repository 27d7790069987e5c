"""Verbs that work on the stack."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.opponents import one_player
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.rules import rules_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.moved_cards import follow_subject
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import BOTH, HARM, HELP, OBJECTS, Effect, Things
from spellstack.effects.syntax.words import (
    SOURCE,
    SUBJECT,
    TARGET,
    THE_CARD,
    EventWord,
    Role,
    player_role,
)
from spellstack.effects.verbs.define import verb
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.programs import Frame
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
from spellstack.kernel.world import World

REDIRECTED: Final = EventKind("redirect", "{subject} is now aimed at {target}.")


def waiting_items(world: World, frame: Frame, things: Things) -> list[Obj]:
    objs = things.objects(world, frame)
    return [obj for obj in objs if pile_of(obj.ref) == STACK and not is_resolving(world, obj)]


@final
class CounterItem(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].objects(HARM)
        super().__init__(node.where(), f"counter {self.on.text}")

    def run(self, world: World, frame: Frame) -> None:
        for item in reversed(waiting_items(world, frame, self.on)):
            follow_subject(world, frame, remove_item(world, item, COUNTERED, frame.source))


@final
class CopyItem(Effect):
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
    record(world, Event(REDIRECTED, item.controller, item.ref, target=ref))


@final
class Redirect(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].objects(HARM)
        self.to = one_player(node["to"]).things(HARM)
        super().__init__(node.where(), f"aim {self.on.text} at {self.to.text} instead")

    def run(self, world: World, frame: Frame) -> None:
        for item in waiting_items(world, frame, self.on):
            redirect(world, item, self.to.first(world, frame))


_BY: Final = player_role("Who controls it.")

EVENTS: Final[dict[str, EventWord]] = {
    "play": EventWord(
        PLAYED,
        "{by} play{by_s} {what}",
        {"by": _BY, "what": THE_CARD},
        about="A card goes on the stack.",
        example='{"when": "play", "what": "spell"}',
    ),
    "activate": EventWord(
        ACTIVATED,
        "{by} use{by_s} an ability of {what}{at_if}",
        {
            "by": _BY,
            "what": Role(
                SOURCE, OBJECTS, "a card", "that card", "The card that has it.", held=True
            ),
            "at": Role(TARGET, BOTH, "anything", "its target", "Its target."),
            "item": Role(SUBJECT, OBJECTS, "an ability", "that ability", "It, on the stack."),
        },
        about="An ability of `what`, aimed `at` something, goes on the stack as `item`.",
        example='{"when": "activate", "by": "you"}',
    ),
    "resolve": EventWord(
        RESOLVED,
        "{what}{by_whose} resolves",
        {"by": _BY, "what": Role(SUBJECT, OBJECTS, "an item", "that item", "The item.")},
        about="An item resolves.",
        example='{"when": "resolve", "what": "spell"}',
    ),
    "countered": EventWord(
        COUNTERED,
        "{what}{by_whose} is countered{from_cause}",
        {
            "by": player_role("Who controlled it.", "its controller"),
            "what": Role(SUBJECT, OBJECTS, "an item", "that item", "The item."),
            "from": Role(SOURCE, OBJECTS, "anything", "what countered it", "What counters it."),
            "card": Role(TARGET, OBJECTS, "a card", "that card", "The card in its new zone."),
        },
        about="An item that `by` controls is countered by `from`.",
        example='{"when": "countered", "what": "spell"}',
    ),
}

_ON: Final = {"on": shapes.THINGS.needed("Which items on the stack.")}

FORMS: Final[list[Form]] = [
    verb(
        "counter",
        CounterItem,
        "Takes items off the stack unresolved.",
        _ON,
        '{"do": "counter", "on": "it"}',
    ),
    verb(
        "copy",
        CopyItem,
        "Copies items on the stack, with their choices.",
        _ON,
        '{"do": "copy", "on": "it"}',
    ),
    verb(
        "redirect",
        Redirect,
        "Changes an item's first target that `to` could legally be.",
        {**_ON, "to": shapes.THINGS.needed("The new target.")},
        '{"do": "redirect", "on": "it", "to": "opponent"}',
    ),
]
