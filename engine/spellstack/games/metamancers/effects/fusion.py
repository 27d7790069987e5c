"""Fusion (M59): two items on the stack become one.

The upper item's place is taken by a fused item. The two parts wait in a zone of their own, and
the fused item's program runs theirs, then the bonus.
"""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import HELP, Effect
from spellstack.effects.verbs.define import verb
from spellstack.effects.verbs.stack import waiting_items
from spellstack.games.metamancers.definitions import FUSING
from spellstack.kernel.alterations import keep_alterations
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import hook_up, unhook
from spellstack.kernel.objects import ABILITY, FUSED, Obj
from spellstack.kernel.programs import Frame, Op, Program
from spellstack.kernel.stack import RESOLVED, DiscardItem, discard_item
from spellstack.kernel.world import World
from spellstack.kernel.zones import create, remove_object

MERGED: Final = EventKind("fuse", "{subject} fuses with {target}.", -1)


def _parts(world: World, host: i64) -> list[Obj]:
    return [part for part in world.cards(FUSING, 0) if part.host == host]


def recreate_item(world: World, item: Obj, pile: i64) -> Obj:
    """A new object with an item's choices, and with its parts if it is fused."""
    assert item.frame is not None
    held = _parts(world, item.ref)
    fresh = create(world, item.card, item.owner, pile)
    fresh.home = item.home
    fresh.controller = item.controller
    fresh.flags = item.flags
    keep_alterations(item, fresh)
    frame = item.frame.copy()
    frame.item = fresh.ref
    if frame.source == item.ref:
        frame.source = fresh.ref
    fresh.frame = frame
    if not fresh.flags & (ABILITY | FUSED):
        hook_up(world, fresh, fresh.card.stack_abilities)
    for inner in held:
        world.edit(inner.ref).host = fresh.ref
    return fresh


def discard_orphans(world: World) -> None:
    """The parts of a fused item that left the stack unresolved go with it."""
    for part in reversed(world.cards(FUSING, 0).copy()):
        if world.find(part.host) is None:
            discard_item(world, part)


def _end_waiting(world: World, host: i64) -> None:
    """Ends what works only while a card waits on the stack, such as Spellbound, at any depth."""
    hosts = [host]
    while hosts:
        for part in _parts(world, hosts.pop()):
            if part.flags & FUSED:
                hosts.append(part.ref)
            elif part.card.stack_abilities:
                unhook(world, part.ref)


@final
class ResolveParts(Op):
    """Abilities and chains hear of the parts as each resolves, and not of the whole."""

    def run(self, world: World, frame: Frame) -> None:
        record(world, Event(RESOLVED, frame.controller, frame.item, frame.source))
        _end_waiting(world, frame.item)
        for part in _parts(world, frame.item):
            assert part.frame is not None
            world.schedule(part.frame.copy())


@final
class Fuse(Effect):
    def __init__(self, node: Node) -> None:
        self.on = node["on"].stack_items(HELP)
        self.other = node["with"].stack_items(HELP) if node.has("with") else self.on
        bonus = node.get("bonus", []).effects()
        card = node.scope.card
        self.program = Program(card.id, node.where("fused"), card.locals)
        self.program.ops = [ResolveParts("parts"), *bonus.ops, DiscardItem()]
        node.register(self.program)
        text = f"fuse {self.on.text.removeprefix('each of ')}"
        if node.has("with"):
            text += f" with {self.other.text}"
        if bonus.ops:
            text += f"; once both have resolved, {bonus.clause}"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        found = waiting_items(world, frame, self.on) + waiting_items(world, frame, self.other)
        own = {item.ref: item for item in found if item.controller == frame.controller}
        if len(own) < 2:
            return
        lower, upper = [own[ref] for ref in sorted(own)[-2:]]
        event = Event(MERGED, frame.controller, lower.ref, target=upper.ref)
        recreate_item(world, upper, FUSING.first_pile).host = upper.ref
        recreate_item(world, lower, FUSING.first_pile).host = upper.ref
        remove_object(world, lower)
        record(world, event)
        unhook(world, upper.ref)
        fused = world.edit(upper.ref)
        fused.flags = upper.flags & ABILITY | FUSED
        resolution = self.program.start(frame.controller, upper.ref)
        resolution.slots = frame.slots
        resolution.item = upper.ref
        fused.frame = resolution


FORMS: Final = [
    verb(
        "fuse",
        Fuse,
        "Makes one of two of your items on the stack: "
        "the upper resolves, then the lower, then the `bonus`.",
        {
            "on": shapes.THINGS.needed("One of the items, or both."),
            "with": shapes.THINGS.optional("The other item."),
            "bonus": shapes.EFFECTS.optional("What happens once both have resolved."),
        },
        '{"do": "fuse", "on": "it", "with": "under", "bonus": [{"do": "draw"}]}',
    )
]
