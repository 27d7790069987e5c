"""A game in progress that keeps what its replay needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import final

from msgspec.structs import replace
from mypy_extensions import i64

import spellstack
from spellstack.replay.event_log import EventLog
from spellstack.replay.file import VERSION, Answer, Cancel, Choice, Concede, Entry, Replay
from spellstack.replay.packed import PackedReplay
from spellstack.state import State
from spellstack_wire.notes import Note
from spellstack_wire.views import Option, Outcome

# The error itself stays out: it might name a hidden card.
FAULT = Outcome(None, "fault", "the engine failed")
ABANDONED = Outcome(None, "abandoned", "its players did not come")


@final
class Recording:
    """Make every change through this, and read `state` freely."""

    def __init__(self, game: spellstack.Game, seed: int, budget: int | None = None) -> None:
        self.game = game
        self.seed = seed
        self.state: State = game.new(seed, record=True, budget=budget)
        self.choices: list[Choice] = []
        self.log = EventLog()
        self.size: i64 = 0  # Of its events. One with several targets counts for each.
        self.first: int | None = None  # The seat that took the first turn.
        # The engine's outcome, or a forfeit or an abort, which it cannot know of.
        self.outcome: Outcome | None = None
        self._is_aborted = False
        self._digest = ""
        self._take_events()

    @property
    def events(self) -> list[Entry]:
        """All of them so far."""
        return self.log.since(0)

    @property
    def asked(self) -> int:
        seat = self.state.seat
        assert seat is not None, "nobody is being asked"
        return seat

    def answer(
        self,
        option: int,
        budget: int | None = None,
        meaning: Option | None = None,
        note: Note | None = None,
    ) -> None:
        """With a budget, call `resume` for as long as `state.busy`. Give the option's `meaning`
        if you have it already."""
        said = self.state.option(option) if meaning is None else meaning
        # Noted first, so that the replay of a game that breaks the engine breaks it too.
        self.choices.append(
            Answer(self.asked, said.verb, said.source, said.targets, said.value, note)
        )
        self.state.apply(option, budget=budget)
        self._take_events()

    def resume(self, budget: int | None = None) -> None:
        self.state.resume(budget=budget)
        self._take_events()

    def cancel(self, note: Note | None = None) -> None:
        seat = self.asked
        self.state.cancel()
        self.choices.append(Cancel(seat, note))
        self._take_events()

    def concede(
        self, seat: int, forfeit: str = "", budget: int | None = None, note: Note | None = None
    ) -> None:
        self.choices.append(Concede(seat, forfeit, note))
        self.state.concede(seat, budget=budget)
        self._take_events()

    def repeat(self, choice: Choice, budget: int | None = None) -> int | None:
        """Makes a stored choice, and returns its option if it is an answer.

        Raises IllegalOption if it does not fit the game.
        """
        state = self.state
        if state.over:
            raise spellstack.IllegalOption("the game is already over")
        if isinstance(choice, Concede):
            self.concede(choice.seat, choice.forfeit, budget, choice.note)
        elif choice.seat != self.asked:
            raise spellstack.IllegalOption(f"it is p{self.asked + 1} who is asked")
        elif isinstance(choice, Cancel):
            self.cancel(choice.note)
        else:
            for option in state.options():
                if choice.means(state.option(option)):
                    self.answer(option, budget, None, choice.note)
                    return option
            offered = "; ".join(map(state.describe, state.options()))
            raise spellstack.IllegalOption(f"not among the options: {offered}")
        return None

    def abort(self, outcome: Outcome) -> None:
        """Ends the game from outside its rules."""
        self.outcome, self._is_aborted = outcome, True

    def replay(self, players: Sequence[str]) -> Replay:
        """The finished game. `players` holds a name for each seat."""
        return replace(self._head(players), events=tuple(self.events))

    def packed_replay(self, players: Sequence[str]) -> PackedReplay:
        return PackedReplay(self._head(players), self.log.pack_all())

    def _head(self, players: Sequence[str]) -> Replay:
        outcome = self.outcome
        assert outcome is not None, "only a finished game has a replay"
        if not (self._digest or self._is_aborted):
            self._digest = self.state.digest()
        return Replay(
            replay=VERSION,
            engine=spellstack.__version__,
            players=tuple(players),
            seed=str(self.seed),
            outcome=outcome,
            turns=self.state.turn,
            digest=self._digest,
            setup=self.game.setup,
            choices=tuple(self.choices),
            events=(),
        )

    def _take_events(self) -> None:
        after = len(self.choices)
        for record in self.state.take_events():
            event, public = record.full, record.public
            if public is event or public == event:
                self.log.add(after, event, None, ())
            else:
                self.log.add(after, event, public, record.audience)
            self.size += len(event.targets) or 1
            if self.first is None and event.kind == "turn":
                self.first = event.seat
        if (outcome := self.state.outcome) and not self._is_aborted:
            last = self.choices[-1] if self.choices else None
            if isinstance(last, Concede) and last.forfeit:
                outcome = Outcome(outcome.winner, "forfeit", f"p{last.seat + 1} {last.forfeit}")
            self.outcome = outcome
