"""What a search needs: keys and appeals for options, rollouts, and win chances."""

from collections.abc import Hashable
from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import Evaluator, subject_of
from spellstack.kernel.chance import Chance, seeded
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.endings import announce_end
from spellstack.kernel.loop import answer, move
from spellstack.kernel.refs import NOBODY, PASS, pile_of, verb_of
from spellstack.kernel.world import World

# A rollout is scored as it stands after this much work for each turn, so no loop can slow it.
WORK_PER_TURN: Final = 2_000
WORK_PER_STEP: Final = 100  # A search's budget counts a choice, or this much work, as one step.
ALL_WORK: Final = 1 << 60
MAX_TURNS: Final = 1 << 32  # More than any turn_limit.
MAX_PLAYS: Final = 40  # A seat that has made this many in a turn of a rollout passes.
HOPELESS_GAP: Final = 4_000.0  # In worth. A seat this far behind has 1/16 of the leader's chance.


def option_keys(world: World) -> list[Hashable]:
    """An object goes by its card, since its ref depends on how the sample was dealt."""
    seat = world.asked
    question = ""
    if world.frames and seat != NOBODY:
        frame = world.frames[-1]
        question = frame.program.ops[frame.position].path
    keys: list[Hashable] = []
    counts: dict[Hashable, int] = {}
    for option in world.options:
        obj = subject_of(world, option)
        if obj is None:
            keys.append((seat, question, option))
            continue
        card = obj.card.id if (obj.known >> seat) & 1 else ""
        name: Hashable = (card, verb_of(option), pile_of(obj.ref), obj.controller)
        count = counts.get(name, 0)
        keys.append((seat, question, name, count))
        counts[name] = count + 1
    return keys


def option_appeal(world: World, option: i64) -> i64:
    evaluator: Evaluator = world.config.evaluator
    world.effort = 0
    return evaluator.appeal(world, option)


def appeal_steps(world: World) -> i64:
    """What the last `option_appeal` cost."""
    return 1 + world.effort // (EFFORT_PER_STEP * WORK_PER_STEP)


@final
class Rollout:
    """Plays a world on for some turns: by an evaluator's appeals, or with none at random.

    It can pause even between two options of a question, and its pauses never change the result.
    """

    def __init__(
        self, world: World, evaluator: Evaluator | None, chooser: Chance, turns: i64
    ) -> None:
        self._world = world
        self._evaluator = evaluator
        self._chooser = chooser
        self._last_turn: i64 = world.turn + turns
        self._work_left: i64 = WORK_PER_TURN * turns
        self._has_answered = False
        self._steps: i64 = 0
        self._work_since_step: i64 = 0
        # Of the open question's options: how many are weighed, and the best of those.
        self._weighed: i64 = 0
        self._best: i64 = PASS
        self._best_appeal: i64 = 0
        self._ties: i64 = 0

    def is_done(self) -> bool:
        world = self._world
        return world.outcome is not None or world.turn >= self._last_turn or self._work_left <= 0

    def finish(self) -> None:
        self.advance(ALL_WORK)

    def advance(self, work: i64) -> i64:
        """Does about that much work, or all that is left. Gives the steps that it took."""
        self._steps = 0
        while work > 0 and not self.is_done():
            work -= self._do_next()
        return self._steps

    def _do_next(self) -> i64:
        """Does the least that it can, and gives the work done, as the methods below do."""
        world = self._world
        evaluator = self._evaluator
        if world.asked == NOBODY:
            cost = move(world, False)
            self._work_left -= cost
        elif evaluator is None:
            cost = self._answer_at_random()
        else:
            cost = self._weigh_next(evaluator)
        self._work_since_step += cost
        if self._work_since_step >= WORK_PER_STEP:
            self._steps += self._work_since_step // WORK_PER_STEP
            self._work_since_step %= WORK_PER_STEP
        if world.outcome is not None:
            announce_end(world)
        return cost

    def _answer_at_random(self) -> i64:
        options = self._world.options
        if len(options) == 1 and self._has_answered:
            return self._answer(options[0])
        return self._answer(options[self._chooser.below(len(options))])

    def _weigh_next(self, evaluator: Evaluator) -> i64:
        """Weighs one more option, and after the last takes the best."""
        world = self._world
        options = world.options
        if self._weighed == 0:
            world.effort = 0
            if len(options) == 1:
                return self._answer(options[0])
            if not world.frames and world.value(world.asked, world.rules.plays) >= MAX_PLAYS:
                return self._answer(options[0])
        option = options[self._weighed]
        effort = world.effort
        appeal = evaluator.appeal(world, option)
        if self._weighed == 0 or appeal > self._best_appeal:
            self._best = option
            self._best_appeal = appeal
            self._ties = 1
        elif appeal == self._best_appeal:
            self._ties += 1
            if self._chooser.below(self._ties) == 0:
                self._best = option
        self._weighed += 1
        cost: i64 = 1
        if world.effort > effort:
            cost += (world.effort - effort) // EFFORT_PER_STEP
        if self._weighed == len(options):
            cost += self._answer(self._best)
        return cost

    def _answer(self, option: i64) -> i64:
        world = self._world
        count: i64 = len(world.options)
        self._work_left -= count + world.effort // EFFORT_PER_STEP
        self._weighed = 0
        self._has_answered = True
        if count > 1:
            self._steps += 1
            self._work_since_step = 0
        answer(world, option)
        return 1 + world.effort // EFFORT_PER_STEP


def start_playout(world: World, seed: int) -> Rollout:
    return Rollout(world, None, seeded(seed, b"playout"), MAX_TURNS)


def start_forecast(world: World, seed: int, turns: int) -> Rollout:
    reach = max(min(turns, MAX_TURNS), 0)
    return Rollout(world, world.config.evaluator, seeded(seed, b"forecast"), reach)


def win_chances(world: World) -> list[float]:
    """Each seat's share of the win. Those who are left in a drawn game share it equally."""
    outcome = world.outcome
    seats = world.seats_from(0)
    shares = [0.0] * world.config.players
    if outcome is None:
        evaluator: Evaluator = world.config.evaluator
        world.effort = 0
        worths: list[int] = [evaluator.worth(world, seat) for seat in seats]
        best = max(worths)
        for index in range(len(seats)):
            # Close to an exponential, but it rounds alike on every machine.
            root = 1.0 + (best - worths[index]) / HOPELESS_GAP
            shares[seats[index]] = 1.0 / (root * root * root * root)
    elif outcome.winner is not None:
        shares[outcome.winner] = 1.0
    else:
        shares = [float(seat in seats or not seats) for seat in range(len(shares))]
    total = 0.0
    for share in shares:
        total += share
    return [share / total for share in shares]
