"""Writes moves as a scenario's steps. Each is tried on a copy of the game before it is kept."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from spellstack.kernel.errors import IllegalOption
from spellstack.loading.definition import Definition
from spellstack.staging.object_names import Malformed
from spellstack.state import State, world_of
from spellstack.testing.scenarios.runner import ScenarioRunner, StepFailed
from spellstack.testing.scenarios.step_executor import Forbidden
from spellstack_tools.authoring.capture.candidates import WordedMove, answers, candidate_steps
from spellstack_tools.authoring.capture.playback import Move
from spellstack_tools.authoring.capture.snapshot import open_question


class Checkpoint(NamedTuple):
    """What a waiting step, such as "settle", looks at to tell that it is done."""

    turn: int
    step: str
    stack: int  # Its size.
    top: int | None

    @classmethod
    def of(cls, state: State) -> "Checkpoint":
        world = world_of(state)
        top = world.stack[-1].ref if world.stack else None
        return cls(world.turn, world.step.name, len(world.stack), top)


class StepWriter:
    def __init__(
        self,
        definition: Definition,
        start: State,
        moves: Sequence[Move],
        cards: Mapping[str, object],
    ) -> None:
        self.definition = definition
        self.cards = cards
        self.state = start.clone()
        self.end = start.clone()
        self.groups: list[list[WordedMove]] = []  # Each runs from one priority to the next.
        self.checkpoints: list[Checkpoint] = []  # Before each group, and after the last.
        for move in moves:
            if not self.groups or not world_of(self.end).frames:
                self.groups.append([])
                self.checkpoints.append(Checkpoint.of(self.end))
            self.groups[-1].append(WordedMove.of(self.end, move, cards))
            move.make(self.end)
        self.checkpoints.append(Checkpoint.of(self.end))
        self.is_open = bool(world_of(self.end).frames) and not self.end.over
        self._useless_until: dict[str, int] = {}  # Or each pass of a long run would try it anew.

    def steps(self) -> list[Any]:
        steps: list[Any] = []
        at = 0
        while at < len(self.groups):
            written, at = next(each for each in self._candidates(at) if self._take(at, *each))
            steps += written
        return _with_repeats(steps)

    def _candidates(self, at: int) -> Iterator[tuple[list[Any], int]]:
        """Some steps, each time with the group before which they stop."""
        if self.groups[at][0].words == "pass":
            for wait in self._waits(self.checkpoints[at]):
                if at < self._useless_until.get(wait, 0):
                    continue
                stop, is_reached = self._reach(at, wait)
                if is_reached:
                    moves = [worded for group in self.groups[at:stop] for worded in group[1:]]
                    for with_order in (False, True):
                        yield [wait, *answers(moves, with_order)], stop
                self._useless_until[wait] = stop
        yield from ((steps, at + 1) for steps in candidate_steps(self.groups[at]))

    def _waits(self, now: Checkpoint) -> list[str]:
        if now.stack:
            return ["settle", "resolve"]
        later = [step.name for step in self.definition.rules.steps]
        return ["next turn", *(f"until {name}" for name in later)]

    def _reach(self, at: int, wait: str) -> tuple[int, bool]:
        """Where the passes from a group on end or the wait does, and whether it was the wait."""
        first = self.checkpoints[at]
        for stop in range(at + 1, len(self.checkpoints)):
            is_last = stop == len(self.groups)
            if is_last and (self.is_open or self.end.over):
                return stop, not wait.startswith("until")
            if self._is_done(wait, first, self.checkpoints[stop]):
                return stop, True
            if is_last or self.groups[stop][0].words != "pass":
                break
        return stop, False

    def _is_done(self, wait: str, first: Checkpoint, now: Checkpoint) -> bool:
        if wait == "settle":
            return not now.stack
        if wait == "resolve":
            return now.top != first.top
        if wait == "next turn":
            return now.turn != first.turn and now.step == self.definition.main_step
        return wait == f"until {now.step}" and (now.turn, now.step) != (first.turn, first.step)

    def _take(self, at: int, steps: list[Any], stop: int) -> bool:
        """Moves on if the steps give just the answers of those groups."""
        if stop == len(self.groups) and self.is_open:
            steps = [*steps, {"expect": open_question(self.end)}]
        runner = ScenarioRunner(self.definition, self.state.clone(), steps, self.cards)
        try:
            runner.run()
        except (StepFailed, Malformed, Forbidden, IllegalOption):
            return False
        taken = [each and each.option for each in runner.executor.moves]
        if taken != [worded.option for group in self.groups[at:stop] for worded in group]:
            return False
        self.state = runner.state
        return True


def _with_repeats(steps: list[Any]) -> list[Any]:
    shorter: list[Any] = []
    for step, run in groupby(steps):
        count = len(list(run))
        shorter += [{"repeat": count, "steps": [step]}] if count > 3 else [step] * count
    return shorter
