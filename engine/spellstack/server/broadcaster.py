"""Decides when a table's seats and spectators get an update, and what is in it.

Nothing here may reveal whether a player had a choice (K24). So a seat gets an update only at its
own questions and at the end, and a spectator only straight after a public event. A live seat,
which is a person's, gets one at all of those times.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from spellstack.replay.event_log import EVENTS_PER_PACK
from spellstack.replay.file import Entry
from spellstack.replay.recorder import Recording
from spellstack.server.updates import Listener, Update, visible_events
from spellstack_wire.views import Option, View

RECAP_EVENTS = 1_000  # The events that a live seat is sent as it joins, for its log.
LONG_TURN = 500  # Events. Nobody can follow more one by one, and each view takes time to make.
EVENTS_PER_LATE_VIEW = 100


@dataclass(slots=True)
class Seat:
    key: bytes | None = None  # The hash of its token, once it has one.
    name: str | None = None  # Once its player has joined.
    listener: Listener | None = None
    timed: bool = True
    conceded: bool = False
    answers: int = 0
    # The number of its open or next question. It follows from the choices alone, so it survives a
    # restart, and from none that an opponent makes unseen.
    question: int = 1
    seconds_spent: float = 0.0
    events_acked: int = 0  # Only an answer shows that the events before it arrived.
    events_sent: int = 0  # To its present listener.

    def record_answer(self, seconds: float, events: int) -> None:
        self.answers += 1
        self.question += 1
        self.seconds_spent += seconds
        self.events_acked = self.events_sent = events


class Broadcaster:
    """A table's seats and spectators, and how much of its game each has been sent."""

    def __init__(self, recording: Recording) -> None:
        self.seats = [Seat() for _ in range(recording.game.players)]
        self.spectators: list[Listener] = []
        self.events = 0  # As of the last `new_entries`, so before the choice that is being made.
        self._recording = recording
        self._live_seats: dict[int, Listener] = {}
        self._shown = 0  # The events up to the last public view.
        self._is_view_due = False  # A view that was due has not been shown.
        self._turn = self._events_before_turn = 0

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
        self.spectators.append(spectator)
        if not self.is_seated:
            spectator.send(Update([], 0, names=self._names()))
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

    def new_entries(self) -> list[Entry]:
        entries = self._recording.log.since(self.events)
        self.events += len(entries)
        if entries and (turn := entries[-1].event.turn) != self._turn:
            self._turn = turn
            self._events_before_turn = self.events - sum(e.event.turn == turn for e in entries)
        return entries

    def broadcast(self, entries: list[Entry]) -> None:
        """Sends a view after anything but passes, though in a long turn only now and then."""
        recording = self._recording
        if not recording.outcome and _is_worth_a_view(entries):
            self._is_view_due = True
            is_long = self.events - self._events_before_turn > LONG_TURN
            if not is_long or self.events - self._shown >= EVENTS_PER_LATE_VIEW:
                self.flush()
        if len(recording.log.recent) > EVENTS_PER_PACK:
            recording.log.pack_before(min([seat.events_sent for seat in self.seats]))

    def flush(self) -> None:
        if self._is_view_due and (self._shown or self.is_seated):
            self._is_view_due = False
            self._send_to_spectators()
            for seat in self._live_seats:
                self.send(seat)

    def send_roster(self) -> None:
        update = Update([], 0, names=self._names())
        for listener in [*self.spectators, *self._live_seats.values()]:
            listener.send(update)

    def send_result(self) -> None:
        for seat in range(len(self.seats)):
            self.send(seat)
        self._send_to_spectators()

    def send(self, number: int, options: Sequence[Option] = (), seconds: float = 0.0) -> None:
        """With options, the update is a question."""
        seat, log = self.seats[number], self._recording.log
        if seat.listener is None or seat.listener.defer_if_full():
            return
        view = self.view(number)
        if view.prompt and not options:
            view = replace(view, prompt=None)
        before, seat.events_sent = seat.events_sent, len(log)
        names = self._names() if number in self._live_seats else ()
        events = visible_events(log.between, before, seat.events_sent, number)
        seat.listener.send(Update(*events, view, seat.question, options, seconds, names))

    def view(self, seat: int | None) -> View:
        state, outcome = self._recording.state, self._recording.outcome
        if not outcome:
            return state.view(seat)
        try:
            return replace(state.view(seat), prompt=None, outcome=outcome)
        except Exception:  # A fault can leave a position that cannot even be looked at.
            return View(state.game.name, seat, 0, "", 0, None, (), (), (), outcome=outcome)

    def _send_to_spectators(self) -> None:
        if self.spectators:
            update = self._public_update(self.events)
            for spectator in self.spectators.copy():
                spectator.send(update)
        self._shown = self.events

    def _public_update(self, stop: int) -> Update:
        events = visible_events(self._recording.log.between, self._shown, stop, None)
        return Update(*events, self.view(None), names=self._names())

    def _names(self) -> tuple[str, ...]:
        return tuple(seat.name or "" for seat in self.seats)


def _is_worth_a_view(entries: list[Entry]) -> bool:
    for entry in reversed(entries):
        if entry.event.kind != "pass":
            return True
    return False
