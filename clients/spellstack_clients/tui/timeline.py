"""A game as a sequence of frames, for the replay and watch screens to step through."""

from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from spellstack_clients.sdk import Event, GameInfo, View

EVERYTHING = -1  # As a point of view, beside a seat, or None for a spectator's.


class Timeline(Protocol):
    """All that it returns is sanitized."""

    game: GameInfo
    names: tuple[str, ...]
    turns: list[int]  # Each frame's.
    viewpoints: Sequence[int | None]

    def view(self, frame: int, viewpoint: int | None) -> View: ...

    def events_until(self, frame: int, viewpoint: int | None) -> Sequence[Event]:
        """Every event up to that frame, with the bots' notes in brief."""

    def notes(self, frame: int, viewpoint: int | None) -> Sequence[Event]:
        """The lines of the notes, in full, on the choices that led to that frame."""
        return ()

    def warning(self, frame: int) -> str:
        """What a person should know of that frame, if anything."""
        return ""


class LiveTimeline(Timeline):
    """A spectator's, which grows as the game goes on."""

    viewpoints: Sequence[int | None] = (None,)

    def __init__(self) -> None:
        self.game = GameInfo("", 0, {}, (), {})  # Until the server has said.
        self.names: tuple[str, ...] = ()
        self.turns: list[int] = []
        self._events: list[Event] = []
        self._frames: list[tuple[View, int]] = []

    def add(self, view: View, events: Sequence[Event], is_frame: bool) -> None:
        self._events += events
        if is_frame:
            if self._frames:  # Most piles are as they were, and need be kept only once.
                view = _sharing(view, self._frames[-1][0])
            self._frames.append((view, len(self._events)))
            self.turns.append(view.turn)

    def view(self, frame: int, viewpoint: int | None) -> View:
        return self._frames[frame][0]

    def events_until(self, frame: int, viewpoint: int | None) -> Sequence[Event]:
        return self._events[: self._frames[frame][1]]


def _sharing(view: View, last: View) -> View:
    pairs = zip(view.zones, last.zones, strict=False)
    zones = tuple(old if old == new else new for new, old in pairs)
    return replace(view, zones=zones) if len(zones) == len(view.zones) else view
