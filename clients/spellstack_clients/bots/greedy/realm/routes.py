"""Where a roll can end, and how many turns it takes to end one at a goal.

The whole roll must be used, so a near clearing can be harder to reach than a far one.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from spellstack_clients.bots.greedy.realm.dice import FACES, at_most
from spellstack_clients.sdk import Board, Path

NOWHERE = -1
OUT_OF_REACH = 40.0  # In turns.
CLOSE_ENOUGH = 0.25
SEARCH_DICE = {"hidden": 1, "secret": 2}
CAVE, CAVE_WITH_STEED = 3, 4


class Clearing(NamedTuple):
    place: int
    cost: int
    paths: tuple[Path, ...]
    is_dwelling: bool


class Ends(NamedTuple):
    """Where a move can end: for sure, and beyond a search with some dice."""

    sure: frozenset[int]
    concealed: frozenset[tuple[int, int]] = frozenset()

    def best(self, worth: Callable[[int], float], craft: int) -> float:
        best = sure = max(map(worth, self.sure))
        for dice, place in self.concealed:
            best = max(best, sure + at_most(dice, craft) * (worth(place) - sure))
        return best


class Routes:
    def __init__(self, clearings: Iterable[Clearing]) -> None:
        self.clearings = {each.place: each for each in clearings}
        self.ends = cache(self._ends)
        self.turns_to = lru_cache(maxsize=200)(self._turns_to)

    def beyond(self, at: int, other: int, left: int) -> Ends:
        return self.ends(other, at, left - self.clearings[other].cost)

    def dice_for(self, at: int, other: int) -> int:
        return next(SEARCH_DICE[path.kind] for path in self.clearings[at].paths if path.to == other)

    def _ends(self, at: int, before: int, left: int) -> Ends:
        here = self.clearings[at]
        paths = [path for path in here.paths if path.to != before]
        onward = [path.to for path in paths if path.kind not in SEARCH_DICE]
        if not onward:  # Only a dead end lets one turn back.
            onward = [path.to for path in here.paths if path.to == before]
        affordable = [other for other in onward if self.clearings[other].cost <= left]
        may_stop = before != NOWHERE and (here.is_dwelling or affordable != onward)
        sure = {at} if may_stop or not affordable else set()
        concealed: set[tuple[int, int]] = set()
        for other in affordable:
            ends = self.beyond(at, other, left)
            sure |= ends.sure
            concealed |= ends.concealed
        for path in paths:
            if path.kind in SEARCH_DICE and self.clearings[path.to].cost <= left:
                found = self.beyond(at, path.to, left).sure
                concealed |= {(SEARCH_DICE[path.kind], place) for place in found}
        return Ends(frozenset(sure), frozenset(each for each in concealed if each[1] not in sure))

    def _turns_to(self, goals: frozenset[int], craft: int, haste: int) -> Mapping[int, float]:
        """The moves that it takes from each clearing, on average, by value iteration."""
        rolls = {
            place: [self.ends(place, NOWHERE, max(face + haste, 0)) for face in FACES]
            for place in self._outward_from(goals)
        }
        turns = dict.fromkeys(self.clearings, OUT_OF_REACH)
        ending = dict.fromkeys(turns, -OUT_OF_REACH) | dict.fromkeys(goals, 0.0)
        worth, is_settled = ending.__getitem__, False
        while not is_settled:
            is_settled = True
            for place, moves in rolls.items():
                left = 1 - sum([ends.best(worth, craft) for ends in moves]) / len(moves)
                if left < turns[place]:
                    is_settled = is_settled and turns[place] - left < CLOSE_ENOUGH
                    turns[place] = left
                    ending[place] = max(ending[place], -left)
        return turns

    def _outward_from(self, goals: frozenset[int]) -> list[int]:
        """In this order the numbers settle soonest."""
        order, seen = sorted(goals), set(goals)
        for place in order:
            fresh = [path.to for path in self.clearings[place].paths if path.to not in seen]
            order += fresh
            seen.update(fresh)
        return order


def routes_on(board: Board, has_steed: bool) -> Routes:
    """Revealing a counter makes a new board, but seldom new routes."""
    costs = {CAVE: CAVE_WITH_STEED} if has_steed else {}
    return _routes(
        tuple(
            (spot.place, costs.get(spot.cost, spot.cost), spot.paths, "dwelling" in spot.tags)
            for spot in board.spots
        )
    )


@lru_cache(maxsize=16)
def _routes(clearings: tuple[tuple[int, int, tuple[Path, ...], bool], ...]) -> Routes:
    return Routes(map(Clearing._make, clearings))
