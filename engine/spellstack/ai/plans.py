"""A plan for the rest of a turn, and how it is followed in a sample."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.trials import Trials
from spellstack.kernel.loop import answer, is_priority_due, move, pass_unasked
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import PASS
from spellstack.kernel.world import World

OPEN: Final[i64] = -1  # No option is this. The plan leaves the question open.
MAX_MOVES: Final[i64] = 2_000
HASH_MASK: Final[i64] = (1 << 52) - 1


@final
class Plan:
    """Plays to make in order, each as the keys of its answers."""

    def __init__(self, plays: list[list[i64]], is_whole: bool, lead: i64) -> None:
        self.plays: Final = plays
        self.is_whole: Final = is_whole  # A pass follows them. If not, the rest goes by appeal.
        self.lead: Final = lead  # As the next turn begins, if no opponent responds.
        self.results: Final[list[float]] = []  # Of its rollouts, one for each sample.
        self.total = 0.0  # Their sum, and what its lead counts for.


@final
class Follower:
    """Makes a plan's plays, as far as a sample allows."""

    def __init__(self, root: World, trials: Trials, plan: Plan) -> None:
        self._step: Final = root.step
        self._trials: Final = trials
        self._plan: Final = plan
        self._begun: i64 = 0  # Plays.
        self._keys = EMPTY  # Those of the play in progress,
        self._answered: i64 = 0  # and how many of them are used.

    def next_option(self, world: World) -> i64:
        if world.asked != self._trials.seat or len(world.options) == 1:
            return OPEN
        if self._begun > 0 and world.frames:
            return self._take(world)
        if self._begun > 0 and (world.stack or world.step is not self._step):
            return OPEN
        plays = self._plan.plays
        while self._begun < len(plays):
            self._keys, self._answered = plays[self._begun], 0
            self._begun += 1
            option = self._take(world)
            if option != OPEN:
                return option
        self._keys = EMPTY
        if self._plan.is_whole and world.options[0] == PASS:
            return PASS
        return OPEN

    def _take(self, world: World) -> i64:
        if self._answered < len(self._keys):
            key = self._keys[self._answered]
            for option in world.options:
                if option == key or (key < 0 and self._trials.key_of(world, option) == key):
                    self._answered += 1
                    return option
        return OPEN


def foreseen_choices(root: World, trials: Trials, plan: Plan) -> dict[int, int]:
    """If no opponent responds: the index of the plan's option, by each question's fingerprint."""
    world, follower = root.copy(), Follower(root, trials, plan)
    choices: dict[int, int] = {}
    for _ in range(MAX_MOVES):
        if world.outcome is not None or world.turn > root.turn:
            break
        if len(world.options) == 1:
            answer(world, world.options[0])
        elif world.options:
            option = follower.next_option(world)
            if option == OPEN:
                break
            choices[fingerprint(world)] = world.options.index(option)
            answer(world, option)
        elif is_priority_due(world) and not trials.is_next(world):
            pass_unasked(world)
        else:
            move(world, False)
    return choices


def fingerprint(world: World) -> int:
    """Of what the asked seat sees. It leaves out refs, which differ from sample to sample."""
    ranks, seat = world.config.card_ranks, world.asked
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
    total: i64 = 0
    for mark in marks:
        total = (total * 1_021 + mark) & HASH_MASK
    return total
