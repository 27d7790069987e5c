"""Scores each option by what it does in a sample. The `greedy` bot takes the highest."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import POINTLESS, WIN
from spellstack.ai.trials import ENDLESS, Play, Trials, slowdown
from spellstack.kernel.loop import move
from spellstack.kernel.refs import PASS
from spellstack.kernel.sampler import sample
from spellstack.kernel.world import World

MAX_WORK: Final[i64] = 100_000  # After this much, the less appealing options go untried.
QUICK_WORK: Final[i64] = 6_000
SHORTLIST: Final[i64] = 2
WIN_WORK: Final[i64] = 2_000  # For finding a win by several plays.
CHANCE_TRIALS: Final[i64] = 8  # The fewest for an option that flips a coin or rolls a die.
MAX_BLOWS: Final[i64] = 4  # It looks for a win if this many more plays like the best would do.


def option_scores(world: World, seed: int) -> list[int]:
    """What each option gains in worth, over the first, which is the pass if there is one.

    `world` may be the true one, since only samples of it are read (K26).
    """
    return _Scorer(world, seed, MAX_WORK).scores()


def quick_scores(world: World, seed: int) -> list[int] | None:
    """The same, for a server, unless that takes long."""
    scorer = _Scorer(world, seed, QUICK_WORK // slowdown(world.config))
    scores = scorer.scores()
    return None if scorer.trials.is_spent() else scores


def winning_option(world: World, seed: int) -> int | None:
    """The index of one that begins a win in this turn, unless an opponent responds."""
    scorer = _Scorer(world, seed, MAX_WORK)
    scores = scorer.scores()
    return scores.index(max(scores)) if scorer.has_win else None


@final
class _Scorer:
    def __init__(self, world: World, seed: int, work_limit: i64) -> None:
        self._source: Final = world
        self._seed: Final = seed
        self._samples: Final = [sample(world, world.asked, seed)]
        self._baselines: Final[list[i64]] = []  # For each sample.
        self.trials: Final = Trials(self._samples[0], work_limit, SHORTLIST)
        self._nearest: Play | None = None  # The play that leaves the least life to take,
        self._nearest_index: i64 = 0  # the option that begins it,
        self._life_to_take: i64 = 0  # and what the least harmful play leaves.
        self.has_win = False

    def scores(self) -> list[int]:
        world, trials = self._samples[0], self.trials
        indexes = {option: index for index, option in enumerate(world.options)}
        scores: list[int] = [POINTLESS] * len(indexes)
        ranked = trials.by_appeal(world)
        for option in ranked:
            index = indexes[option]
            count = trials.evaluator.trials(world, option)
            if count == 0:
                world.effort = 0
                scores[index] = trials.evaluator.appeal(world, option)
            elif option == PASS:
                scores[index] = 0
            elif not self.trials.is_spent():
                scores[index] = self._gain(index, count)
        most = max(scores)
        self.has_win = self._finds_win()
        if self.has_win:
            scores[self._nearest_index] = max(most + 1, WIN)
        elif scores.count(most) > 1:
            equals = [indexes[option] for option in ranked if scores[indexes[option]] == most]
            scores[equals[0]] += 1
        return scores

    def _gain(self, index: i64, count: i64) -> i64:
        total: i64 = 0
        tried: i64 = 0
        while tried < count and (tried == 0 or not self.trials.is_spent()):
            if tried == len(self._samples):
                self._samples.append(sample(self._source, self.trials.seat, self._seed + tried))
            if tried == len(self._baselines):
                self._baselines.append(self._best_lead(tried, 0))
            self.trials.has_rolled = False
            if index > 0:
                total += self._best_lead(tried, index) - self._baselines[tried]
            if self.trials.has_rolled:
                count = max(count, CHANCE_TRIALS)
            tried += 1
        gain = total // tried
        if gain == 0 and self._samples[0].options[0] == PASS and not self._samples[0].frames:
            return -1  # What gains nothing is never done, so no free ability can trap it.
        return gain

    def _best_lead(self, number: i64, index: i64) -> i64:
        world = self._samples[number]
        plays = self.trials.plays(world, world.options[index])
        best = plays[0]
        for play in plays:
            if play.lead > best.lead:
                best = play
            self._life_to_take = max(self._life_to_take, play.life_to_take)
            if play.is_certain and _is_nearer(play, self._nearest):
                self._nearest, self._nearest_index = play, index
        return max(best.lead, self.trials.lead_by_appeal(best))

    def _finds_win(self) -> bool:
        """Whether it wins in this turn by taking, each time, the play that does most harm."""
        trials, play, before = self.trials, self._nearest, self._life_to_take
        limit = trials.work + WIN_WORK
        while play is not None and play.lead < WIN:
            world, life = play.world, play.life_to_take
            is_in_reach = life <= MAX_BLOWS * (before - life)
            if not (is_in_reach and trials.work < limit and trials.is_next(world)):
                return False
            move(world, True)
            play, before = None, life
            for option in world.options:
                for each in [] if option == PASS else trials.plays(world, option):
                    if each.is_certain and each.life_to_take < life and _is_nearer(each, play):
                        play = each
        return play is not None


def _is_nearer(play: Play, other: Play | None) -> bool:
    if other is None or play.life_to_take != other.life_to_take:
        return play.lead > ENDLESS and (other is None or play.life_to_take < other.life_to_take)
    return play.lead > other.lead
