"""Hex geometry for any game: neighbours, cheapest routes, lines of sight and connected areas.

A hex is a number, row by row from the top left. Odd rows lie half a hex to the right.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Final, final

from mypy_extensions import i64

HOLE: Final = 0  # The cost of a place in the rectangle that is no hex.

_EVEN_ROW: Final = [(-1, -1), (0, -1), (-1, 0), (1, 0), (-1, 1), (0, 1)]
_ODD_ROW: Final = [(0, -1), (1, -1), (-1, 0), (1, 0), (0, 1), (1, 1)]
# The directions, clockwise. Each is opposite the one that is three further on.
COMPASS: Final[list[str]] = ["NE", "E", "SE", "SW", "W", "NW"]
_CLOCKWISE: Final = [1, 3, 5, 4, 2, 0]  # Where each is in the two lists above.
_NUDGE: Final = 1e-6  # Takes a line off the edge between two hexes, to one side or the other.


@final
class Routes:
    """Every hex that can be reached from one, the cheapest first, and what each costs."""

    def __init__(self, size: i64) -> None:
        self.order: Final[list[i64]] = []
        self.costs: Final[list[i64]] = [-1] * size


@final
class Grid:
    """`costs` says what it takes to enter each hex, and `clear` whether one can see across it."""

    def __init__(self, columns: i64, costs: list[i64], clear: list[bool]) -> None:
        self.columns: Final = columns
        self.rows: Final[i64] = len(costs) // columns
        self.costs: Final = costs
        self.clear: Final = clear
        self.hexes: Final[list[i64]] = [at for at in range(len(costs)) if costs[at] != HOLE]
        self.neighbours: Final[list[list[i64]]] = [self._around(at) for at in range(len(costs))]
        # Worked out when first needed, and then kept.
        self._routes: Final[dict[int, Routes]] = {}
        self._sights: Final[dict[int, bool]] = {}

    def _around(self, at: i64) -> list[i64]:
        found: list[i64] = []
        row = at // self.columns
        for across, down in _ODD_ROW if row % 2 else _EVEN_ROW:
            other = self.at(at % self.columns + across, row + down)
            if other >= 0:
                found.append(other)
        return found

    def toward(self, at: i64, direction: i64) -> i64:
        """The next hex in a direction of `COMPASS`, or -1."""
        row = at // self.columns
        across, down = (_ODD_ROW if row % 2 else _EVEN_ROW)[_CLOCKWISE[direction]]
        return self.at(at % self.columns + across, row + down)

    def at(self, column: i64, row: i64) -> i64:
        """The hex there, or -1."""
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            return -1
        if self.costs[row * self.columns + column] == HOLE:
            return -1
        return row * self.columns + column

    def _slant(self, at: i64) -> i64:
        """Its column along an axis that leans with the rows."""
        return at % self.columns - at // self.columns // 2

    def distance(self, one: i64, other: i64) -> i64:
        across: int = self._slant(other) - self._slant(one)
        down: int = other // self.columns - one // self.columns
        return max(abs(across), abs(down), abs(across + down))

    def routes(self, start: i64) -> Routes:
        known = self._routes.get(start)
        if known is not None:
            return known
        routes = Routes(len(self.costs))
        pending: list[tuple[int, int]] = [(0, start)]
        while pending:
            cost, at = heappop(pending)
            if routes.costs[at] < 0:
                routes.costs[at] = cost
                routes.order.append(at)
                for other in self.neighbours[at]:
                    if routes.costs[other] < 0:
                        heappush(pending, (cost + self.costs[other], other))
        self._routes[start] = routes
        return routes

    def in_sight(self, one: i64, other: i64) -> bool:
        """Whether the hexes between two centres are clear. Along an edge, either side will do."""
        low, high = min(one, other), max(one, other)
        key: int = low * len(self.costs) + high
        seen = self._sights.get(key)
        if seen is None:
            seen = self._is_clear(low, high, _NUDGE) or self._is_clear(low, high, -_NUDGE)
            self._sights[key] = seen
        return seen

    def _is_clear(self, one: i64, other: i64, nudge: float) -> bool:
        steps: int = self.distance(one, other)
        slant: int = self._slant(one)
        row: int = one // self.columns
        across: int = self._slant(other) - slant
        down: int = other // self.columns - row
        for step in range(1, steps):
            part = step / steps
            crossed = self._holding(slant + across * part + nudge, row + down * part + 2 * nudge)
            if crossed < 0 or not self.clear[crossed]:
                return False
        return True

    def _holding(self, slant: float, row: float) -> i64:
        """The hex that a point is in. Of its three axes, the one that rounds worst gives way."""
        third = -slant - row
        near_slant, near_row, near_third = round(slant), round(row), round(third)
        off_slant, off_row = abs(near_slant - slant), abs(near_row - row)
        off_third = abs(near_third - third)
        if off_slant > off_row and off_slant > off_third:
            near_slant = -near_row - near_third
        elif off_row > off_third:
            near_row = -near_slant - near_third
        return self.at(near_slant + near_row // 2, near_row)

    def areas(self, members: list[bool]) -> list[i64]:
        """For each hex, which connected area of `members` it is in, from 1; 0 for the others."""
        areas: list[i64] = [0] * len(self.costs)
        count: i64 = 0
        for first in self.hexes:
            if members[first] and areas[first] == 0:
                count += 1
                areas[first] = count
                pending = [first]
                while pending:
                    for other in self.neighbours[pending.pop()]:
                        if members[other] and areas[other] == 0:
                            areas[other] = count
                            pending.append(other)
        return areas
