"""The `search` bot: it plans the turn, and then races the best plans in the same samples."""

from math import inf, sqrt
from time import monotonic
from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import POINTLESS, WIN, Evaluator, most_appealing
from spellstack.ai.greedy import MAX_WORK, option_scores, winning_option
from spellstack.ai.planner import Planner
from spellstack.ai.plans import OPEN, Follower, Plan, fingerprint, foreseen_choices
from spellstack.ai.rollout import HOPELESS_GAP, MAX_PLAYS, WORK_PER_TURN, win_chances
from spellstack.ai.trials import ENDLESS, Trials, slowdown
from spellstack.kernel.config import Config
from spellstack.kernel.loop import answer, move
from spellstack.kernel.sampler import sample
from spellstack.kernel.world import World

# How the budget is shared out.
PLANNING_SHARE: Final = 0.15
PLAYS_PER_ITERATION: Final = 2  # To try a play costs about half as much as a rollout.
SHORTLIST: Final[i64] = 4
ITERATIONS_PER_PLAN: Final = 24
FEW_PLANS: Final = 4  # It races at least so many, if there are any.
ITERATIONS_PER_SAMPLE: Final = 6  # At least. That keeps a race between a few plans cheap,
ITERATIONS_PER_SAMPLE_OF_FEW: Final = 16  # and cheaper if there were only a few to begin with.
UNLIMITED: Final = 1 << 40  # More iterations than this mean that only the clock counts.

# When a plan leaves the race. Gains are in the chance to win.
MIN_SAMPLES: Final = 8
SAMPLES_PER_TEST: Final = 4
CONFIDENCE: Final = 2.2  # In standard errors.
MIN_GAIN: Final = 0.005  # Less is not worth finding.
MAX_GAIN: Final = 0.15  # More is not to be expected.
DECIDED: Final = 0.02  # A rollout stops once the chance is this near to 0 or 1.


@final
class Analysis:
    """What a search found. Its lists have an entry for each option."""

    def __init__(self, best: int, count: int, foreseen: dict[int, int]) -> None:
        self.best = best  # The index of the option to take.
        self.visits: list[int] = [0] * count  # The rollouts that began with it.
        self.values: list[float | None] = [None] * count  # The seat's chance to win after it.
        self._foreseen = foreseen
        self._value: float | None = None  # That of the plan which foresaw those choices.


def default_iterations(config: Config) -> int:
    evaluator: Evaluator = config.evaluator
    return evaluator.iterations // slowdown(config)


def search(
    world: World, seed: int, iterations: int, seconds: float, earlier: Analysis | None
) -> Analysis:
    """`world` may be the true one, since only samples of it are read (K26)."""
    root = sample(world, world.asked, seed)
    if earlier is None:
        return _Search(root, seed, iterations, seconds).run()
    best = earlier._foreseen.get(fingerprint(root))
    if best is not None:
        analysis = Analysis(best, len(root.options), earlier._foreseen)
        analysis._value = analysis.values[best] = earlier._value
        return analysis
    analysis = _Search(root, seed, iterations, seconds).run()
    if root.stack:  # The plan for the turn may go on once this has resolved.
        analysis._foreseen = earlier._foreseen | analysis._foreseen
    return analysis


@final
class _Search:
    def __init__(self, root: World, seed: int, iterations: int, seconds: float) -> None:
        self.root: Final = root
        self.seed: Final = seed
        self.iterations: Final = iterations
        self.seconds: Final = seconds
        self.start: Final = monotonic()
        self.trials: Final = Trials(root, MAX_WORK, SHORTLIST)
        self.evaluator: Final = self.trials.evaluator
        self.done = 0

    def run(self) -> Analysis:
        root = self.root
        budget = self.iterations if self.iterations < UNLIMITED else default_iterations(root.config)
        count = max(budget // ITERATIONS_PER_PLAN, FEW_PLANS)
        counts = {self.evaluator.trials(root, option) for option in root.options}
        plans = self.plan_turn(count) if counts == {1} else self.plan_options(count)
        if counts == {1} and plans[0].lead < WIN:  # The planner may have run out of budget.
            winning = winning_option(root, self.seed)
            if winning is not None:
                return Analysis(winning, len(root.options), {})
        best = self.race([plan for plan in plans if plan.lead != ENDLESS] or plans)
        foreseen = foreseen_choices(root, self.trials, best)
        analysis = Analysis(self.index_of(best), len(root.options), foreseen)
        for plan in plans:
            index, visits = self.index_of(plan), len(plan.results)
            analysis.visits[index] += visits
            if visits > 0:  # It may have left the race early, so its samples' luck is taken out.
                value = _mean(best.results) + _mean(plan.results) - _mean(best.results[:visits])
                known = analysis.values[index]
                if plan is best or (index != analysis.best and (known is None or value > known)):
                    analysis.values[index] = min(max(value, 0.0), 1.0)
        analysis._value = analysis.values[analysis.best]
        return analysis

    def spent(self) -> float:
        """The share of the budget that is used."""
        if self.iterations <= 0 or self.seconds <= 0:
            return inf
        return max(self.done / self.iterations, (monotonic() - self.start) / self.seconds)

    def index_of(self, plan: Plan) -> int:
        return self.root.options.index(plan.plays[0][0])

    def plan_turn(self, count: int) -> list[Plan]:
        planner = Planner(self.root, self.trials)
        while True:
            self.done, self.trials.work = planner.tried // PLAYS_PER_ITERATION, 0
            if self.spent() >= PLANNING_SHARE or not planner.deepen():
                return planner.best_plans(count)

    def plan_options(self, count: int) -> list[Plan]:
        """Where chance rules, one sample says too little for a plan of several plays."""
        scores, options = option_scores(self.root, self.seed), self.root.options
        ranks = sorted([(-scores[index], index) for index in range(len(scores))])
        ranks = [rank for rank in ranks if -rank[0] > POINTLESS] or ranks[:1]
        return [Plan([[options[index]]], False, -rank) for rank, index in ranks[:count]]

    def race(self, plans: list[Plan]) -> Plan:
        """Successive halving, with common random numbers: each sample serves every plan."""
        for plan in plans:
            behind = min(float(plans[0].lead - plan.lead), HOPELESS_GAP)
            plan.total = -float(self.evaluator.trust) * behind / HOPELESS_GAP
        cost = ITERATIONS_PER_SAMPLE if len(plans) > FEW_PLANS else ITERATIONS_PER_SAMPLE_OF_FEW
        most = max(self.iterations // cost, MIN_SAMPLES)
        # After a roll, a lead may be only the luck of one sample.
        alive = [plan for plan in plans if self.trials.has_rolled or plan.total > -MAX_GAIN * most]
        entrants, begun, samples = len(alive), self.spent(), 0
        while len(alive) > 1 and self.spent() < 1 and samples < most:
            samples += 1
            dealt = sample(self.root, self.trials.seat, self.seed + samples)
            salt = dealt.chance.copy().word()
            for plan in alive:
                plan.results.append(self.rollout(dealt.copy(), plan, salt))
                plan.total += plan.results[-1]
            self.done += len(alive)
            alive.sort(key=_total, reverse=True)
            progress = min((self.spent() - begun) / (1 - begun), 1.0)
            alive = alive[: max(entrants >> int(progress * (entrants - 1).bit_length()), 2)]
            if samples >= MIN_SAMPLES and samples % SAMPLES_PER_TEST == 0:
                alive = alive[:1] + [plan for plan in alive[1:] if _may_overtake(plan, alive[0])]
        return alive[0]

    def rollout(self, world: World, plan: Plan, salt: i64) -> float:
        """Our chance to win, averaged over the starts of every other turn up to the horizon."""
        follower: Follower | None = Follower(self.root, self.trials, plan)
        turns = self.evaluator.horizon + world.config.players - 2
        total, chance, looks, is_decided = 0.0, 0.0, 0, False
        for ahead in range(turns):
            if not is_decided:
                self.play_until(world, self.root.turn + ahead + 1, follower, salt)
            follower = None
            if (turns - ahead) % 2 == 1:
                if not is_decided:
                    chance = win_chances(world)[self.trials.seat]
                    is_decided = ahead > 1 and not DECIDED < chance < 1 - DECIDED
                total += chance
                looks += 1
        return total / looks

    def play_until(self, world: World, turn: i64, follower: Follower | None, salt: i64) -> None:
        work: i64 = 0
        while world.outcome is None and world.turn < turn and work < WORK_PER_TURN:
            if not world.options:
                work += move(world, False)
                continue
            work += len(world.options)
            option = OPEN
            if follower is not None:
                option = follower.next_option(world)
            if option == OPEN:
                option = world.options[0]
                if world.frames or world.value(world.asked, world.rules.plays) < MAX_PLAYS:
                    option = most_appealing(world, self.evaluator, salt)
            answer(world, option)


def _may_overtake(plan: Plan, leader: Plan) -> bool:
    squares = 0.0
    for index in range(len(plan.results)):
        gap = leader.results[index] - plan.results[index]
        squares += gap * gap
    return leader.total - plan.total + MIN_GAIN * len(plan.results) < CONFIDENCE * sqrt(squares)


def _total(plan: Plan) -> float:
    return plan.total


def _mean(results: list[float]) -> float:
    return sum(results) / len(results)
