"""Scores each option by what it does in a sample. The `greedy` bot takes the highest."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import POINTLESS, WIN
from spellstack.ai.trials import Play, Trials
from spellstack.kernel.loop import move
from spellstack.kernel.refs import PASS
from spellstack.kernel.sampler import sample
from spellstack.kernel.world import World

MAX_WORK: Final[i64] = 100_000  # After this much, the less appealing options go untried.
CHANCE_TRIALS: Final[i64] = 8  # The fewest for an option that flips a coin or rolls a die.
MAX_BLOWS: Final[i64] = 4  # It looks for a win if this many more plays like the best would do.


@final
class Scorer:
    """`world` may be the true one: only samples of it are read (K26)."""

    def __init__(self, world: World, seed: int, work_limit: i64) -> None:
        self._source: Final = world
        self._seed: Final = seed
        self._samples: Final = [sample(world, world.asked, seed)]
        self._baselines: Final[list[i64]] = []  # For each sample.
        self._trials: Final = Trials(self._samples[0], work_limit)
        self._nearest: Play | None = None  # The play that leaves the least life to take,
        self._nearest_index: i64 = 0  # the option that begins it,
        self._life_to_take: i64 = 0  # and what the least harmful play leaves.
        self.is_complete = True  # The work limit was not reached.

    def scores(self) -> list[int]:
        """What each option gains in worth, over passing or else over the first option."""
        world, trials = self._samples[0], self._trials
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
            elif self._may_go_on():
                scores[index] = self._gain(index, count)
        most = max(scores)
        if most < WIN // 4 and self._finds_win():
            scores[self._nearest_index] = WIN
        elif scores.count(most) > 1:
            equals = [indexes[option] for option in ranked if scores[indexes[option]] == most]
            scores[equals[0]] += 1
        return scores

    def _may_go_on(self) -> bool:
        self.is_complete = not self._trials.is_spent()
        return self.is_complete

    def _gain(self, index: i64, count: i64) -> i64:
        total: i64 = 0
        tried: i64 = 0
        while tried < count and (tried == 0 or self._may_go_on()):
            if tried == len(self._samples):
                self._samples.append(sample(self._source, self._trials.seat, self._seed + tried))
            if tried == len(self._baselines):
                self._baselines.append(self._best_lead(tried, 0))
            self._trials.met_chance = False
            if index > 0:
                total += self._best_lead(tried, index) - self._baselines[tried]
            if self._trials.met_chance:
                count = max(count, CHANCE_TRIALS)
            tried += 1
        gain = total // tried
        if gain == 0 and self._samples[0].options[0] == PASS and not self._samples[0].frames:
            return -1  # What gains nothing is never done, so no free ability can trap it.
        return gain

    def _best_lead(self, number: i64, index: i64) -> i64:
        world = self._samples[number]
        best = -WIN
        for play in self._trials.plays(world, world.options[index]):
            best = max(best, play.lead)
            self._life_to_take = max(self._life_to_take, play.life_to_take)
            if play.is_certain and _is_nearer(play, self._nearest):
                self._nearest, self._nearest_index = play, index
        return best

    def _finds_win(self) -> bool:
        """Whether it wins in this turn by taking, each time, the play that does most harm."""
        trials, play, before = self._trials, self._nearest, self._life_to_take
        while play is not None and play.lead < WIN:
            world, life = play.world, play.life_to_take
            if life > MAX_BLOWS * (before - life) or not trials.is_next(world):
                return False
            move(world, True)
            play, before = None, life
            for option in world.options:
                if option != PASS and self._may_go_on():
                    for each in trials.plays(world, option):
                        if each.is_certain and each.life_to_take < life and _is_nearer(each, play):
                            play = each
        return play is not None


def _is_nearer(play: Play, other: Play | None) -> bool:
    if other is None or play.life_to_take != other.life_to_take:
        return play.lead > -WIN and (other is None or play.life_to_take < other.life_to_take)
    return play.lead > other.lead
