"""Decides when a table's seats and spectators get an update, and what is in it.

Nothing here may reveal whether a player had a choice (K24). So a seat gets an update only at its
own questions and at the end, and a spectator only straight after a public event. A live seat,
which is a person's, gets one at all of those times.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from msgspec.structs import replace
from mypy_extensions import i64

from spellstack.ai.greedy import quick_scores
from spellstack.replay.file import Entry
from spellstack.replay.recorder import Recording
from spellstack.server.listener import Listener
from spellstack.server.updates import NO_OPTIONS, Update
from spellstack.state import view_for_server, world_of
from spellstack_wire.views import Option, View

RECAP_EVENTS = 1_000  # The events that a live seat is sent as it joins, for its log.
LONG_TURN = 500  # Events. Nobody can follow more one by one, and each view takes time to make.
EVENTS_PER_LATE_VIEW = 100


@final
class Seat:
    def __init__(self) -> None:
        self.key: bytes | None = None  # The hash of its token, once it has one.
        self.name: str | None = None  # Once its player has joined.
        self.listener: Listener | None = None
        self.wants_scores = False
        self.timed = True
        # For a bot that the server's owner runs, and that may have several questions waiting:
        self.is_trusted = False  # It is charged for an answer what it says that it took.
        self.thinking: Callable[[], float] | None = None  # Its seconds so far on this question.
        self.printed: Callable[[], str] | None = None  # Takes what it printed over this question.
        self.note_bytes: i64 = 0
        self.conceded = False
        self.answers: i64 = 0
        # The number of its open or next question. It follows from the choices alone, so it
        # survives a restart, and from none that an opponent makes unseen.
        self.question: i64 = 1
        self.seconds_spent = 0.0
        self.events_acked: i64 = 0  # Only an answer shows that the events before it arrived.
        self.events_sent: i64 = 0  # To its present listener.

    def record_answer(self, seconds: float, events: i64) -> None:
        self.answers += 1
        self.question += 1
        self.seconds_spent += seconds
        self.events_acked = self.events_sent = events


@final
class Broadcaster:
    """A table's seats and spectators, and how much of its game each has been sent."""

    def __init__(self, recording: Recording) -> None:
        self.seats = [Seat() for _ in range(recording.game.players)]
        self.spectators: list[Listener] = []
        self.events: i64 = 0  # As of the last `broadcast`, so before the choice being made.
        self._recording = recording
        self._live_seats: dict[int, Listener] = {}
        self._shown: i64 = 0  # The events up to the last public view.
        self._is_view_due = False  # A view that was due has not been shown.
        self._turn = 0
        self._events_before_turn: i64 = 0

    @property
    def has_watchers(self) -> bool:
        """Whether anybody gets updates between questions."""
        return bool(self.spectators or self._live_seats)

    @property
    def is_seated(self) -> bool:
        """Until then nobody sees the deal, or they could leave a bad one and open a new table."""
        return all(seat.name or seat.conceded for seat in self.seats)

    def is_live(self, seat: int) -> bool:
        return seat in self._live_seats

    def attach_seat(self, number: int, listener: Listener, live: bool) -> None:
        seat = self.seats[number]
        if seat.listener is not None:
            seat.listener.drop("the seat was joined again from elsewhere, with its token")
        seat.listener, seat.events_sent = listener, seat.events_acked
        self._live_seats.pop(number, None)
        if live:
            self._live_seats[number] = listener
            seat.events_sent = min(seat.events_sent, max(self.events - RECAP_EVENTS, 0))

    def add_spectator(self, spectator: Listener, with_view: bool) -> None:
        if not self.spectators:  # The pass at which its events began would show who had a choice.
            log = self._recording.log
            while self._shown and not _is_worth_a_view(log.between(self._shown - 1, self._shown)):
                self._shown -= 1
        self.spectators.append(spectator)
        if not self.is_seated:
            spectator.send(self._roster())
        elif with_view:
            spectator.send(self._public_update(self._shown))

    def remove(self, listener: Listener) -> None:
        """A player keeps their seat, and its clock runs on."""
        if listener in self.spectators:
            self.spectators.remove(listener)
        for seat in self.seats:
            if seat.listener is listener:
                seat.listener = None
        self._live_seats = {n: each for n, each in self._live_seats.items() if each is not listener}

    def broadcast(self) -> None:
        """Takes note of the new events. Watchers get a view after anything but passes, though in
        a long turn only now and then."""
        log, before = self._recording.log, self.events
        self.events = log.length
        if (turn := self._recording.state.turn) != self._turn:
            self._turn, self._events_before_turn = turn, before
        if not self.has_watchers and self._shown:
            self._shown = self.events
        elif not self._recording.outcome and _is_worth_a_view(log.since(before)):
            self._is_view_due = True
            is_long = self.events - self._events_before_turn > LONG_TURN
            if not is_long or self.events - self._shown >= EVENTS_PER_LATE_VIEW:
                self.flush()
        needed = self.events
        for seat in self.seats:
            needed = min(needed, seat.events_sent)
        log.pack_before(needed)

    def flush(self) -> None:
        if self._is_view_due and (self._shown or self.is_seated):
            self._is_view_due = False
            self._send_to_spectators()
            for seat in self._live_seats:
                self.send(seat)

    def send_roster(self) -> None:
        update = self._roster()
        for listener in [*self.spectators, *self._live_seats.values()]:
            listener.send(update)

    def send_result(self) -> None:
        for seat in range(len(self.seats)):
            self.send(seat)
        self._send_to_spectators()

    def send(
        self, number: int, options: tuple[Option, ...] = NO_OPTIONS, seconds: float = 0.0
    ) -> None:
        """With options, the update is a question."""
        seat, log = self.seats[number], self._recording.log
        if seat.listener is None or seat.listener.defer_if_full():
            return
        update = Update(log, number, seat.events_sent, log.length)
        self._add_view(update, number, len(options) > 0)
        update.number, update.options, update.seconds = seat.question, options, seconds
        if options and seat.wants_scores:
            update.scores = quick_scores(world_of(self._recording.state), seat.question)
        if number in self._live_seats:
            update.names = self._names()
        seat.events_sent = log.length
        seat.listener.send(update)

    def last_view(self, seat: int | None) -> View:
        """Once the game is over."""
        state, outcome = self._recording.state, self._recording.outcome
        try:
            return replace(state.view(seat), prompt=None, draft=None, outcome=outcome)
        except Exception:  # A fault can leave a position that cannot even be looked at.
            return View(state.game.name, seat, 0, "", 0, None, (), (), (), outcome=outcome)

    def _add_view(self, update: Update, seat: int | None, is_question: bool) -> None:
        state, outcome = self._recording.state, self._recording.outcome
        try:
            update.view = view_for_server(state, seat, update.zones)
        except Exception:
            if outcome is None:
                raise
            update.zones.clear()
            update.view = self.last_view(seat)
        if not is_question:
            update.view = replace(update.view, prompt=None, draft=None, outcome=outcome)
            update.is_last = outcome is not None

    def _send_to_spectators(self) -> None:
        if self.spectators:
            update = self._public_update(self.events)
            for spectator in self.spectators.copy():
                spectator.send(update)
        self._shown = self.events

    def _public_update(self, stop: i64) -> Update:
        update = Update(self._recording.log, None, self._shown, stop)
        self._add_view(update, None, False)
        update.names = self._names()
        return update

    def _roster(self) -> Update:
        update = Update(self._recording.log, None, 0, 0)
        update.names = self._names()
        return update

    def _names(self) -> tuple[str, ...]:
        return tuple(seat.name or "" for seat in self.seats)


def _is_worth_a_view(entries: list[Entry]) -> bool:
    return any(entry.event.kind != "pass" for entry in entries)
