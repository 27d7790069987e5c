"""How many turns it takes to get about a board. Every game on one board shares the answers."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from heapq import heappop, heappush

from spellstack_clients.sdk import Board

PER_POINT = 0.02  # Of a turn. Of two ways that take as many turns, the shorter leaves more choice.
FIELDS_KEPT = 2_000

Tolls = tuple[tuple[str, float], ...]  # For each terrain, the turns that a stop there is worth.


class Routes:
    def __init__(self, board: Board) -> None:
        self.spots = {spot.place: spot for spot in board.spots}
        self.named = {spot.name: spot for spot in board.spots}
        self.terrains = {spot.terrain: spot for spot in board.spots}  # One of each.
        self.steepest = max(spot.cost for spot in board.spots)
        self.moves = cache(self._moves)
        self.turns_to = lru_cache(FIELDS_KEPT)(self._turns_to)
        self._ways_in = cache(self._reversed_moves)

    def having(self, feature: str) -> list[int]:
        return [place for place, spot in self.spots.items() if spot.feature == feature]

    def _moves(self, start: int, points: int) -> Mapping[int, int]:
        """Where one move can end, and for how many points."""
        costs: dict[int, int] = {}
        pending = [(0, start)]
        while pending:
            cost, place = heappop(pending)
            if place not in costs:
                costs[place] = cost
                for other in self.spots[place].neighbours:
                    further = cost + self.spots[other].cost
                    if further <= points:
                        heappush(pending, (further, other))
        return costs

    def _reversed_moves(self, points: int) -> Mapping[int, list[tuple[int, float]]]:
        ways: dict[int, list[tuple[int, float]]] = {place: [] for place in self.spots}
        for start in self.spots:
            for end, cost in self.moves(start, points).items():
                ways[end].append((start, 1 + PER_POINT * cost))
        return ways

    def _turns_to(self, goals: tuple[int, ...], points: int, tolls: Tolls) -> Mapping[int, float]:
        """From each hex to the nearest goal, with the toll of every stop on the way."""
        toll_of, ways = dict(tolls), self._ways_in(points)
        turns = dict.fromkeys(self.spots, math.inf) | dict.fromkeys(goals, 0.0)
        pending = [(0.0, goal) for goal in sorted(goals)]
        while pending:
            left, place = heappop(pending)
            if left == turns[place]:
                left += toll_of[self.spots[place].terrain]
                for start, step in ways[place]:
                    if left + step < turns[start]:
                        turns[start] = left + step
                        heappush(pending, (left + step, start))
        # With no way to a goal, one hex is as good as another.
        return {place: left if left < math.inf else 0.0 for place, left in turns.items()}


@lru_cache(maxsize=4)
def routes_on(board: Board) -> Routes:
    return Routes(board)
