"""A replay, played again up to some point with every question asked, as in a scenario."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

import spellstack
from spellstack.game import definition_of
from spellstack.kernel.errors import SetupError
from spellstack.kernel.views import can_cancel
from spellstack.replay.file import Cancel, Choice, Concede, Replay
from spellstack.replay.recorder import FAULT, Recording
from spellstack.state import State, world_of


class Move(NamedTuple):
    """`number` is a place among the options, from 0: their ints differ in a staged game."""

    seat: int
    number: int | None  # None for a concession.
    among: int = 0

    def make(self, state: State) -> None:
        if self.number is None:
            state.concede(self.seat)
        else:
            state.apply(state.options()[self.number])


class Playback:
    """`moves` lead from `start` to `state`. Plays that were taken back are not among them."""

    def __init__(self, replay: Replay, turn: int | None, choice: int | None) -> None:
        """It stops as the main step of `turn` begins, before `choice` (from 1), or at the end."""
        _check_range("turn", turn, replay.turns)
        _check_range("choice", choice, len(replay.choices))
        if choice is None and turn is None and replay.outcome == FAULT:
            choice = len(replay.choices)
        self.replay = replay
        game = spellstack.restore(replay.setup)
        options = {**replay.setup.options, "always_ask": True}
        self.game = spellstack.restore(replace(replay.setup, options=options))
        self.state = self.game.new(int(replay.seed))
        self.start = self.state.clone()
        self.moves: list[Move] = []
        self.choices_made = 0
        self._turn = turn
        self._recording = Recording(game, int(replay.seed))
        self._asks_always = bool(replay.setup.options.get("always_ask"))
        self._play(replay.choices[: None if choice is None else choice - 1])

    def positions(self) -> Iterator[tuple[int, State]]:
        """One state as it goes, each time with the number of moves made."""
        state = self.start.clone()
        for made, move in enumerate(self.moves):
            yield made, state
            move.make(state)
        yield len(self.moves), state

    def _play(self, choices: tuple[Choice, ...]) -> None:
        self._make_forced_moves()
        for choice in choices:
            if self._has_arrived():
                break
            self._repeat(choice)
            self._make_forced_moves()
        recorded = [each.event for each in self.replay.events if each.after <= self.choices_made]
        for old, new in zip(recorded, self._recording.events, strict=False):
            if (old.kind, old.amount) != (new.event.kind, new.event.amount):
                raise _differs(f'in turn {old.turn}, "{old.text}" is now "{new.event.text}"')

    def _has_arrived(self) -> bool:
        world = world_of(self.state)
        if self._turn is None or world.turn < self._turn:
            return False
        return world.turn > self._turn or world.step.name == definition_of(self.game).main_step

    def _make_forced_moves(self) -> None:
        while not self._asks_always and len(options := self.state.options()) == 1:
            if self._has_arrived():
                return
            self._answer(options[0])

    def _repeat(self, choice: Choice) -> None:
        try:
            option = self._recording.repeat(choice)
        except spellstack.IllegalOption as error:
            raise _differs(f"choice {self.choices_made + 1} cannot be made: {error}") from None
        self.choices_made += 1
        if isinstance(choice, Concede):
            self.moves.append(Move(choice.seat, None))
            self.state.concede(choice.seat)
        elif isinstance(choice, Cancel):
            self.state.cancel()
            draft = self.moves[self._draft_began :]
            self.moves[self._draft_began :] = [move for move in draft if move.number is None]
        else:
            assert option is not None
            self._answer(option)

    def _answer(self, option: int) -> None:
        state, options = self.state, self.state.options()
        if not can_cancel(world_of(state)):
            self._draft_began = len(self.moves)
        self.moves.append(Move(world_of(state).asked, options.index(option), len(options)))
        state.apply(option)


def _check_range(what: str, number: int | None, last: int) -> None:
    if number is not None and not 1 <= number <= last:
        raise SetupError(f"this game has no {what} {number}: its last is {last}")


def _differs(how: str) -> SetupError:
    return SetupError(f"this replay no longer plays as it was recorded: {how}")
