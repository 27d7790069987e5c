"""The six slots (A10), and the selectors that look along and across them."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import CONDITION, SELECTOR, Form, Node
from spellstack.effects.syntax.parts import OBJECTS, Attribute, Condition, Things
from spellstack.games.astral.definitions import CREATURE, LANES
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, NUMBER, PLAY, make_option, pile_of, seat_name, value_of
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


def free_slots(world: World, seat: i64) -> list[i64]:
    return _FREE_SLOTS[_taken(world, seat)]


def is_free(world: World, seat: i64, slot: i64) -> bool:
    return 0 < slot <= LANES and (_taken(world, seat) >> (slot - 1)) & 1 == 0


def first_free_slot(world: World, seat: i64) -> i64:
    slots = free_slots(world, seat)
    return slots[0] if slots else NOBODY


def _slot_text(observer: Observer, seat: i64, slot: i64, newcomer: i64) -> str:
    """A `newcomer` that is changing sides still has its old controller."""
    for obj in observer.world.play:
        if obj.place == slot and obj.controller != seat and obj.ref != newcomer:
            return f"slot {slot}, facing {observer.name(obj.ref)}"
    return f"slot {slot}, facing nothing"


@final
class Placed(EventKind):
    """Its subject takes one of `seat`'s slots, the one in `amount`. It is only told."""

    def tell(self, observer: Observer, event: Event) -> str:
        name = observer.thing(event.subject).name
        slot = _slot_text(observer, event.seat, event.amount, event.subject)
        return f"{name} takes {seat_name(event.seat)}'s {slot}."


PLACED: Final = Placed("place", "")


def put_in_slot(world: World, obj: Obj, seat: i64, slot: i64) -> None:
    """`obj` must be fresh, or come from `World.edit`."""
    obj.place = slot
    if world.log is not None:
        record(world, Event(PLACED, seat, obj.ref, NOBODY, slot))


@final
class ChooseSlot(Choice):
    def __init__(self, node: Node) -> None:
        super().__init__("slot", "place")
        self.binds = False
        self.slot: i64 = node.local("slot", 0)

    def possible(self, world: World, frame: Frame) -> bool:
        return has_room(world, frame.controller)

    def options(self, world: World, frame: Frame) -> list[i64]:
        return _SLOT_OPTIONS[_taken(world, frame.controller)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.set_one(self.slot, value_of(option))

    def obstacle(self, world: World, frame: Frame) -> str:
        return f"all {LANES} of your slots are full"

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Choose a slot for {observer.name(frame.source)}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        slot = value_of(option)
        text = _slot_text(observer, frame.controller, slot, frame.source)
        return self.about(observer, frame, text, str(slot))


@final
class Nearby(Things):
    """The creatures opposite some others, or beside them."""

    def __init__(self, node: Node) -> None:
        self.across = node.has("opposite")
        self.of = node["opposite" if self.across else "beside"].objects()
        where = "the creature opposite" if self.across else "each creature beside"
        super().__init__(f"{where} {self.of.text}", OBJECTS)

    def select(self, world: World, frame: Frame) -> list[i64]:
        refs: list[i64] = []
        for ref in self.of.select(world, frame):
            centre = world.recall(ref)
            for obj in world.play:
                if self._is_near(obj, centre) and obj.ref not in refs:
                    refs.append(obj.ref)
        return refs

    def includes(self, world: World, frame: Frame, ref: i64) -> bool:
        obj = world.find(ref)
        if obj is None or pile_of(ref) != PLAY:
            return False
        for centre in self.of.select(world, frame):
            if self._is_near(obj, world.recall(centre)):
                return True
        return False

    def _is_near(self, obj: Obj, centre: Obj | None) -> bool:
        if centre is None or centre.place == NOBODY:
            return False
        if obj.controller != centre.controller:
            return self.across and obj.place == centre.place
        return not self.across and (obj.place == centre.place - 1 or obj.place == centre.place + 1)

    def one(self) -> str:
        return self.text.replace("each ", "a ", 1)


@final
class Opposed(Condition):
    def __init__(self, node: Node) -> None:
        self.of = node["opposed"].objects()
        one = self.of.one()
        super().__init__(f"{one} faces a creature", f"{one} faces no creature")

    def holds(self, world: World, frame: Frame) -> bool:
        for ref in self.of.select(world, frame):
            obj = world.recall(ref)
            if obj is None:
                continue
            if creature_at(world, world.seat_after(obj.controller), obj.place) is not None:
                return True
        return False


@final
class Slot(Attribute):
    def of_object(self, world: World, obj: Obj) -> i64:
        return max(obj.place, 0)


FORMS: Final = [
    Form(
        SELECTOR,
        "opposite",
        Nearby,
        "The creature that faces each.",
        {"opposite": shapes.THINGS},
        '{"opposite": "self"}',
    ),
    Form(
        SELECTOR,
        "beside",
        Nearby,
        "The creatures next to each.",
        {"beside": shapes.THINGS},
        '{"beside": "victim"}',
    ),
    Form(
        CONDITION,
        "opposed",
        Opposed,
        "One of these creatures faces another.",
        {"opposed": shapes.THINGS},
        '{"opposed": "self"}',
    ),
]
