"""Events. One that cards may change is proposed, replaced or prevented, committed, and emitted.

One that they cannot change, such as a pass, is only emitted or recorded.
"""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.data import Record
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.hooks import LASTING, TRANSIENT, Hook, remove_hook
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import (
    EMPTY,
    NO_VALUES,
    NUMBERS,
    Ability,
    Frame,
    Locals,
    Op,
    rules_program,
)
from spellstack.kernel.refs import EVERYONE, MAX_SEATS, NOBODY, SPECTATOR, STACK, pile_of, seat_name
from spellstack.kernel.sentences import Blanks
from spellstack.kernel.world import World
from spellstack_wire import views

# When a reaction works.
BEFORE: Final = 0  # On the proposal, which it may change or prevent (K15).
AS: Final = 1  # Straight after the event, without the stack.
WHEN: Final = 2  # As a trigger (K9).

CACHED_TURNS: Final = 128  # For the records of a `RoutineKind`.
CACHED_DEPTHS: Final = 4

_BLANKS: Final = Blanks("seat", "subject", "source", "target", "amount", "word")
KIND_NAMES: Final[set[str]] = set()  # Of every kind made so far, to tell a typo from a name.


@mypyc_attr(allow_interpreted_subclasses=True)
class EventKind:
    """`sentence` narrates it, from {seat}, {subject}, {source}, {target}, {amount}, {word}."""

    def __init__(self, name: str, sentence: str, stack_change: i64 = 0) -> None:
        KIND_NAMES.add(name)
        self.name = name
        self.key = name  # Unique among a game's kinds, for saved states.
        self.sentence = sentence
        self.stack_change = stack_change
        self.before = new_channel()
        self.after = new_channel()
        self.subject_reacts = False  # Its subject's own abilities hear it outside play.

    def still_applies(self, world: World, event: Event) -> bool:
        """Whether a proposal would still do anything."""
        return True

    def commit(self, world: World, event: Event) -> None:
        """Makes a proposal happen, and emits it."""
        emit(world, event)

    def targets(self, world: World, event: Event) -> list[i64]:
        return EMPTY if event.target == NOBODY else [event.target]

    def chosen(self, world: World, event: Event) -> dict[str, int]:
        """The choices that it makes public. Its record holds the "mode" and the "x"."""
        return NO_VALUES

    def narrate(self, observer: Observer, event: Event) -> str:
        speaker = event.seat if self.sentence.startswith("{seat}") else NOBODY
        values: list[object] = [
            seat_name(event.seat),
            observer.name(event.subject, speaker),
            observer.name(event.source, speaker),
            observer.exact_name(event.target, speaker),
            event.amount,
            event.word,
        ]
        return _BLANKS.fill(self.sentence, values)


@final
class RoutineKind(EventKind):
    """A kind that says only who did it, such as a pass. Half of all events are these, and the
    same ones come up in every game, so their records are cached."""

    def __init__(self, name: str, sentence: str) -> None:
        super().__init__(name, sentence)
        self.records: Final[dict[int, Record]] = {}


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Event:
    """Never changed once proposed or emitted: frames and clones share it."""

    def __init__(
        self,
        kind: EventKind,
        seat: i64,
        subject: i64 = NOBODY,
        source: i64 = NOBODY,
        amount: i64 = 0,
        *,
        target: i64 = NOBODY,
        word: str = "",
    ) -> None:
        self.kind = kind
        self.seat = seat  # Who did it.
        self.subject = subject  # What it happened to.
        self.source = source  # What caused it.
        self.target = target  # What it was aimed at, or what its subject became.
        self.amount = amount
        self.details = EMPTY  # What these two mean is up to the kind.
        self.word = word

    def with_amount(self, amount: i64) -> Event:
        changed = Event(self.kind, self.seat, self.subject, self.source, amount)
        changed.target = self.target
        changed.details = self.details
        changed.word = self.word
        return changed


@mypyc_attr(allow_interpreted_subclasses=True)
class Reaction(Ability):
    """An ability that waits for one kind of event."""

    def __init__(self, card: str, path: str, locals_: Locals, kind: EventKind, timing: i64) -> None:
        super().__init__(card, path, locals_, kind.before if timing == BEFORE else kind.after)
        self.timing = timing
        self.once = False  # A delayed ability: its hook ends when it fires.
        self.passive = False  # It changes its event, or only ends its card, so nothing stops it.
        self.noun = "trigger"

    def match(self, world: World, frame: Frame, event: Event) -> Frame | None:
        """A fresh frame to run if the event concerns it. `frame` is its hook's."""
        raise NotImplementedError


def propose(world: World, event: Event) -> None:
    """Makes an event happen: at once, or after this op if something wants to change it first."""
    kind = event.kind
    if not kind.still_applies(world, event):
        return
    for hook in world.hooks[kind.before]:
        if not world.spend_effort(1):
            return
        if cast(Reaction, hook.ability).match(world, hook.frame, event) is not None:
            frame = REPLACING.start(NOBODY, NOBODY)
            frame.event = event
            world.schedule(frame)
            return
    kind.commit(world, event)


def proposal(world: World) -> Event:
    """The event that called the running replacement, as it stands now."""
    event = world.frames[world.floor - 2].event
    assert event is not None
    return event


def change_proposal(world: World, amount: i64) -> None:
    """The replacement's own frame keeps the event as it was, to read "that much"."""
    world.frames[world.floor - 2].event = proposal(world).with_amount(amount)


@final
class Replace(Op):
    """Gives each replacement one go at a proposal, oldest first, then commits it (K15)."""

    def __init__(self, applied: i64) -> None:
        super().__init__("replace")
        self.applied = applied

    def run(self, world: World, frame: Frame) -> None:
        event = frame.event
        assert event is not None
        if not event.kind.still_applies(world, event):
            return
        applied = frame.slots[self.applied]
        for hook in world.hooks[event.kind.before]:
            world.effort += 1 + len(applied)
            if hook.stamp in applied or hook.used_up(world) or _is_running(world, hook):
                continue
            replacement = cast(Reaction, hook.ability).match(world, hook.frame, event)
            if replacement is not None and _may_work(world, replacement):
                frame.add(self.applied, hook.stamp)
                frame.repeat()
                _fire(world, hook, replacement)
                return
        event.kind.commit(world, event)


def _is_running(world: World, hook: Hook) -> bool:
    # What a replacement does instead is part of the same event, so it does not replace that too.
    world.effort += len(world.frames) >> 4
    for frame in world.frames:
        if frame.program is hook.ability and frame.source == hook.frame.source:
            return True
    return False


_LOCALS: Final = Locals()
REPLACING: Final = rules_program("replacing", [Replace(_LOCALS.add("applied", NUMBERS))], _LOCALS)


def emit(world: World, event: Event) -> None:
    if world.log is not None:
        record(world, event)
    notify(world, event, world.hooks)


def notify(world: World, event: Event, hooks: list[list[Hook]]) -> None:
    """Offers an event to the abilities in an index, which may date from just before it (K12)."""
    world.effort += EFFORT_PER_STEP
    for hook in hooks[event.kind.after]:
        if not world.spend_effort(1):
            return
        _notify_hook(world, hook, event)
    if event.kind.subject_reacts:
        subject = world.last_known(event.subject)
        if subject is not None:
            for ability in subject.card.own_abilities:
                if ability.channel == event.kind.after:
                    frame = ability.start(subject.controller, subject.ref)
                    hook = Hook(ability, frame, subject.ref, TRANSIENT, LASTING)
                    _notify_hook(world, hook, event)


def _notify_hook(world: World, hook: Hook, event: Event) -> None:
    reaction = cast(Reaction, hook.ability)
    frame = reaction.match(world, hook.frame, event)
    if frame is None or hook.used_up(world) or world.is_out(frame.controller):
        return
    if _may_work(world, frame):
        _fire(world, hook, frame)


def _may_work(world: World, frame: Frame) -> bool:
    reaction = cast(Reaction, frame.program)
    is_exempt = reaction.timing != WHEN and (reaction.passive or world.config.revision == 1)
    return is_exempt or world.rules.may_trigger(world, frame.controller)


def drop_forbidden(world: World) -> None:
    """Drops what the costs of a play have set off, if the rules forbid it now that it is made."""
    if world.config.revision > 1:
        world.waiting = [frame for frame in world.waiting if _may_work(world, frame)]
        world.frames = [
            frame
            for frame in world.frames
            if not isinstance(frame.program, Reaction) or _may_work(world, frame)
        ]


def _fire(world: World, hook: Hook, frame: Frame) -> None:
    reaction = cast(Reaction, hook.ability)
    hook.use(world)
    if reaction.once:
        remove_hook(world, hook)
    if not world.has_room():
        return
    if reaction.timing == WHEN:
        world.waiting.append(frame)
    else:
        world.schedule(frame)


def record(world: World, event: Event) -> None:
    """Logs an event for people, while the things in it still have their names."""
    log = world.log
    if log is None:
        return
    kind, depth = event.kind, _depth(world)
    world.play_begins = world.play_begins and not isinstance(kind, RoutineKind)
    if isinstance(kind, RoutineKind) and world.turn < CACHED_TURNS and depth < CACHED_DEPTHS:
        key: int = (world.turn * CACHED_DEPTHS + depth) * MAX_SEATS + event.seat
        kept = kind.records.get(key)
        if kept is None:
            kept = kind.records[key] = _make_record(world, event)
        log.append(kept)
    else:
        log.append(_make_record(world, event))
    world.play_begins = False


def record_privately(world: World, event: Event, public: Event) -> None:
    """Logs an event for its own seat. Others get `public`, even if they know the cards in it."""
    if world.log is not None:
        told = _make_record(world, public).public
        own = _make_record(world, event).seen_by(event.seat)
        world.log.append(Record(told, own, (event.seat,)))
        world.play_begins = False


def _make_record(world: World, event: Event) -> Record:
    effort = world.effort  # A game must not depend on whether anyone listens.
    observers = _observers_of(world, event.subject) & _observers_of(world, event.source)
    for ref in event.kind.targets(world, event):
        observers &= _observers_of(world, ref)
    full = public = _observed(Observer(world, SPECTATOR), event)
    audience: list[i64] = EMPTY
    if observers != EVERYONE:
        audience = [seat for seat in range(world.config.players) if (observers >> seat) & 1]
    if audience:
        full = _observed(Observer(world, audience[0]), event)
    world.effort = effort
    return Record(public, full, tuple(audience))


def _observers_of(world: World, ref: i64) -> i64:
    obj = world.last_known(ref)
    return EVERYONE if obj is None else obj.known


def _depth(world: World) -> i64:
    # A resolving item stays on the stack until it is done, but is no longer waiting there.
    resolving = len(world.frames) > 0 and world.find(world.frames[0].item) is not None
    return len(world.stack) - int(resolving)


def _observed(observer: Observer, event: Event) -> views.Event:
    world = observer.world
    kind = event.kind
    chosen = kind.chosen(world, event)
    return views.Event(
        kind.name,
        kind.narrate(observer, event),
        world.turn,
        _depth(world),
        kind.stack_change if pile_of(event.subject) == STACK else 0,
        None if event.seat == NOBODY else event.seat,
        observer.optional_thing(event.subject),
        observer.optional_thing(event.source),
        observer.things(kind.targets(world, event)),
        event.amount,
        world.play_begins,
        chosen.get("mode") if chosen else None,
        chosen.get("x") if chosen else None,
    )
