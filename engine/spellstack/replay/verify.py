"""Plays a replay again, and names the first thing that comes out differently."""

from collections.abc import Sequence
from itertools import zip_longest

import msgspec
from msgspec.structs import replace

import spellstack
from spellstack.replay.file import Answer, Cancel, Choice, Entry, Replay
from spellstack.replay.recorder import ABANDONED, Recording
from spellstack_wire.views import Data, Event


class Difference(Data, frozen=True):
    where: str  # Such as "event 41 (turn 3)". Choices and events count from 1.
    recorded: str
    now: str


def first_difference(replay: Replay) -> Difference | None:
    """None if today's engine gives the same events, outcome and final position, in any words."""
    try:
        recording = Recording(spellstack.restore(replay.setup), int(replay.seed))
    except spellstack.SpellstackError as error:
        return Difference("the set-up", "a game that could be played", str(error))
    for number, choice in enumerate(replay.choices, 1):
        try:
            recording.repeat(choice)
        except Exception as error:
            is_refused = isinstance(error, spellstack.IllegalOption)
            obstacle = str(error) if is_refused else f"the engine fails: {error!r}"
            # A choice that no longer fits most often follows from an event that differed.
            before = [entry for entry in replay.events if entry.after < number]
            where = f"choice {number} (turn {recording.state.turn})"
            stuck = Difference(where, _describe(choice), obstacle)
            return _compare_events(before, recording.events) or stuck
    return _compare_events(replay.events, recording.events) or _compare_ends(replay, recording)


def _describe(choice: Choice) -> str:
    words = [f"p{choice.seat + 1}"]
    if isinstance(choice, Answer):
        things = (choice.source, *choice.targets)
        words += [choice.verb, *(thing.name for thing in things if thing), choice.value or ""]
    else:
        words.append("cancel" if isinstance(choice, Cancel) else "concede")
    return " ".join(words).rstrip()


def _compare_events(recorded: Sequence[Entry], now: Sequence[Entry]) -> Difference | None:
    for number, (old, new) in enumerate(zip_longest(recorded, now), 1):
        if old == new or (old and new and old.without_wording() == new.without_wording()):
            continue
        where = f"event {number} (turn {(old or new).event.turn})"
        if old is None or new is None or old.event.text != new.event.text:
            texts = (each.event.text if each else "nothing more happens" for each in (old, new))
            return Difference(where, *texts)
        where = f'{where}, "{old.event.text}"'
        then, today = old.without_wording(), new.without_wording()
        if then.event != today.event:
            return _compare_fields(where, then.event, today.event)
        return _compare_fields(where, then, today)
    return None


def _compare_fields(where: str, old: Event | Entry, new: Event | Entry) -> Difference:
    name = next(name for name in old.__struct_fields__ if getattr(old, name) != getattr(new, name))
    return Difference(where, *(f"{name} {_json(getattr(each, name))}" for each in (old, new)))


def _compare_ends(replay: Replay, recording: Recording) -> Difference | None:
    if recording.outcome is None and replay.outcome == ABANDONED:
        return None
    if recording.outcome is None:
        return Difference("the end", _json(replay.outcome), "the game goes on")
    again = recording.replay(replay.players)
    again = replace(again, outcome=replace(again.outcome, detail=replay.outcome.detail))
    for name in ("outcome", "turns", "digest"):
        recorded, now = getattr(replay, name), getattr(again, name)
        if recorded != now:
            return Difference(f"the {name}", _json(recorded), _json(now))
    return None


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
