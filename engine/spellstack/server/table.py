"""One hosted game: who sits where, who is asked, for how long, and what is journalled."""

from __future__ import annotations

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable
from time import perf_counter
from typing import Final, final

import msgspec
from mypy_extensions import i64
from transitions import Machine

import spellstack
from spellstack.replay.file import Concede, Entry, Replay
from spellstack.replay.recorder import ABANDONED, FAULT, Recording
from spellstack.server.broadcaster import Broadcaster
from spellstack.server.errors import ApiError, Reason
from spellstack.server.journal import Journal
from spellstack.server.limits import SLICE_SECONDS, Limits
from spellstack.server.listener import Listener
from spellstack.server.notes import check_note, complete
from spellstack.server.records import (
    Chose,
    Clock,
    Ending,
    JournalRecord,
    Opened,
    Seated,
    TableSettings,
)
from spellstack.server.scheduler import Scheduler
from spellstack.server.updates import NO_OPTIONS
from spellstack_wire.notes import Note, size_of
from spellstack_wire.views import Option, Outcome

log = logging.getLogger(__name__)

BUDGET = 300  # Effect steps in one go: a few milliseconds.
WATCHED_BUDGET = 20  # The same while spectators watch, as any step may need a view.
CANCELS_PER_TURN = 100  # Or a client could play and cancel for ever.

STAGES = ["seating", "asking", "resolving", "finished"]
TRANSITIONS = [
    ("ask", ["seating", "resolving"], "asking"),
    ("resolve", ["seating", "asking"], "resolving"),
    ("wait", ["resolving"], "seating"),
    ("finish", ["seating", "asking", "resolving"], "finished"),
]
_TRIGGER_FOR = {stage: trigger for trigger, _, stage in TRANSITIONS}

# One machine moves all tables, as it takes longer to make one than to play several choices.
STAGE_MACHINE = Machine(None, STAGES, "seating", auto_transitions=False, model_attribute="stage")
for _trigger, _sources, _stage in TRANSITIONS:
    STAGE_MACHINE.add_transition(_trigger, [*_sources], _stage)


@final
class Table:
    """Its owner calls `open` or `restore` first, `work` while the stage is "resolving", and
    `time_out` when the `deadline` has passed."""

    def __init__(
        self,
        code: str,
        recording: Recording,
        settings: TableSettings,
        journal: Journal,
        scheduler: Scheduler,
        limits: Limits,
    ) -> None:
        self.code = code
        self.game = recording.game
        self.recording = recording
        self.settings = settings
        self.broadcaster = Broadcaster(recording)
        self.seats = self.broadcaster.seats
        self.asked: int | None = None
        self.deadline = self._seating_deadline = scheduler.now() + limits.seating_seconds
        self.on_change: list[Callable[[Table], None]] = []
        self.on_work: list[Callable[[Table], None]] = []  # Whenever it is left "resolving".
        self.on_finish: list[Callable[[Table], None]] = []
        self.on_events: list[Callable[[list[Entry]], None]] = []  # With all their secrets.
        self._journal, self._scheduler, self._limits = journal, scheduler, limits
        self.stage = "seating"  # Only `STAGE_MACHINE` changes it.
        self._records: i64 = 0
        self._is_journalled: Final = journal.keeps_records
        self._options: list[int] = []
        self._option_views = NO_OPTIONS
        self._most_events: Final = limits.upload_events if settings.has_uploads else limits.events
        self._always_asks: Final = bool(self.game.setup.options["always_ask"])
        self._asked_at = 0.0
        self._allowed = math.inf  # Seconds, for the open question.
        self._concessions: list[Concede] = []
        self._cancels: Counter[tuple[int, int]] = Counter()

    @property
    def full_code(self) -> str:
        """The code that gives a seat, and not only the right to watch."""
        return self.code + self.settings.secret

    @property
    def is_open(self) -> bool:
        return self.stage != "finished"

    def open(self) -> None:
        self._write(Opened(self.game.setup, str(self.recording.seed), self.settings))
        self._scheduler.set(self.code, self.deadline)

    def restore(self, records: Iterable[JournalRecord]) -> None:
        """Replays the journal's records after the first, and continues the game."""
        self._records = 1
        try:
            self.recording.resume()
            self._broadcast_events()
            for record in records:
                if self.recording.outcome:  # By a limit or a rule that is stricter than it was.
                    break
                self._records += 1
                if isinstance(record, Seated):
                    self.seats[record.seat].name = record.name
                elif isinstance(record, Chose):
                    self.recording.repeat(record.choice)
                    self._update_seats(record.seconds)
                    self._broadcast_events()
        except Exception as error:
            log.error("game cannot be taken up again", extra={"table": self.code, "cause": error})
            detail = f"record {self._records - 1} of its journal no longer fits the rules"
            is_damage = isinstance(error, spellstack.FormatError)
            self.recording.abort(Outcome(None, "fault", str(error) if is_damage else detail))
        self._advance()

    # Joining

    def sit(self, number: int, listener: Listener, name: str = "", live: bool = False) -> None:
        self.broadcaster.attach_seat(number, listener, live)
        seat, was_seated = self.seats[number], self.broadcaster.is_seated
        if seat.name is None:
            seat.name = name or f"p{number + 1}"
            self._write(Seated(number, seat.name))
        if not self.broadcaster.is_seated:
            self.broadcaster.send_roster()
        if was_seated or self.stage == "finished":
            self.catch_up(number)
        else:
            self._advance()

    def catch_up(self, number: int) -> None:
        """Sends a seat all that it may know now."""
        is_live = self.broadcaster.is_live(number)
        if self.asked == number:
            self._ask(number, self._scheduler.now())
        elif self.stage == "finished" or (is_live and self._may_show_now()):
            self.broadcaster.send(number)

    def watch(self, listener: Listener) -> None:
        self.broadcaster.add_spectator(listener, with_view=self._may_show_now())

    def _may_show_now(self) -> bool:
        """Otherwise, where the game has stopped would show who has a choice."""
        return self._always_asks and self.stage == "asking"

    def stop_timing(self, seat: int) -> None:
        """For a person at their own private server."""
        self.seats[seat].timed = False
        if self.asked == seat:
            self.deadline = self._allowed = math.inf
            self._scheduler.set(self.code, self.deadline)

    # Playing

    def answer(
        self,
        seat: int,
        question: int,
        index: int,
        thought: float = math.inf,
        note: Note | None = None,
    ) -> None:
        """`thought` is the seconds that the player says it took."""
        self.check_question(seat, question)
        if not 0 <= index < len(self._options):
            why = f"question {question} has options 0 to {len(self._options) - 1}, and not {index}"
            raise ApiError(Reason.ILLEGAL, why)
        if note is not None:
            check_note(note, len(self._options))
        budget = 0 if self.broadcaster.has_watchers else BUDGET
        seconds = self._stop_clock()
        if self.seats[seat].is_trusted and thought < seconds:
            seconds = thought
        try:
            note = self._note_to_keep(seat, note, self._option_views, index)
            self.recording.answer(self._options[index], budget, self._option_views[index], note)
            self._record_choice(seconds)
        except Exception as error:
            self._fail(error)
        self._advance()

    def cancel(self, seat: int, question: int, note: Note | None = None) -> None:
        self.check_question(seat, question)
        prompt = self.recording.state.view(seat).prompt
        if prompt is None or not prompt.can_cancel:
            raise ApiError(Reason.ILLEGAL, "there is no incomplete play to take back")
        this_turn = (seat, self.recording.state.turn)
        if self._cancels[this_turn] >= CANCELS_PER_TURN:
            why = f"only {CANCELS_PER_TURN} plays can be taken back in one turn"
            raise ApiError(Reason.ILLEGAL, why)
        if note is not None:
            check_note(note, len(self._options))
        self._cancels[this_turn] += 1
        seconds = self._stop_clock()
        try:
            self.recording.cancel(self._note_to_keep(seat, note, self._option_views, None))
            self._record_choice(seconds)
        except Exception as error:
            self._fail(error)
        self._advance()

    def concede(self, seat: int, forfeit: str = "", note: Note | None = None) -> None:
        """`forfeit` says what the player did to lose, if they did not ask: "disconnected"."""
        if self.stage == "finished" or self.seats[seat].conceded:
            return
        self.seats[seat].conceded = True
        if not forfeit:  # Its last output is then for the report of the forfeit.
            options = self._option_views if self.asked == seat else NO_OPTIONS
            note = self._note_to_keep(seat, note, options, None)
        self._concessions.append(Concede(seat, forfeit, note))
        if self.stage != "resolving":
            self._advance()

    def why_not(self, seat: int, card: int) -> str | None:
        """Why the card with that object id cannot be played, or None if it can."""
        self.check_question(seat, self.seats[seat].question)
        return self.recording.state.why_not(card)

    def work(self) -> None:
        """Does one budget's worth of a long chain."""
        self._advance()

    def time_out(self) -> None:
        if self.asked is not None:
            clock, seat = self.settings.clock, self.seats[self.asked]
            if seat.thinking and (left := self._allowed - seat.thinking()) > 0:
                self.deadline = self._scheduler.now() + left
                self._scheduler.set(self.code, self.deadline)
            elif 0 < clock.choice_seconds <= (clock.game_seconds or math.inf) - seat.seconds_spent:
                self.concede(self.asked, f"gave no answer in {clock.choice_seconds:g} s")
            else:
                self.concede(self.asked, f"used up the {clock.game_seconds:g} s for the game")
        elif all(seat.key for seat in self.seats) and any(seat.name for seat in self.seats):
            for number, seat in enumerate(self.seats):
                if seat.name is None:
                    self.concede(number, f"had not joined after {self._limits.seating_seconds:g} s")
        else:
            self.abandon()

    def abandon(self) -> None:
        self.recording.abort(ABANDONED)
        self._advance()

    def check_question(self, seat: int, question: int) -> None:
        if self.stage == "finished":
            raise ApiError(Reason.NO_GAME, "the game is over")
        if self.asked != seat:
            raise ApiError(Reason.STALE, "you have no open question")
        if question != (number := self.seats[seat].question):
            raise ApiError(Reason.STALE, f"your open question is number {number}, not {question}")

    # The end

    def names(self) -> tuple[str, ...]:
        return tuple(seat.name or "nobody" for seat in self.seats)

    def replay(self) -> Replay:
        return self.recording.replay(self.names())

    def ending(self) -> Ending:
        views = tuple(map(self.broadcaster.last_view, range(len(self.seats))))
        acked = tuple(seat.events_acked for seat in self.seats)
        return Ending(self.settings, views, acked, self.broadcaster.last_view(None))

    # Advancing

    def _stop_clock(self) -> float:
        """Returns the time for which the question was open."""
        self.asked = None
        return max(self._scheduler.now() - self._asked_at, 0.0)

    def _fail(self, error: Exception) -> None:
        """A fault in the engine or in a card ends this game, and no other."""
        log.error("engine failed", exc_info=error, extra={"table": self.code})
        self.recording.abort(FAULT)

    def _advance(self) -> None:
        """Runs the game on for a while, and sends the updates that are due."""
        self.asked = None
        try:
            self._run()
            if self.recording.outcome is None:
                self._enter_next_stage()
        except Exception as error:
            self._fail(error)
        if self.recording.outcome:
            self.deadline = math.inf
            self._enter("finished")
            self.broadcaster.send_result()
            for seat in self.seats:
                seat.thinking = seat.printed = (
                    None  # They would keep the table from being freed at once.
                )
        self._scheduler.set(self.code, self.deadline)
        self._notify(self.on_change)
        if self.stage == "resolving":
            self._notify(self.on_work)
        elif self.stage == "finished":
            self._notify(self.on_finish)

    def _notify(self, observers: list[Callable[[Table], None]]) -> None:
        for observer in observers:
            observer(self)

    def _note_to_keep(
        self, number: int, sent: Note | None, options: tuple[Option, ...], chosen: int | None
    ) -> Note | None:
        seat = self.seats[number]
        printed = "" if seat.printed is None else seat.printed()
        if sent is None and not printed:
            return None
        return complete(sent, printed, options, chosen, self._limits.note_bytes - seat.note_bytes)

    def _record_choice(self, seconds: float) -> None:
        if self._is_journalled:
            self._write(Chose(self.recording.choices[-1], round(seconds, 4)))
        self._update_seats(seconds)

    def _update_seats(self, seconds: float) -> None:
        choice = self.recording.choices[-1]
        seat = self.seats[choice.seat]
        if (note := choice.note) is not None:
            seat.note_bytes += size_of(note)
        if type(choice) is Concede:
            seat.conceded = True
            for each in self.seats:
                each.question += 1
        else:
            seat.record_answer(seconds, self.broadcaster.events)

    def _run(self) -> None:
        recording, state = self.recording, self.recording.state
        # Spectators are shown the game between single steps, never where it happens to stop.
        slices, budget = (WATCHED_BUDGET, 1) if self.broadcaster.has_watchers else (1, BUDGET)
        until = perf_counter() + SLICE_SECONDS if slices > 1 else math.inf
        self._broadcast_events()
        while not recording.outcome:
            if state.busy:
                if not slices:
                    return
                recording.resume(budget)
                slices = slices - 1 if perf_counter() < until else 0
            elif self._concessions:
                # They wait for a chain to end, as a replay could not say where in it they fell.
                concession = self._concessions.pop(0)
                if not state.view(None).players[concession.seat].out:
                    recording.repeat(concession, budget=0)
                    self._record_choice(0.0)
            else:
                return
            self._broadcast_events()

    def _broadcast_events(self) -> None:
        log = self.recording.log
        if log.length == self.broadcaster.events:
            return
        if self.recording.size > self._most_events:
            self._draw_at_limit(f"{self._most_events} events")
        for observer in self.on_events:
            observer(log.since(self.broadcaster.events))
        self.broadcaster.broadcast()

    def _draw_at_limit(self, limit: str) -> None:
        if not self.recording.outcome:
            detail = f"the server's limit of {limit} was passed"
            self.recording.abort(Outcome(None, "limit", detail))

    def _enter_next_stage(self) -> None:
        if self.recording.state.busy:
            self.deadline = math.inf
            self._enter("resolving")
        elif self.stage != "asking" and not self.broadcaster.is_seated:
            self.deadline = self._seating_deadline
            self._enter("seating")
        elif limit := self._describe_question():
            self._draw_at_limit(limit)
        else:
            self._enter("asking")
            if self._may_show_now():
                self.broadcaster.flush()
            number = self.recording.asked
            clock = self.settings.clock if self.seats[number].timed else Clock()
            left = (clock.game_seconds or math.inf) - self.seats[number].seconds_spent
            self._asked_at = self._scheduler.now()
            self._allowed = min(clock.choice_seconds or math.inf, left)
            self.deadline = self._asked_at + self._allowed
            self._ask(number, self._asked_at)
            self.asked = number

    def _describe_question(self) -> str:
        """Returns the limit that it exceeds, if uploaded cards have made it too large."""
        state, limits = self.recording.state, self._limits
        self._options = state.options()
        if self.settings.has_uploads and len(self._options) > limits.upload_options:
            return f"{limits.upload_options} options in a question"
        self._option_views = tuple([state.option(option) for option in self._options])
        if self.settings.has_uploads:
            question = msgspec.msgpack.encode((state.view(state.seat), self._option_views))
            if len(question) > limits.upload_question_bytes:
                return f"{limits.upload_question_bytes} bytes in a question"
        return ""

    def _enter(self, stage: str) -> None:
        if stage != self.stage:
            STAGE_MACHINE.events[_TRIGGER_FOR[stage]].trigger(self)

    def _write(self, record: JournalRecord) -> None:
        if self._is_journalled:
            self._journal.append(self.code, self._records, record)
        self._records += 1

    def _ask(self, seat: int, now: float) -> None:
        seconds = self.deadline - now
        if self.seats[seat].thinking:  # Its time has not begun to run.
            seconds = self._allowed
        self.broadcaster.send(seat, self._option_views, max(seconds, 0.0))
