"""Finds plans for the rest of a turn, by a best-first search over whole plays in one sample."""

from heapq import heappop, heappush
from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.evaluator import WIN
from spellstack.ai.plans import Plan
from spellstack.ai.trials import Play, Trials
from spellstack.kernel.loop import move
from spellstack.kernel.refs import PASS
from spellstack.kernel.world import World

REPETITION: Final[i64] = 100  # The lead that a plan loses for each better one with the same plays.


@final
class Planner:
    def __init__(self, root: World, trials: Trials) -> None:
        self._root: Final = root
        self._trials: Final = trials
        self._plans: Final[list[Plan]] = []
        self._nodes: Final[list[tuple[World, list[list[i64]]]]] = []
        self._queue: Final[list[tuple[int, int, int]]] = []
        self._seen: Final[set[tuple[int, int]]] = set()
        self._has_won = False
        self.tried = 0  # Plays.
        self._expand(root, [])

    def deepen(self) -> bool:
        """Tries each play after the best line that is left, if there is one."""
        if not self._queue or self._has_won:
            return False
        world, plays = self._nodes[heappop(self._queue)[2]]
        move(world, True)
        self._expand(world, plays)
        return True

    def best_plans(self, count: int) -> list[Plan]:
        """Plans with the same lead are nearly always the same plays in another order. Those that
        differ only in targets and the like lose rank, to make room for other ideas."""
        is_priority = not self._root.frames
        seen: set[tuple[int, int]] = set()
        ideas: dict[frozenset[int], int] = {}
        ranks: list[tuple[int, int]] = []
        plans = sorted(self._plans, key=_rank)
        for index, plan in enumerate(plans):
            key = (int(plan.lead), 0 if is_priority else int(plan.plays[0][0]))
            if key not in seen:
                seen.add(key)
                idea = frozenset([int(keys[0]) for keys in plan.plays])
                ideas[idea] = ideas.get(idea, 0) + 1
                ranks.append((REPETITION * ideas[idea] - plan.lead, index))
        return [plans[index] for _, index in sorted(ranks)[:count]]

    def _expand(self, world: World, before: list[list[i64]]) -> None:
        trials = self._trials
        options = trials.by_appeal(world)
        if PASS in options and not world.frames:
            options.remove(PASS)
            if not before:  # First, so that it comes before a play that changes nothing.
                options.insert(0, PASS)
        for option in options:
            if trials.is_spent() and self._plans:
                return
            for play in trials.plays(world, option):
                self.tried += 1
                self._add(play, [*before, play.keys], option == PASS and not world.frames)

    def _add(self, play: Play, plays: list[list[i64]], is_pass: bool) -> None:
        trials, world, root = self._trials, play.world, self._root
        is_response = len(root.stack) > 0 and not root.frames
        is_same_step = world.step is root.step and not is_pass and not is_response
        lead = trials.lead_by_appeal(play)
        key = (int(play.lead), int(lead))
        if key in self._seen and len(plays) > 1:
            return
        self._seen.add(key)
        self._has_won = self._has_won or (play.is_certain and play.lead >= WIN)
        if not (is_same_step and play.is_certain and trials.is_next(world)):
            self._plans.append(Plan(plays, play.lead >= WIN, max(lead, play.lead)))
            return
        self._plans.append(Plan(plays, True, play.lead))
        self._plans.append(Plan(plays, False, lead))
        heappush(self._queue, (-max(lead, play.lead), -play.lead, len(self._nodes)))
        self._nodes.append((world, plays))


def _rank(plan: Plan) -> tuple[int, bool, int]:
    """Among equals, one that leaves nothing open comes first, and then the shortest."""
    return -plan.lead, not plan.is_whole and plan.plays[0][0] != PASS, len(plan.plays)
