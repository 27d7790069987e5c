"""What has been chosen in a frame, as drafts, stack items and events all tell it (K24, K26)."""

from typing import cast

from mypy_extensions import i64

from spellstack.kernel.choices import Choice
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import (
    EMPTY,
    NO_VALUES,
    READS_EVENT_AMOUNT,
    READS_EVENT_THINGS,
    THINGS,
    Frame,
    Op,
    Program,
)
from spellstack.kernel.refs import EVERYONE, NOBODY, is_seat, pile_of
from spellstack.kernel.world import World


def _choices_of(program: Program) -> list[Op]:
    choices = program.choices
    if choices is None:
        choices = program.choices = [op for op in program.ops if isinstance(op, Choice)]
    return choices


def chosen_values(frame: Frame) -> dict[str, int]:
    """Such as its mode and X. Do not write to the result."""
    values = NO_VALUES
    for op in _choices_of(frame.program):
        shown = cast(Choice, op).shown(frame)
        if shown:
            values = {**values, **shown}
    terms = frame.terms
    if terms is not None:
        values = {**chosen_values(terms), **values}
    return values if frame.event is None else _with_trigger_values(frame, values)


def _with_trigger_values(frame: Frame, values: dict[str, int]) -> dict[str, int]:
    """Adds the numbers that a trigger takes from its event, and from what set it up."""
    program, event = frame.program, frame.event
    if event is not None and program.reads & READS_EVENT_AMOUNT:
        values = {**values, "amount": event.amount}
    for slot in program.reads_locals:
        if frame.slots[slot] and program.locals.kinds[slot] != THINGS:
            name = program.locals.names[slot].rpartition(":")[2]
            values = {name if name == "x" else f"named.{name}": frame.number(slot), **values}
    return values


def chosen_text(frame: Frame) -> str:
    """The choices among `chosen_values`, in words."""
    terms = frame.terms
    text = "" if terms is None else chosen_text(terms)
    for op in _choices_of(frame.program):
        words = cast(Choice, op).announced(frame)
        if words:
            text = f"{words}; {text}" if text else words
    return text


def named_cards(world: World, frame: Frame) -> list[Card]:
    ranks = [cast(Choice, op).named(frame) for op in _choices_of(frame.program)]
    return [world.config.sorted_cards[rank] for rank in ranks if rank != NOBODY]


def chosen_things(observer: Observer, frame: Frame, is_own: bool) -> list[i64]:
    """What was picked without being a target. Only the seat that is choosing sees hidden picks."""
    terms = frame.terms
    refs = EMPTY if terms is None else chosen_things(observer, terms, is_own)
    for op in _choices_of(frame.program):
        picks = _picks(observer, frame, cast(Choice, op).picks, is_own)
        if picks:
            refs = refs + picks
    return refs


def _picks(observer: Observer, frame: Frame, slot: i64, is_own: bool) -> list[i64]:
    if slot == NOBODY or not frame.slots[slot]:
        return EMPTY
    is_known = is_own and (frame.hidden_from(slot) >> observer.seat) & 1 == 0
    return [ref for ref in frame.slots[slot] if _is_shown(observer, ref, is_known)]


def _is_shown(observer: Observer, ref: i64, is_known: bool) -> bool:
    if is_seat(ref):
        return True
    world = observer.world
    if world.config.pile_observers[pile_of(ref)] == EVERYONE:
        return world.last_known(ref) is not None
    obj = world.find(ref)
    return is_known and obj is not None and observer.knows(obj)


def has_chosen(observer: Observer, frame: Frame) -> bool:
    """Whether anything has been chosen since the frame's draft, if it had one."""
    for op in _choices_of(frame.program)[max(frame.program.commit, 0) :]:
        choice = cast(Choice, op)
        if choice.shown(frame) or _picks(observer, frame, choice.picks, True):
            return True
    return False


def trigger_things(observer: Observer, frame: Frame) -> list[i64]:
    """The things in the open that a trigger takes from its event, and from what set it up."""
    program, event = frame.program, frame.event
    if event is None or not (program.reads & READS_EVENT_THINGS or program.reads_locals):
        return EMPTY
    refs: list[i64] = []
    if program.reads & READS_EVENT_THINGS:
        refs = [event.subject, event.source, event.target, event.seat]
    for slot in program.reads_locals:
        if program.locals.kinds[slot] == THINGS and slot not in program.targets:
            refs += frame.slots[slot]
    return [ref for ref in dict.fromkeys(refs) if ref != NOBODY and _is_shown(observer, ref, False)]
