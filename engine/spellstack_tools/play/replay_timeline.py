"""A replay as frames for the terminal client. Its boards come from playing it again."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain

from msgspec.structs import replace

import spellstack
from spellstack.replay.file import Entry, Replay
from spellstack.replay.recorder import Recording
from spellstack_clients.text.narration import NOISE, NOTE
from spellstack_clients.text.notes import BRIEF_OPTIONS
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.timeline import EVERYTHING
from spellstack_tools.output.notes import seen_by, with_notes
from spellstack_wire.views import CardView, Event, GameInfo, View

ONLY_THE_LOG = "(Today's rules differ from here on, so the board stands still.)"


class ReplayTimeline:
    """The events are always those that were recorded. Raises SpellstackError if the game cannot
    even be set up as it was."""

    def __init__(self, replay: Replay) -> None:
        game = spellstack.restore(replay.setup)
        self.game = sanitize(game_info(game))
        self.names = sanitize(replay.players)
        self.viewpoints: Sequence[int | None] = (EVERYTHING, *range(game.players), None)
        self._replay = replay
        self._has_notes = any(choice.note for choice in replay.choices)
        self._events = cache(self._events_from)
        recording = Recording(game, int(replay.seed))
        self._ends = [recording.log.length]  # For each frame, the events so far.
        self._states = [recording.state.clone()]  # For each frame that came out as recorded.
        with suppress(Exception):  # The engine may fail where it did before.
            self._play_again(recording)
        entries, shown = replay.events, self._ends[-1]
        self._ends += [
            n + 1 for n in range(shown, len(entries)) if entries[n].event.kind not in NOISE
        ]
        self._is_cut_short = len(self._ends) > len(self._states)
        self._ends.append(len(entries))  # A last one, for the outcome.
        self.turns = [
            entries[min(end, len(entries)) - 1].event.turn if entries else 0 for end in self._ends
        ]

    def _play_again(self, recording: Recording) -> None:
        checked = 0
        for _ in _single_steps(recording, self._replay):
            fresh = recording.log.since(checked)
            recorded = self._replay.events[checked : checked + len(fresh)]
            if [*map(_facts, fresh)] != [*map(_facts, recorded)]:
                return
            checked += len(fresh)
            if any(entry.event.kind not in NOISE for entry in fresh) and checked > self._ends[-1]:
                self._ends.append(checked)
                self._states.append(recording.state.clone())

    def view(self, frame: int, viewpoint: int | None) -> View:
        state = self._states[min(frame, len(self._states) - 1)]
        if viewpoint == EVERYTHING:
            view = _all_that_is_known([state.view(seat) for seat in range(self.game.players)])
        else:
            view = state.view(viewpoint)
        outcome = self._replay.outcome if frame == len(self._ends) - 1 else None
        turn = self.turns[frame]
        return sanitize(replace(view, turn=turn, prompt=None, draft=None, outcome=outcome))

    def events_until(self, frame: int, viewpoint: int | None) -> Sequence[Event]:
        events, ends = self._events(viewpoint, BRIEF_OPTIONS)
        return events[: ends[frame]]

    def notes(self, frame: int, viewpoint: int | None) -> Sequence[Event]:
        if not self._has_notes:
            return ()
        events, ends = self._events(viewpoint, sys.maxsize)
        fresh = events[ends[frame - 1] if frame else 0 : ends[frame]]
        return [event for event in fresh if event.kind == NOTE]

    def _events_from(self, viewpoint: int | None, options: int) -> tuple[list[Event], list[int]]:
        """The events with the notes among them, and how many of those each frame has."""
        entries = with_notes(self._replay.events, self._replay.choices, most_options=options)
        everything = (entry.event for entry in entries)
        events = [
            *map(sanitize, everything if viewpoint == EVERYTHING else seen_by(entries, viewpoint))
        ]
        ends = [0, *(at + 1 for at, event in enumerate(events) if event.kind != NOTE)]
        return events, [*(ends[min(end, len(ends) - 1)] for end in self._ends[:-1]), len(events)]

    def warning(self, frame: int) -> str:
        return ONLY_THE_LOG if self._is_cut_short and frame >= len(self._states) else ""


def game_info(game: spellstack.Game) -> GameInfo:
    """What a server would tell a client of that game."""
    decks, options = game.setup.decks, game.setup.options
    return GameInfo(
        game.name, game.players, game.cards, decks, options, game.steps, game.keywords, game.board
    )


def _facts(entry: Entry) -> tuple[Entry, list[str]]:
    """A board must agree with the numbers in its sentence too, such as the health left."""
    return entry.without_wording(), sorted(re.findall(r"\d+", entry.event.text))


def _single_steps(recording: Recording, replay: Replay) -> Iterator[None]:
    yield
    for choice in replay.choices:
        recording.repeat(choice, budget=0)
        yield
        while recording.state.busy:
            recording.resume(1)
            yield


def _all_that_is_known(views: list[View]) -> View:
    """The first seat's view, with every card that any seat knows."""
    zones = []
    for same in zip(*(view.zones for view in views), strict=True):
        fullest = sorted(same, key=lambda zone: -len(zone.cards))
        zones.append(replace(same[0], cards=_merged(zone.cards for zone in fullest)))
    return replace(views[0], zones=tuple(zones), stack=_merged(view.stack for view in views))


def _merged(piles: Iterable[Sequence[CardView]]) -> tuple[CardView, ...]:
    """Each card as a seat sees it that knows its face, if it is face down."""
    cards: dict[int, CardView] = {}
    for card in chain(*piles):
        if card.id not in cards or card.printed:
            cards[card.id] = card
    return tuple(cards.values())
