"""Makes a scenario ready to be timed: checks it once, and keeps the answers that it came to."""

from spellstack.kernel.errors import SetupError
from spellstack.kernel.loop import UNLIMITED, answer, run
from spellstack.kernel.profiler import Profiler
from spellstack.state import State, world_of
from spellstack.testing.scenarios.notation import Expect
from spellstack.testing.scenarios.runner import ScenarioRunner
from spellstack.testing.scenarios.scenario import Scenario
from spellstack_tools.bench.audit import WrongResult, check_limits


class NothingToTime(SetupError):
    """The scenario is sound, but no benchmark."""


class PreparedBenchmark:
    """To perform the timed part, `apply` each of `answers` to a clone of `start`, and then
    `last_answer` with `budget`, which stops the game where the timed part ends."""

    def __init__(self, scenario: Scenario) -> None:
        runner = _run_checked(scenario)
        first, end = runner.timed_part()
        moves = runner.executor.moves
        if None in moves[: end.answers]:
            raise NothingToTime(f"{scenario.place}: a concession cannot be timed")
        taken = [each for each in moves[: end.answers] if each is not None]
        before, timed = taken[: first.answers], taken[first.answers :]
        if not timed:
            raise NothingToTime(f"{scenario.place}: nobody answers or passes in the steps to time")

        self.has_expectations = any(isinstance(step, Expect) for step in runner.steps)
        self.per = runner.script.per
        self.units = sum(
            event.kind == self.per if self.per else event.stack_change < 0
            for event in runner.history[first.events : end.events]
        )
        self.start = scenario.stage({})
        world = world_of(self.start)
        for each in before:
            answer(world, each.option)
            run(world, True, UNLIMITED)
        self.always_ask = world.config.always_ask
        asked = [timed[0], *(each for each in timed[1:] if self.always_ask or not each.forced)]
        *self.answers, self.last_answer = [each.option for each in asked]

        # The same moves are made whether or not forced answers are asked for.
        reference, counter = self.start.clone(), Profiler()
        counter.play(world_of(reference), [each.option for each in timed], True, UNLIMITED)
        self._moves = counter.moves
        profiler = self.profile()
        self.budget, self.plays = profiler.budget, profiler.plays
        self._check_timed_path(reference)

    def perform(self, state: State) -> None:
        for option in self.answers:
            state.apply(option)
        state.apply(self.last_answer, budget=self.budget)

    def check(self, state: State) -> None:
        """A quick look at a state that has been through `perform`."""
        if _fingerprint(state) != self._fingerprint:
            raise WrongResult("a timed run came to another end than the checked one")

    def profile(self) -> Profiler:
        profiler, answers = Profiler(), [*self.answers, self.last_answer]
        profiler.play(world_of(self.start.clone()), answers, self.always_ask, self._moves)
        return profiler

    def _check_timed_path(self, reference: State) -> None:
        state = self.start.clone()
        self.perform(state)
        self._fingerprint, self.ends_the_game = _fingerprint(state), state.over
        # One may be a forced pass ahead of the other, so both go on to the next real choice.
        for each in (state, reference):
            run(world_of(each), False, UNLIMITED)
        if state.digest() != reference.digest():
            raise WrongResult("the game goes another way when forced answers are not asked for")


def _run_checked(scenario: Scenario) -> ScenarioRunner:
    staged = scenario.stage({})
    runner, failure = scenario.execute()
    if runner is not None:
        # First, since a step that a limit thwarted fails in some way that does not name it.
        profiler, moves = Profiler(), runner.executor.moves
        taken = moves[: moves.index(None)] if None in moves else moves
        profiler.play(world_of(staged), [each.option for each in taken if each], True, UNLIMITED)
        check_limits(staged, profiler)
    if failure is not None:
        step = f" step {failure.step} ({failure.step_text}):" if failure.step else ""
        raise WrongResult(f"{failure.file}:{failure.line}:{step} {failure.message}")
    assert runner is not None
    return runner


def _fingerprint(state: State) -> tuple[object, ...]:
    world = world_of(state)
    return world.serials, world.work, [*world.values], [len(pile) for pile in world.piles]
