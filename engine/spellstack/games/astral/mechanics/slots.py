"""The six slots on each side (A10), and how a creature takes one."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax.parser import Node
from spellstack.games.astral.definitions import CREATURE, LANES, card_of
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import NO_VALUES, Frame
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, seat_name, value_of
from spellstack.kernel.stack import PLAYED, PushCard, played_event, push_card
from spellstack.kernel.world import World
from spellstack_wire.views import Option

_FREE_SLOTS: Final = [
    [slot for slot in range(1, LANES + 1) if not (taken >> (slot - 1)) & 1]
    for taken in range(1 << LANES)
]
_SLOT_OPTIONS: Final = [[make_option(NUMBER, slot) for slot in free] for free in _FREE_SLOTS]


def creature_at(world: World, seat: i64, slot: i64) -> Obj | None:
    for obj in world.play:
        if obj.place == slot and obj.controller == seat:
            return obj
    return None


def has_room(world: World, seat: i64) -> bool:
    """A creature on the stack has a slot kept for it."""
    count: i64 = 0
    for obj in world.play:
        if obj.controller == seat:
            count += 1
    for item in world.stack:
        if item.controller == seat and item.card.type_bit == CREATURE and not item.flags & ABILITY:
            count += 1
    return count < LANES


def _slots_in(pile: list[Obj], seat: i64) -> i64:
    """As a mask, with slot 1 in the lowest bit."""
    taken: i64 = 0
    for obj in pile:
        if obj.controller == seat and 0 < obj.place <= LANES:
            taken |= 1 << (obj.place - 1)
    return taken


def _taken(world: World, seat: i64) -> i64:
    return _slots_in(world.play, seat) | _slots_in(world.stack, seat)


def is_free(world: World, seat: i64, slot: i64) -> bool:
    return 0 < slot <= LANES and (_taken(world, seat) >> (slot - 1)) & 1 == 0


def first_free_slot(world: World, seat: i64) -> i64:
    slots = _FREE_SLOTS[_taken(world, seat)]
    return slots[0] if slots else NOBODY


def _slot_text(observer: Observer, seat: i64, slot: i64, newcomer: i64) -> str:
    """A `newcomer` that is changing sides still has its old controller."""
    for obj in observer.world.play:
        if obj.place == slot and obj.controller != seat and obj.ref != newcomer:
            return f"slot {slot}, facing {observer.name(obj.ref)}"
    return f"slot {slot}, facing nothing"


@final
class PlaceEvent(EventKind):
    """Its subject takes one of `seat`'s slots, the one in `amount`. It is only logged."""

    def narrate(self, observer: Observer, event: Event) -> str:
        name = observer.thing(event.subject).name
        slot = _slot_text(observer, event.seat, event.amount, event.subject)
        return f"{name} takes {seat_name(event.seat)}'s {slot}."


PLACED: Final = PlaceEvent("place", "")


def put_in_slot(world: World, obj: Obj, seat: i64, slot: i64) -> None:
    """`obj` must be fresh, or come from `World.edit`."""
    obj.place = slot
    if world.log is not None:
        record(world, Event(PLACED, seat, obj.ref, NOBODY, slot))


@final
class ChooseSlot(LocalChoice):
    def __init__(self, node: Node) -> None:
        super().__init__("slot", "place", YOU, node.local("slot", 0))
        self.constrains = False

    def possible(self, world: World, frame: Frame) -> bool:
        return has_room(world, frame.controller)

    def options(self, world: World, frame: Frame) -> list[i64]:
        return _SLOT_OPTIONS[_taken(world, frame.controller)]

    def shown(self, frame: Frame) -> dict[str, int]:
        """After the draft it is the card's `place`, which may change."""
        slot = frame.number(self.slot)
        return {"slot": slot} if slot and frame.drafting() else NO_VALUES

    def announced(self, frame: Frame) -> str:
        return f"slot {frame.number(self.slot)}" if self.shown(frame) else ""

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"all {LANES} of your slots are full"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose a slot for {observer.name(frame.source)}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        slot = value_of(option)
        text = _slot_text(observer, frame.controller, slot, frame.source)
        return self.about(observer, frame, text, str(slot))


@final
class PushToSlot(PushCard):
    """A creature on the stack shows the slot that is kept for it."""

    def perform(self, world: World, frame: Frame) -> None:
        origin, terms = frame.source, frame.terms
        item = push_card(world, world.get(origin), frame)
        local = card_of(item).slot_local
        if local != NOBODY:
            item.place = frame.number(local)
        emit(world, played_event(world, PLAYED, frame, origin, terms))
