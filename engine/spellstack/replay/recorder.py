"""A game in progress that keeps what its replay needs."""

from collections.abc import Sequence

import spellstack
from spellstack.replay.event_log import EventLog
from spellstack.replay.file import VERSION, Answer, Cancel, Choice, Concede, Entry, Replay, gzipped
from spellstack_wire.views import Outcome

# The error itself stays out: it might name a hidden card.
FAULT = Outcome(None, "fault", "the engine failed")
ABANDONED = Outcome(None, "abandoned", "its players did not come")


class Recording:
    """Make every change through this, and read `state` freely."""

    def __init__(self, game: spellstack.Game, seed: int, budget: int | None = None) -> None:
        self.game = game
        self.seed = seed
        self.state = game.new(seed, record=True, budget=budget)
        self.choices: list[Choice] = []
        self.log = EventLog()
        # The engine's outcome, or a forfeit or an abort, which it cannot know of.
        self.outcome: Outcome | None = None
        self._is_aborted = False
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

    def answer(self, option: int, budget: int | None = None) -> None:
        """With a budget, call `resume` for as long as `state.busy`."""
        # Noted first, so that the replay of a game that breaks the engine breaks it too.
        self.choices.append(Answer.of(self.asked, self.state.option(option)))
        self.state.apply(option, budget=budget)
        self._take_events()

    def resume(self, budget: int | None = None) -> None:
        self.state.resume(budget=budget)
        self._take_events()

    def cancel(self) -> None:
        seat = self.asked
        self.state.cancel()
        self.choices.append(Cancel(seat))
        self._take_events()

    def concede(self, seat: int, forfeit: str = "", budget: int | None = None) -> None:
        self.choices.append(Concede(seat, forfeit))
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
            self.concede(choice.seat, choice.forfeit, budget)
        elif choice.seat != self.asked:
            raise spellstack.IllegalOption(f"it is p{self.asked + 1} who is asked")
        elif isinstance(choice, Cancel):
            self.cancel()
        else:
            for option in state.options():
                if choice.means(state.option(option)):
                    self.answer(option, budget)
                    return option
            offered = "; ".join(map(state.describe, state.options()))
            raise spellstack.IllegalOption(f"not among the options: {offered}")
        return None

    def abort(self, outcome: Outcome) -> None:
        """Ends the game from outside its rules."""
        self.outcome, self._is_aborted = outcome, True

    def replay(self, players: Sequence[str]) -> Replay:
        """The finished game. `players` holds a name for each seat."""
        return self._replay(players, self.events)

    def gzipped_replay(self, players: Sequence[str]) -> bytes:
        return gzipped(self._replay(players, self.log.recent), self.log.packs)

    def _replay(self, players: Sequence[str], events: list[Entry]) -> Replay:
        outcome = self.outcome
        assert outcome is not None, "only a finished game has a replay"
        return Replay(
            replay=VERSION,
            engine=spellstack.__version__,
            players=tuple(players),
            seed=str(self.seed),
            outcome=outcome,
            turns=self.state.turn,
            digest="" if self._is_aborted else self.state.digest(),
            setup=self.game.setup,
            choices=tuple(self.choices),
            events=tuple(events),
        )

    def _take_events(self) -> None:
        after = len(self.choices)
        self.log.recent += [
            Entry(after, record.full, record.public, record.audience)
            if record.audience and record.public != record.full
            else Entry(after, record.full)
            for record in self.state.take_events()
        ]
        if (outcome := self.state.outcome) and not self._is_aborted:
            last = self.choices[-1] if self.choices else None
            if isinstance(last, Concede) and last.forfeit:
                outcome = Outcome(outcome.winner, "forfeit", f"p{last.seat + 1} {last.forfeit}")
            self.outcome = outcome
