"""Events. One that cards may change is proposed, replaced or prevented, committed, and emitted.

One that happens in the middle of an op, such as a change of zone, is `amended` on the spot.
One that they cannot change, such as a pass, is only emitted or recorded.
"""

from __future__ import annotations

from typing import Final, cast, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.data import Record
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.hooks import (
    LASTING,
    RELAY,
    TRANSIENT,
    Hook,
    frame_for,
    in_force,
    remove_hook,
    with_unindexed,
)
from spellstack.kernel.objects import FACE_DOWN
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
from spellstack.kernel.refs import (
    EVERYONE,
    MAX_SEATS,
    NOBODY,
    SPECTATOR,
    STACK,
    is_object,
    pile_of,
    seat_name,
)
from spellstack.kernel.sentences import Blanks
from spellstack.kernel.world import PastEvent, World
from spellstack_wire import views

# When a reaction works.
BEFORE: Final = 0  # On the proposal, which it may change or prevent (K15).
AS: Final = 1  # Straight after the event, without the stack.
WHEN: Final = 2  # As a trigger (K9).
FORBID: Final = 3  # The event cannot happen (K27).

CACHED_TURNS: Final = 128  # For the records of a `RoutineKind`.
CACHED_DEPTHS: Final = 4

_BLANKS: Final = Blanks("seat", "subject", "source", "target", "amount", "word")
KIND_NAMES: Final[set[str]] = set()  # Of the logged kinds made so far, to tell a typo from a name.


@mypyc_attr(allow_interpreted_subclasses=True)
class EventKind:
    """`sentence` narrates it, from {seat}, {subject}, {source}, {target}, {amount}, {word}."""

    def __init__(self, name: str, sentence: str, stack_change: i64 = 0) -> None:
        if sentence or type(self) is not EventKind:  # Or else only abilities hear of it.
            KIND_NAMES.add(name)
        self.name = name
        self.key = name  # Unique among a game's kinds, for saved states.
        self.sentence = sentence
        self.stack_change = stack_change
        self.before = new_channel()
        self.after = new_channel()
        self.subject_reacts = False  # Its subject's own abilities hear it outside play.
        self.needs_discard = False  # If its subject goes elsewhere instead, it has merely left.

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
        is_early = timing in (BEFORE, FORBID)
        super().__init__(card, path, locals_, kind.before if is_early else kind.after)
        self.timing = timing
        self.can_be_hidden = timing != FORBID
        self.once = False  # A delayed ability: its hook ends when it fires.
        self.passive = False  # It changes its event, or only ends its card, so nothing stops it.
        self.shows_source = False  # It works from a hidden card, which it first reveals.
        self.goes_first = False  # A replacement that comes before those that do not.
        self.is_own = False  # Its event befalls its own card, or no card at all.
        self.has_toll = False  # A restriction that can be paid off.
        self.noun = "trigger"

    def match(self, world: World, frame: Frame, event: Event) -> Frame | None:
        """A fresh frame to run if the event concerns it. `frame` is its hook's."""
        raise NotImplementedError

    def allows(self, world: World, frame: Frame) -> bool:
        """Whether its "if" holds for a frame that has an event."""
        return True

    def amend(self, world: World, frame: Frame, event: Event) -> Event:
        """What it makes of an event that is `amended`. `frame` is the one from `match`."""
        return event

    def toll(self, world: World, frame: Frame) -> i64:
        return 0


def forbidder(world: World, event: Event) -> Hook | None:
    """The restriction that keeps an event from happening, if there is one."""
    for hook in in_force(world, event.kind.before, event.subject):
        reaction = cast(Reaction, hook.ability)
        world.effort += 1
        is_absolute = reaction.timing == FORBID and not reaction.has_toll
        if is_absolute and reaction.match(world, hook.frame, event) is not None:
            world.note(reaction)
            return hook
    return None


def is_forbidden(world: World, event: Event) -> bool:
    """As `forbidder`, for an event that was about to happen: people are told why it does not."""
    hook = forbidder(world, event) if world.config.restricts else None
    if hook is not None and world.log is not None:
        name = world.config.cards[hook.ability.card].name
        record(world, Event(FORBIDDEN, event.seat, word=f"{name} says: {hook.ability.text}"))
    return hook is not None


def propose(world: World, event: Event) -> None:
    """Makes an event happen: at once, or after this op if something wants to change it first."""
    kind = event.kind
    if not kind.still_applies(world, event):
        return
    hooks = world.hooks[kind.before]
    if hooks and is_forbidden(world, event):
        return
    for hook in hooks:
        if not world.spend_effort(1):
            return
        if hook.stamp == RELAY or _replacement(world, hook, event) is not None:
            schedule_replacements(world, event)
            return
    kind.commit(world, event)


def schedule_replacements(world: World, event: Event) -> None:
    frame = REPLACING.start(NOBODY, NOBODY)
    frame.event = event
    world.schedule(frame)


def _replacement(world: World, hook: Hook, event: Event) -> Frame | None:
    reaction = cast(Reaction, hook.ability)
    return None if reaction.timing == FORBID else reaction.match(world, hook.frame, event)


def _goes_later(hook: Hook) -> bool:
    return not cast(Reaction, hook.ability).goes_first


def _next_replacement(world: World, event: Event, applied: list[i64]) -> tuple[Hook, Frame] | None:
    hooks = in_force(world, event.kind.before, event.subject)
    if world.config.orders_replacements:
        hooks = sorted(hooks, key=_goes_later)
    for hook in hooks:
        world.effort += 1 + len(applied)
        if hook.stamp in applied or hook.used_up(world) or _is_running(world, hook):
            continue
        frame = _replacement(world, hook, event)
        if frame is not None and _may_work(world, frame):
            return hook, frame
    return None


def amended(world: World, event: Event) -> Event | None:
    """What is left of an event that cannot wait; None if it does not happen (K29).

    Replacements change it at once, oldest first. Their other effects follow the op that is running.
    """
    if is_forbidden(world, event):
        return None
    applied: list[i64] = []
    while event.amount > 0 and world.spend_effort(1):
        found = _next_replacement(world, event, applied)
        if found is None:
            return event
        hook, frame = found
        applied.append(hook.stamp)
        world.note(hook.ability)
        event = cast(Reaction, hook.ability).amend(world, frame, event)
        fire(world, hook, frame)
    return None


def amended_amount(world: World, event: Event) -> i64:
    if event.amount <= 0 or not world.hooks[event.kind.before]:
        return event.amount
    result = amended(world, event)
    return 0 if result is None else result.amount


def happens(world: World, kind: EventKind, seat: i64, subject: i64, source: i64) -> bool:
    """Whether an event with no amount, which cannot wait, is neither forbidden nor prevented."""
    if not world.hooks[kind.before]:
        return True
    return amended(world, Event(kind, seat, subject, source, 1)) is not None


def proposal(world: World) -> Event:
    """The event that called the running replacement, as it stands now."""
    event = world.frames[world.floor - 2].event
    assert event is not None
    return event


def change_proposal(world: World, event: Event) -> None:
    """The replacement's own frame keeps the event as it was, to read "that much"."""
    world.frames[world.floor - 2].event = event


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
        found = _next_replacement(world, event, frame.slots[self.applied])
        if found is None:
            event.kind.commit(world, event)
            return
        frame.add(self.applied, found[0].stamp)
        frame.repeat()
        fire(world, found[0], found[1])


def _is_running(world: World, hook: Hook) -> bool:
    # What a replacement does instead is part of the same event, so it does not replace that too.
    world.effort += len(world.frames) >> 4
    for frame in world.frames:
        is_own = frame.program is hook.ability and frame.source == hook.frame.source
        if is_own and frame.position > 0:
            return True
    return False


_LOCALS: Final = Locals()
APPLIED: Final = _LOCALS.add("applied", NUMBERS)  # The stamps of those that have had their go.
REPLACING: Final = rules_program("replacing", [Replace(APPLIED)], _LOCALS)
FORBIDDEN: Final = EventKind("forbid", "{word}")
# Its subject's ability is about to trigger, so many times, because of its target and its `word`.
TRIGGERING: Final = EventKind("trigger", "")
TRIGGERING.key = "triggering"
STATE: Final = EventKind("state", "")  # The state is being checked.


def emit(world: World, event: Event) -> None:
    if world.log is not None:
        record(world, event)
    notify(world, event)


def notify(world: World, event: Event) -> None:
    notify_listeners(world, event, world.hooks[event.kind.after])


def notify_listeners(world: World, event: Event, listeners: list[Hook]) -> None:
    """Offers an event to the abilities of its channel, perhaps as that was just before (K12)."""
    world.effort += EFFORT_PER_STEP
    if listeners and listeners[0].stamp == RELAY:
        _remember(world, event)
        own = NOBODY if event.kind.subject_reacts else event.subject
        listeners = with_unindexed(world, listeners, own)
    for hook in listeners:
        if not world.spend_effort(1):
            return
        _notify_hook(world, hook, event)
    if event.kind.subject_reacts:
        subject = world.last_known(event.subject)
        if subject is not None:
            for ability in subject.card.own_abilities:
                if ability.channel == event.kind.after:
                    known = subject.frame if world.config.revision > 1 else None
                    frame = frame_for(ability, subject.controller, subject.ref, known)
                    hook = Hook(ability, frame, subject.ref, TRANSIENT, LASTING)
                    _notify_hook(world, hook, event)


def _remember(world: World, event: Event) -> None:
    """Adds an event to the history, without the hidden cards in it (K33)."""
    if event.kind.after in world.config.needs.remembered:
        kept = event.with_amount(event.amount)
        kept.subject = _if_open(world, event.subject)
        kept.source = _if_open(world, event.source)
        kept.target = _if_open(world, event.target)
        world.history = [*world.history, PastEvent(kept, world.turn)]
        world.effort += len(world.history) >> 4
        world.delayed = True


def _if_open(world: World, ref: i64) -> i64:
    if is_object(ref) and world.config.pile_observers[pile_of(ref)] != EVERYONE:
        return NOBODY
    return ref


def forget_history(world: World) -> None:
    """Drops the events that no card can ask about, now that a turn has begun."""
    spans = world.config.needs.remembered
    world.history = [
        past for past in world.history if past.turn + spans[past.event.kind.after] >= world.turn
    ]


def _notify_hook(world: World, hook: Hook, event: Event) -> None:
    reaction = cast(Reaction, hook.ability)
    frame = reaction.match(world, hook.frame, event)
    if frame is None or hook.used_up(world) or world.is_out(frame.controller):
        return
    if _may_work(world, frame):
        fire(world, hook, frame)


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


def fire(world: World, hook: Hook, frame: Frame) -> None:
    reaction = cast(Reaction, hook.ability)
    hook.use(world)
    if reaction.once:
        remove_hook(world, hook)
    if not world.has_room():
        return
    if reaction.timing != WHEN:
        world.schedule(frame)
    elif world.hooks[TRIGGERING.before]:
        _trigger_as_amended(world, frame)
    else:
        world.waiting.append(frame)


def _trigger_as_amended(world: World, frame: Frame) -> None:
    cause = frame.event
    assert cause is not None
    event = Event(TRIGGERING, frame.controller, frame.source, frame.source, 1)
    event.target, event.word = cause.subject, cause.kind.key
    source = world.last_known(frame.source)
    # That a hidden card was set off is a secret until it shows itself.
    is_open = source is None or (source.known == EVERYONE and not source.flags & FACE_DOWN)
    if not is_open and forbidder(world, event) is not None:
        return
    for _ in range(amended_amount(world, event)):
        if not world.has_room():
            return
        world.waiting.append(frame)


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
