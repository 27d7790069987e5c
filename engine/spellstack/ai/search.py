"""The `search` bot: it plans the turn, and then races the best plans in the same samples."""

from math import inf, sqrt
from time import monotonic
from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import POINTLESS, Evaluator, most_appealing
from spellstack.ai.greedy import MAX_WORK, option_scores
from spellstack.ai.planner import Plan, Planner
from spellstack.ai.rollout import HOPELESS_GAP, MAX_PLAYS, WORK_PER_TURN, win_chances
from spellstack.ai.trials import Trials, slowdown
from spellstack.kernel.config import Config
from spellstack.kernel.loop import answer, is_priority_due, move, pass_unasked
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import PASS
from spellstack.kernel.sampler import sample
from spellstack.kernel.world import World

K: Final[list[float]] = [0.15, 24.0, 6.0, 1.0, 2.2, 1.0, 2.0, 0.005, 0.02, 100.0, 16.0, 4.0]
MIN_PLANS: Final[i64] = 4
MIN_SAMPLES: Final[i64] = 8  # Before a plan can be called worse than another, or no different.
HASH_MASK: Final[i64] = (1 << 52) - 1


@final
class Analysis:
    """What a search found. The lists have an entry for each option."""

    def __init__(self, best: int, count: int) -> None:
        self.best = best  # The index of the option to take.
        self.visits: list[int] = [0] * count  # The rollouts that began with it.
        self.values: list[float | None] = [None] * count  # The seat's chance to win after it.
        # For each later question that the best plan foresees: the option's index, and its value.
        self._foreseen: dict[int, tuple[int, float | None]] = {}


def default_iterations(config: Config) -> int:
    evaluator: Evaluator = config.evaluator
    return evaluator.iterations // slowdown(config)


def search(
    world: World, seed: int, iterations: int, seconds: float, earlier: Analysis | None
) -> Analysis:
    """`world` may be the true one: only samples of it are read (K26)."""
    root = sample(world, world.asked, seed)
    foreseen = {} if earlier is None or not K[5] else earlier._foreseen
    expected = foreseen.get(_fingerprint(root))
    if expected is None:
        analysis = _Search(root, seed, iterations, seconds).run()
    else:
        analysis = Analysis(expected[0], len(root.options))
        analysis.values[analysis.best] = expected[1]
    analysis._foreseen = analysis._foreseen or foreseen
    return analysis


@final
class _Search:
    def __init__(self, root: World, seed: int, iterations: int, seconds: float) -> None:
        self.root: Final = root
        self.seed: Final = seed
        self.iterations: Final = iterations
        self.seconds: Final = seconds
        self.start: Final = monotonic()
        self.trials: Final = Trials(root, MAX_WORK, int(K[11]))
        self.evaluator: Final = self.trials.evaluator
        self.done: i64 = 0

    def spent(self) -> float:
        """The share of the budget that is used."""
        if self.iterations <= 0 or self.seconds <= 0:
            return inf
        return max(float(self.done) / self.iterations, (monotonic() - self.start) / self.seconds)

    def run(self) -> Analysis:
        root = self.root
        is_plannable = True
        for option in root.options:
            is_plannable = is_plannable and self.evaluator.trials(root, option) == 1
        plans = self.plan_turn() if is_plannable else self.plan_options()
        best = self.race(plans)
        analysis = Analysis(self.index_of(best), len(root.options))
        for plan in plans:
            index, count = self.index_of(plan), len(plan.results)
            analysis.visits[index] += count
            if count > 0:  # It left the race early, so its samples' luck is taken out.
                value = _mean(best.results) + _mean(plan.results) - _mean(best.results[:count])
                known = analysis.values[index]
                if plan is best or (index != analysis.best and (known is None or value > known)):
                    analysis.values[index] = min(max(value, 0.0), 1.0)
        self.foresee(best, analysis)
        return analysis

    def index_of(self, plan: Plan) -> int:
        return self.root.options.index(plan.plays[0][0])

    def plan_turn(self) -> list[Plan]:
        planner = Planner(self.root, self.trials)
        planner.begin()
        self.done = planner.tried // 2
        while self.spent() < K[0] and planner.deepen():
            self.trials.work = 0
            self.done = planner.tried // 2
        return planner.best_plans(self.room(), int(K[9]))

    def plan_options(self) -> list[Plan]:
        """Where chance rules, one sample says too little for a plan of several plays."""
        scores, options = option_scores(self.root, self.seed), self.root.options
        ranks = sorted([(-scores[index], index) for index in range(len(scores))])
        ranks = [rank for rank in ranks if -rank[0] > POINTLESS] or ranks[:1]
        return [Plan([[options[index]]], False, -rank) for rank, index in ranks[: self.room()]]

    def room(self) -> i64:
        """How many plans the budget can race. With only a clock, it goes by the default."""
        budget = self.iterations
        if budget > MAX_ITERATIONS:
            budget = default_iterations(self.root.config)
        return max(budget // int(K[1]), MIN_PLANS)

    def race(self, plans: list[Plan]) -> Plan:
        """Successive halving, with common random numbers: each sample serves every plan."""
        alive = plans.copy()
        for plan in plans:
            behind = min(float(plans[0].lead - plan.lead), HOPELESS_GAP)
            plan.total = -float(self.evaluator.trust) * behind / HOPELESS_GAP
        rounds = (len(plans) - 1).bit_length()
        begun, samples = self.spent(), 0
        share = K[2] if len(plans) > 4 else K[10]
        while len(alive) > 1 and self.spent() < 1 and samples < max(self.iterations / share, 8.0):
            samples += 1
            dealt = sample(self.root, self.trials.seat, self.seed + samples)
            salt = dealt.chance.copy().word() | 1
            for plan in alive:
                if self.seconds < monotonic() - self.start:
                    return alive[0]
                plan.results.append(self.rollout(dealt.copy(), plan, salt))
                plan.total += plan.results[-1]
            self.done += len(alive)
            alive.sort(key=_total, reverse=True)
            progress = min((self.spent() - begun) / (1 - begun), 1.0)
            alive = alive[: max(len(plans) >> int(progress * rounds), 2)]
            if samples >= MIN_SAMPLES and samples % 4 == 0:
                alive = alive[:1] + [plan for plan in alive[1:] if _may_overtake(plan, alive[0])]
        return alive[0]

    def rollout(self, world: World, plan: Plan, salt: i64) -> float:
        """Our chance to win, averaged over the starts of the next few turns."""
        follower = _Follower(self.root, self.trials, plan)
        seat, turn = self.trials.seat, world.turn
        turns = self.evaluator.horizon + world.config.players - 2
        total, weights, weight = 0.0, 0.0, 1.0
        chance, is_decided = 0.0, False
        for ahead in range(turns):
            work: i64 = 0
            if is_decided:
                work = WORK_PER_TURN
            while world.outcome is None and world.turn <= turn + ahead and work < WORK_PER_TURN:
                if not world.options:
                    work += move(world, False)
                    continue
                work += len(world.options)
                option = follower.next_option(world) if ahead == 0 else POINTLESS
                if option == POINTLESS:
                    option = _usual_answer(world, self.trials, salt)
                answer(world, option)
            if (turns - 1 - ahead) % int(K[6]) == 0:
                if not is_decided:
                    chance = win_chances(world)[seat]
                    is_decided = ahead > 1 and (chance < K[8] or chance > 1 - K[8])
                total += weight * chance
                weights += weight
                weight *= K[3]
        return total / weights

    def foresee(self, plan: Plan, analysis: Analysis) -> None:
        """Notes the questions that a plan meets if all goes as planned, to spare their searches."""
        world, trials = self.root.copy(), self.trials
        follower = _Follower(self.root, trials, plan)
        value = analysis.values[analysis.best]
        for _ in range(WORK_PER_TURN):
            if world.outcome is not None or world.turn > self.root.turn:
                return
            if len(world.options) == 1:
                answer(world, world.options[0])
            elif world.options:
                option = follower.next_option(world)
                if option == POINTLESS:
                    return
                analysis._foreseen[_fingerprint(world)] = world.options.index(option), value
                answer(world, option)
            elif is_priority_due(world) and not trials.is_next(world):
                pass_unasked(world)
            else:
                move(world, False)


MAX_ITERATIONS: Final = 1 << 40  # Stands for no limit.


@final
class _Follower:
    """Makes a plan's plays, as far as a sample allows."""

    def __init__(self, root: World, trials: Trials, plan: Plan) -> None:
        self._step: Final = root.step
        self._trials: Final = trials
        self._plan: Final = plan
        self._begun: i64 = 0  # Plays.
        self._keys = EMPTY  # Those of the play in progress,
        self._answered: i64 = 0  # and how many of them are used.

    def next_option(self, world: World) -> i64:
        """POINTLESS where the plan has nothing to say."""
        if world.asked != self._trials.seat or len(world.options) == 1:
            return POINTLESS
        if self._begun > 0 and world.frames:
            if self._answered == len(self._keys):
                return POINTLESS
            return self._take(world)
        if self._begun > 0 and (world.stack or world.step is not self._step):
            return POINTLESS
        plays = self._plan.plays
        while self._begun < len(plays):
            self._keys, self._answered = plays[self._begun], 0
            self._begun += 1
            option = self._take(world)
            if option != POINTLESS:
                return option
        self._answered = len(self._keys)
        if self._plan.is_whole and world.options[0] == PASS:
            return PASS
        return POINTLESS

    def _take(self, world: World) -> i64:
        key = self._keys[self._answered]
        for option in world.options:
            if option == key or (key < 0 and self._trials.key_of(world, option) == key):
                self._answered += 1
                return option
        return POINTLESS


def _usual_answer(world: World, trials: Trials, salt: i64) -> i64:
    if not world.frames and world.value(world.asked, world.rules.plays) >= MAX_PLAYS:
        return world.options[0]
    return most_appealing(world, trials.evaluator, salt)


def _may_overtake(plan: Plan, leader: Plan) -> bool:
    """Unless it is clearly worse, or has had the same result in every sample."""
    squares = 0.0
    for index in range(len(plan.results)):
        gap = leader.results[index] - plan.results[index]
        squares += gap * gap
    return leader.total - plan.total + K[7] * len(plan.results) < K[4] * sqrt(squares)


def _fingerprint(world: World) -> int:
    """Of what the asked seat sees. It leaves out refs, which differ from sample to sample."""
    ranks, seat = world.config.card_ranks, world.asked
    total: i64 = 0
    marks: list[i64] = [world.turn, seat, len(world.options), len(world.all_hooks)]
    marks += [world.rules.steps.index(world.step), *world.values]
    for frame in world.frames:
        marks += [ranks.get(frame.program.card, 0), len(frame.program.ops), frame.position]
        marks += [len(values) for values in frame.slots]
    for pile in world.piles:
        marks.append(len(pile))
        for obj in pile:
            if (obj.known >> seat) & 1:
                marks += [ranks.get(obj.card.id, 0), obj.flags, obj.damage, obj.place]
    for mark in marks:
        total = (total * 1_021 + mark) & HASH_MASK
    return total


def _total(plan: Plan) -> float:
    return plan.total


def _mean(results: list[float]) -> float:
    return sum(results) / len(results)
