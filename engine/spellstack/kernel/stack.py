"""The stack. An item is an object holding its program's frame, stopped just after the draft."""

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel import needs
from spellstack.kernel.alterations import alter, base_of, face_up_card, settle_form
from spellstack.kernel.choices import Commit
from spellstack.kernel.chosen import chosen_text, chosen_values
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.hooks import hook_up, unhook
from spellstack.kernel.objects import ABILITY, COPY, FACE_DOWN, FUSED, TOKEN, Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import EMPTY, NO_VALUES, Frame, Op
from spellstack.kernel.refs import NOBODY, PLAY, STACK, pile_of, seat_name
from spellstack.kernel.restrictions import BY_EFFECT
from spellstack.kernel.sentences import Blanks
from spellstack.kernel.world import World
from spellstack.kernel.zones import (
    WAS_PLAYED,
    create,
    enter_play,
    is_real_card,
    move,
    move_face_down,
    owners_pile,
    remove_object,
)

_BLANKS: Final = Blanks("whose", "seat", "subject", "source", "answered", "targets", "at")


@mypyc_attr(allow_interpreted_subclasses=True)
class PushEvent(EventKind):
    """Its subject went on the stack. `reply` tells it when it lands on another player's item."""

    def __init__(self, name: str, sentence: str, reply: str = "") -> None:
        super().__init__(name, sentence, 1)
        self.reply = reply

    def targets(self, world: World, event: Event) -> list[i64]:
        frame = _pushed_frame(world, event)
        return EMPTY if frame is None else frame.targets()

    def chosen(self, world: World, event: Event) -> dict[str, int]:
        frame = _pushed_frame(world, event)
        return NO_VALUES if frame is None else chosen_values(frame)

    def narrate(self, observer: Observer, event: Event) -> str:
        stack = observer.world.stack
        seat = event.seat
        targets = self.targets(observer.world, event)
        sentence = self.sentence
        answered = NOBODY
        if self.reply and len(stack) > 1 and stack[-2].controller != seat:
            sentence = self.reply
            answered = stack[-2].ref
        aim = listed([observer.exact_name(ref) for ref in targets])
        frame = _pushed_frame(observer.world, event)
        words = "" if frame is None else chosen_text(frame)
        how = f" ({words})" if words else ""
        source = observer.seen(event.source)
        if self is TRIGGERED and event.source == NOBODY:
            sentence = "A rule of this game triggers{at}."
        values: list[object] = [
            "" if source is not None and source.card.neutral else f"{seat_name(seat)}'s ",
            seat_name(seat),
            observer.name(event.subject),
            observer.exact_name(event.source, seat),
            observer.name(answered),
            aim,
            f"{how} at {aim}" if targets and targets != [answered] else how,
        ]
        return _BLANKS.fill(sentence, values)


def _pushed_frame(world: World, event: Event) -> Frame | None:
    item = world.last_known(event.subject)
    return None if item is None else item.frame


PLAYED: Final = PushEvent(
    "play", "{seat} plays {subject}{at}.", "{seat} answers {answered} with {subject}{at}."
)
PLAYED.subject_reacts = True
ACTIVATED: Final = PushEvent(
    "activate", "{seat} uses {source}{at}.", "{seat} answers {answered} with {source}{at}."
)
TRIGGERED: Final = PushEvent("trigger", "{whose}{source} triggers{at}.")
COPIED: Final = PushEvent("copy", "{seat} puts a {subject} on the stack{at}.")
RESOLVED: Final = EventKind("resolve", "{subject} resolves.", -1)
FIZZLED: Final = EventKind("fizzle", "{subject} fizzles: it has no legal target left.", -1)
LAPSED: Final = EventKind("fizzle", "{subject} does nothing: its condition no longer holds.", -1)
LAPSED.key = "lapse"
COUNTERED: Final = EventKind("counter", "{subject} is countered.", -1)
COUNTERED.subject_reacts = True
WITHDRAWN: Final = EventKind("withdraw", "{subject} leaves the stack.", -1)


def push_card(world: World, card: Obj, frame: Frame) -> Obj:
    item = _push_face(world, card, frame) if world.config.permits else move(world, card, STACK)
    frame.source = item.ref
    return _fill_item(world, item, frame)


def _push_face(world: World, card: Obj, frame: Frame) -> Obj:
    """The frame is that of the face which is played (K28)."""
    face = world.config.cards[frame.program.card]
    frame.terms = None
    if face.id == face_up_card(card).cover:
        return move_face_down(world, card, STACK, face, frame.controller)
    item = move(world, card, STACK)
    item.flags |= card.flags & COPY
    if face.id in base_of(item.card).faces:
        alter(item).face = face
        settle_form(world.config, item)
    return item


def played_event(
    world: World, kind: EventKind, frame: Frame, origin: i64, terms: Frame | None
) -> Event:
    """For a card that is now on the stack, given the ref and the `terms` that its draft had.

    Its `word` is the card's old zone.
    """
    event = Event(kind, frame.controller, frame.item)
    if world.config.revision > 1:
        event.word = world.config.pile_zones[pile_of(origin)].name
    is_offered = terms is not None and terms.program.is_offer
    if is_offered and world.config.needs.features & needs.PLAY_CAUSES:
        event.details = BY_EFFECT
    return event


def push_ability(world: World, frame: Frame) -> Obj:
    """The item outlives its source, and its controller is fixed (K4)."""
    source = world.last_known(frame.source)
    card = world.config.cards[frame.program.card] if source is None else base_of(source.card)
    item = create(world, card, frame.controller, STACK)
    item.flags = ABILITY
    return _fill_item(world, item, frame)


def push_copy(world: World, original: Obj, controller: i64) -> i64:
    """The copy has the original's choices, and was not played (K5). Returns it, or NOBODY."""
    assert original.frame is not None
    if original.flags & FUSED or not world.has_room():
        return NOBODY
    frame = original.frame.copy()
    frame.controller = controller
    item = create(world, base_of(original.card), controller, STACK)
    item.flags = original.flags & ABILITY | COPY
    if not item.flags & ABILITY:
        frame.source = item.ref
    _fill_item(world, item, frame)
    emit(world, Event(COPIED, controller, item.ref, original.ref))
    return item.ref


def _fill_item(world: World, item: Obj, frame: Frame) -> Obj:
    frame.item = item.ref
    item.frame = frame
    item.controller = frame.controller
    if not item.flags & ABILITY:
        hook_up(world, item, item.card.stack_abilities)
    return item


@mypyc_attr(allow_interpreted_subclasses=True)
class PushCard(Commit):
    def __init__(self, kind: EventKind = PLAYED) -> None:
        super().__init__()
        self.kind = kind

    def perform(self, world: World, frame: Frame) -> None:
        origin, terms = frame.source, frame.terms
        push_card(world, world.get(origin), frame)
        emit(world, played_event(world, self.kind, frame, origin, terms))


@final
class PushAbility(Commit):
    def __init__(self, kind: EventKind) -> None:
        super().__init__()
        self.kind = kind

    def perform(self, world: World, frame: Frame) -> None:
        if world.has_room():
            item = push_ability(world, frame)
            event = Event(self.kind, frame.controller, item.ref, frame.source)
            for slot in frame.program.targets:
                if frame.slots[slot]:
                    event.target = frame.slots[slot][0]
                    break
            emit(world, event)


def resolve_top(world: World) -> None:
    item = world.stack[-1]
    assert item.frame is not None
    if item.card.stack_abilities:
        unhook(world, item.ref)  # They work only while it waits.
    world.frames.append(item.frame.copy())


def announce_resolution(world: World, frame: Frame) -> None:
    world.resolved.append(world.get(frame.item))
    emit(world, Event(RESOLVED, frame.controller, frame.item, frame.source))


def discard_item(world: World, item: Obj) -> i64:
    """A card is discarded (K4), and its new ref is returned. Anything else ceases to exist (K5)."""
    if not is_real_card(item):
        remove_object(world, item)
        return NOBODY
    rules = world.rules
    return move(world, item, rules.exit_pile(world, item, owners_pile(item, rules.discard))).ref


def remove_item(
    world: World, item: Obj, why: EventKind, source: i64, zone: Zone | None = None
) -> Event:
    """Takes an item off the stack unresolved. A card goes to `zone`, or else is discarded."""
    event = Event(why, item.controller, item.ref, source)
    if zone is None or not is_real_card(item):
        discarded = discard_item(world, item)
    else:
        discarded = move(
            world, item, world.rules.exit_pile(world, item, owners_pile(item, zone))
        ).ref
    if why is COUNTERED and world.config.revision > 1:
        event.target = discarded
    emit(world, event)
    return event


def is_resolving(world: World, item: Obj) -> bool:
    frames = world.frames
    return len(frames) > 0 and frames[0].item == item.ref


def withdraw_items(world: World, seat: i64) -> None:
    """Clears the stack of the items of a seat that has left the game (K19)."""
    for item in reversed(world.stack.copy()):
        if item.controller == seat:
            resolving = is_resolving(world, item)
            discard_item(world, item)
            if not resolving:
                record(world, Event(WITHDRAWN, seat, item.ref))


def _follow_resolved(world: World, item: i64, card: i64) -> None:
    """The triggers that an item's resolving set off follow its card to where it has gone (K7)."""
    if not world.waiting or card == NOBODY or world.config.revision == 1:
        return
    for at in range(len(world.waiting)):
        event = world.waiting[at].event
        if event is not None and event.kind is RESOLVED and event.subject == item:
            trigger = world.waiting[at].copy()
            trigger.moves = [*trigger.moves, item, card]
            world.waiting[at] = trigger


@final
class DiscardItem(Op):
    """The last op of a spell or an ability."""

    def __init__(self) -> None:
        super().__init__("finish")

    def run(self, world: World, frame: Frame) -> None:
        world.drop_frame()
        item = world.find(frame.item)
        if item is not None:
            _follow_resolved(world, item.ref, discard_item(world, item))


@final
class EnterPlay(Op):
    """The last op of a card that stays in play. It keeps the choices that it was played with."""

    def __init__(self) -> None:
        super().__init__("finish")

    def run(self, world: World, frame: Frame) -> None:
        world.drop_frame()
        item = world.find(frame.item)
        if item is None:
            return
        details = EMPTY
        if is_real_card(item):
            obj = move(world, item, PLAY)
            details = WAS_PLAYED if world.config.tracks_moves else EMPTY
        else:
            remove_object(world, item)
            obj = create(world, base_of(item.card), item.owner, PLAY)
            obj.flags = TOKEN
        obj.controller = frame.controller
        _follow_resolved(world, item.ref, obj.ref)
        if frame.slots or obj.flags & FACE_DOWN:
            obj.frame = frame
        enter_play(world, obj, details)
