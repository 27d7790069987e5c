"""Putting waiting triggers on the stack (K9, K10)."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.kernel.choices import Choice, unmet
from spellstack.kernel.events import Reaction
from spellstack.kernel.observer import Observer, truncated
from spellstack.kernel.programs import (
    READS_EVENT_AMOUNT,
    READS_EVENT_THINGS,
    READS_SOURCE,
    Frame,
    Program,
    rules_program,
)
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

TRIGGERS_PER_STEP: Final = 8  # Each ordering question compares all that wait, which is work (K17).


def place_triggers(world: World) -> None:
    """Starts on the triggers of the first seat, from the active one, that has any."""
    if len(world.waiting) == 1 and not world.config.needs.relayed:
        world.frames.append(world.waiting.pop().copy())
        return
    seat = world.active
    while True:
        own = [frame for frame in world.waiting if frame.controller == seat]
        if own:
            break
        seat = world.seat_after(seat)
    if world.config.needs.relayed:
        _keep_secrets(world, seat)
    if len(own) > 1 and len({_effect_of(frame) for frame in own}) > 1:
        world.frames.append(ORDERING.start(seat, NOBODY))
        return
    world.waiting = [frame for frame in world.waiting if frame.controller != seat]
    for frame in reversed(own):
        world.frames.append(frame.copy())


def are_idle_secrets(world: World) -> bool:
    """Whether all that wait are hidden cards' triggers with no legal target (K10)."""
    for frame in world.waiting:
        if not cast(Reaction, frame.program).shows_source or unmet(world, frame) is None:
            return False
    return True


def _keep_secrets(world: World, seat: i64) -> None:
    """Shows a seat its own hidden cards that were set off, which may be in its deck. Those of
    others go last, since an option names a trigger by its place (K24)."""
    own: list[Frame] = []
    others: list[Frame] = []
    shown: list[Frame] = []
    for frame in world.waiting:
        if not cast(Reaction, frame.program).shows_source:
            shown.append(frame)
        elif frame.controller != seat:
            others.append(frame)
        else:
            own.append(frame)
            if world.find(frame.source) is not None:
                world.edit(frame.source).known |= 1 << seat
    world.waiting = shown + own + others


def _effect_of(frame: Frame) -> tuple[object, ...]:
    """Equal for two triggers that are the same ability with the same effect."""
    reads, event = frame.program.reads, frame.event
    if not reads and not frame.program.reads_locals:
        return (frame.program,)
    parts: list[object] = [frame.program]
    for slot in frame.program.reads_locals:
        parts.append(tuple(frame.slots[slot]))
    if reads & READS_SOURCE:
        parts.append(frame.source)
    if event is not None and reads & READS_EVENT_AMOUNT:
        parts.append(event.amount)
    if event is not None and reads & READS_EVENT_THINGS:
        parts += [event.seat, event.subject, event.source, event.target]
    return tuple(parts)


@final
class ChooseOrder(Choice):
    def options(self, world: World, frame: Frame) -> list[i64]:
        firsts: dict[tuple[object, ...], int] = {}
        for position in range(len(world.waiting)):
            trigger = world.waiting[position]
            if trigger.controller == frame.controller:
                firsts.setdefault(_effect_of(trigger), position)
        return [make_option(NUMBER, position) for position in firsts.values()]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        world.work += len(world.waiting) // TRIGGERS_PER_STEP
        world.schedule(world.waiting.pop(value_of(option)).copy())

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Which trigger goes on the stack next? The last one resolves first."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        position = value_of(option)
        trigger = observer.world.waiting[position]
        text = observer.label(trigger.source, frame.controller)
        number = _trigger_numbers(observer, frame.controller)[position]
        if number:
            text += f" (trigger {number})"
        event = trigger.event
        if event is not None and trigger.program.reads & READS_EVENT_THINGS:
            text += f", for {observer.name(event.subject)}"
        if event is not None and trigger.program.reads & READS_EVENT_AMOUNT:
            text += f", for {event.amount}"
        text += f": {truncated(trigger.program.text)}"
        return self.about(observer, trigger, text, str(position + 1))


def _trigger_numbers(observer: Observer, seat: i64) -> list[i64]:
    """Numbers a trigger among those of its ability, if an earlier one's source has its name."""
    numbers = observer.question_cache().triggers
    if not numbers:
        counts: dict[Program, int] = {}
        named: set[tuple[Program, str]] = set()
        for trigger in observer.world.waiting:
            count = counts[trigger.program] = counts.get(trigger.program, 0) + 1
            name = (trigger.program, observer.label(trigger.source, seat))
            numbers.append(count if name in named else 0)
            named.add(name)
    return numbers


ORDERING: Final = rules_program("ordering", [ChooseOrder("order", "order")])
