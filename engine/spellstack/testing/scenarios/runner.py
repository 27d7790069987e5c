"""Takes a staged scenario through its steps."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from spellstack.kernel.refs import seat_name
from spellstack.loading.definition import Definition
from spellstack.state import State, world_of
from spellstack.testing.scenarios.assertions import Assertions, wrong_reason
from spellstack.testing.scenarios.notation import Expect, Illegal, Play, Step, Wait
from spellstack.testing.scenarios.option_matcher import ORDER
from spellstack.testing.scenarios.script import Script
from spellstack.testing.scenarios.step_executor import Forbidden, StepExecutor
from spellstack.testing.scenarios.validator import Validator
from spellstack_wire.views import Event


class StepFailed(Exception):
    """The game did not do what the scenario says."""


class _Ended(Exception):
    """The last step leaves a question open."""


class Checkpoint(NamedTuple):
    """How much had happened by some moment."""

    answers: int
    events: int


@dataclass
class ScenarioRunner:
    """`at` is the number of the script's line in hand, from 0, for whoever reports a failure."""

    definition: Definition
    state: State
    written: Sequence[Any]
    known_cards: Mapping[str, object]

    def __post_init__(self) -> None:
        self.world = world_of(self.state)
        self.script = Script(self.written)
        self.steps: list[Step] = []
        self.executor = StepExecutor(self.state, self.known_cards)
        self.at = -1
        self.history: list[Event] = []
        self.present_at_first = {obj.card.id for obj in [*self.world.play, *self.world.stack]}
        self._validator = Validator(self.definition, self.world.config.players, self.known_cards)
        self._checked = 0  # The events that came before the last "expect".
        self._checkpoints: list[Checkpoint] = []  # Before each step, and after the last.

    def run(self) -> None:
        # All are read first, since the steps that answer a question are found by looking ahead.
        read: dict[object, Step] = {}
        for path, raw in self.script.lines:
            self.at += 1
            if path not in read:
                read[path] = self._validator.step(raw)
            self.steps.append(read[path])
        self.at = -1
        with suppress(_Ended):
            self._answer_questions()
            while self._next_step() is not None:
                self._take_step()
                self._answer_questions()
        self._add_checkpoint()

    def timed_part(self) -> tuple[Checkpoint, Checkpoint]:
        """Where it began and ended, after a run."""
        return self._checkpoints[self.script.timed.start], self._checkpoints[self.script.timed.stop]

    def collect_events(self) -> None:
        self.history += [record.full for record in self.state.take_events()]

    def _add_checkpoint(self) -> None:
        self.collect_events()
        self._checkpoints.append(Checkpoint(len(self.executor.moves), len(self.history)))

    def _take_step(self) -> None:
        self._add_checkpoint()
        self.at += 1
        step = self.steps[self.at]
        if isinstance(step, Play):
            self.executor.make(step)
        elif isinstance(step, Wait):
            self._wait(step)
        elif isinstance(step, Expect):
            self._expect(step)
        else:
            self._refuse(step)

    def _wait(self, wait: Wait) -> None:
        world = self.world
        if wait.verb == "settle":
            self._pass_while(lambda: bool(world.stack))
        elif self.state.over:
            raise StepFailed("the game is over, so this step is never used")
        elif wait.verb == "resolve":
            if not world.stack:
                raise StepFailed("there is nothing on the stack to resolve")
            top = world.stack[-1].ref
            self._pass_while(lambda: world.find(top) is not None)
        elif wait.verb == "next_turn":
            turn, main = world.turn, self.definition.main_step
            self._pass_while(lambda: world.turn == turn or world.step.name != main)
        else:
            self._wait_until(wait.until)

    def _wait_until(self, name: str) -> None:
        world = self.world
        turn, step = world.turn, world.step

        def going() -> bool:
            if world.turn > turn + world.config.players:
                raise StepFailed(f"a round has gone by, and nobody got priority in the {name} step")
            return world.step.name != name or (world.turn, world.step) == (turn, step)

        self._pass_while(going)

    def _pass_while(self, going: Callable[[], bool]) -> None:
        while not self.state.over and going():
            self.executor.pass_priority()
            self._answer_questions()

    def _answer_questions(self) -> None:
        """Gets back to priority. The steps that follow answer what is asked on the way."""
        executor = self.executor
        while executor.is_choosing():
            if self._expects_this_question():
                self._take_step()
                self._act_before_an_answer()
                continue
            if executor.follow_order():
                continue
            action = self._next_action()
            if isinstance(action, Play) and executor.answers(action):
                self._take_step()
            elif executor.question() == ORDER or len(self.state.options()) == 1:
                executor.take_first()
            elif not _is_about_a_question(self._next_step()) and executor.take_default():
                continue
            elif self._fits_the_question(self._next_step()):
                self._take_step()
                if _names_a_question(self.steps[self.at]):
                    self._act_before_an_answer()
            elif self._next_step() is None and not self.world.frames[-1].drafting():
                raise _Ended
            else:
                seat = self.state.seat or 0
                prompt = self.state.view(seat).prompt
                asked = "" if prompt is None else prompt.text
                raise StepFailed(f"no step answers {seat_name(seat)}'s question: {asked}")
        executor.orders.clear()

    def _fits_the_question(self, step: Step | None) -> bool:
        """A wrong answer counts: taking it gives a better message than "no step answers"."""
        if isinstance(step, Play):
            return step.is_answer or step.verb == "concede" or self.executor.is_offered_play(step)
        return isinstance(step, Expect | Illegal)

    def _next_step(self) -> Step | None:
        return self.steps[self.at + 1] if self.at + 1 < len(self.steps) else None

    def _expects_this_question(self) -> bool:
        """By its options, so that even a question that needs no step can be stopped at."""
        step, state = self._next_step(), self.state
        if not isinstance(step, Expect) or not _names_a_question(step):
            return False
        return bool(step.expected.get("options") == list(map(state.describe, state.options())))

    def _act_before_an_answer(self) -> None:
        step = self._next_step()
        if step is None:
            raise _Ended
        if isinstance(step, Play) and step.verb == "concede":
            self._take_step()

    def _next_action(self) -> Step | None:
        """The next step that does something."""
        later = (self.steps[at] for at in range(self.at + 1, len(self.steps)))
        return next((step for step in later if isinstance(step, Play | Wait)), None)

    def _expect(self, step: Expect) -> None:
        self._validator.check_expectation((), step.expected)
        if self._validator.errors:
            raise self._validator.errors[0]
        events, self._checked = self.history[self._checked :], len(self.history)
        assertions = Assertions(self.definition, self.state, self.known_cards)
        if differences := "\n".join(assertions.differences(step.expected, events)):
            raise StepFailed(differences)

    def _refuse(self, step: Illegal) -> None:
        try:
            self.executor.fork().make(step.play)
        except Forbidden as refusal:
            if step.because and (fault := wrong_reason(self.world, step.because, refusal.reason)):
                raise StepFailed(f"it is illegal, but {fault}") from None
            return
        raise StepFailed("this should be illegal, but the rules allow it")


def _is_about_a_question(step: Step | None) -> bool:
    return step.play.is_answer if isinstance(step, Illegal) else _names_a_question(step)


def _names_a_question(step: Step | None) -> bool:
    expected = step.expected if isinstance(step, Expect) else None
    return isinstance(expected, dict) and "question" in expected
