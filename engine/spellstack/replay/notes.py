"""The notes of a replay, each with its place in the game."""

import os
from bisect import bisect_right
from pathlib import Path

from spellstack.replay.file import Replay, loads, read
from spellstack_wire.notes import Note
from spellstack_wire.views import Data


class NotedChoice(Data, frozen=True):
    choice: int  # Its place among the replay's choices, from 1.
    seat: int
    turn: int
    note: Note


def read_notes(replay: str | os.PathLike[str] | bytes) -> list[NotedChoice]:
    """The notes in a replay, given as its file's path or its bytes. Raises FormatError."""
    return notes_of(loads(replay, "this data") if isinstance(replay, bytes) else read(Path(replay)))


def notes_of(replay: Replay) -> list[NotedChoice]:
    found = []
    for at, choice in enumerate(replay.choices):
        if choice.note:
            before = bisect_right(replay.events, at, key=lambda entry: entry.after)
            turn = replay.events[before - 1].event.turn if before else 0
            found.append(NotedChoice(at + 1, choice.seat, turn, choice.note))
    return found
