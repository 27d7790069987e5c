"""Hex geometry for any game: neighbours, cheapest routes, lines of sight and connected areas.

A hex is a number, row by row from the top left. Odd rows lie half a hex to the right.
"""

from heapq import heappop, heappush
from string import ascii_uppercase
from typing import Final, final

from mypy_extensions import i64

HOLE: Final = 0  # The cost of a place in the rectangle that is no hex.

# The directions, clockwise. Each is opposite the one that is three further on.
COMPASS: Final[list[str]] = ["NE", "E", "SE", "SW", "W", "NW"]
_EVEN_ROW: Final = [(0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
_ODD_ROW: Final = [(1, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (0, -1)]


def hex_names(columns: int, count: int) -> list[str]:
    """A column's letter and a row's number, from "A1"."""
    return [f"{ascii_uppercase[at % columns]}{at // columns + 1}" for at in range(count)]


@final
class PathCosts:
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
        self._path_costs: Final[dict[int, PathCosts]] = {}
        self._sights: Final[dict[int, bool]] = {}

    def _around(self, at: i64) -> list[i64]:
        others = [self.toward(at, direction) for direction in range(len(COMPASS))]
        return sorted([other for other in others if other >= 0])

    def toward(self, at: i64, direction: i64) -> i64:
        """The next hex in a direction of `COMPASS`, or -1."""
        row = at // self.columns
        across, down = (_ODD_ROW if row % 2 else _EVEN_ROW)[direction]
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

    def path_costs(self, start: i64) -> PathCosts:
        known = self._path_costs.get(start)
        if known is not None:
            return known
        paths = PathCosts(len(self.costs))
        pending: list[tuple[int, int]] = [(0, start)]
        while pending:
            cost, at = heappop(pending)
            if paths.costs[at] < 0:
                paths.costs[at] = cost
                paths.order.append(at)
                for other in self.neighbours[at]:
                    if paths.costs[other] < 0:
                        heappush(pending, (cost + self.costs[other], other))
        self._path_costs[start] = paths
        return paths

    def in_sight(self, one: i64, other: i64) -> bool:
        """Whether the hexes between two centres are clear. Along an edge, either side will do."""
        low, high = min(one, other), max(one, other)
        key: int = low * len(self.costs) + high
        seen = self._sights.get(key)
        if seen is None:
            seen = self._is_clear(low, high)
            self._sights[key] = seen
        return seen

    def _is_clear(self, low: i64, high: i64) -> bool:
        """In whole numbers: a hex is 2 wide and 4 high, and the rows are 3 apart."""
        column: int = low % self.columns
        row: int = low // self.columns
        far_column: int = high % self.columns
        far_row: int = high // self.columns
        start = 2 * column + row % 2
        across, down = 2 * far_column + far_row % 2 - start, 3 * (far_row - row)
        length = 3 * across * across + down * down
        reach = max(2 * abs(across), abs(across) + down)  # Of a hex's corners, aside from the line.
        touched: list[int] = []  # Two that touch the line side by side have it as their edge.
        for each_row in range(row, far_row + 1):
            for each_column in range(min(column, far_column) - 1, max(column, far_column) + 2):
                x, y = 2 * each_column + each_row % 2 - start, 3 * (each_row - row)
                along, aside = 3 * across * x + down * y, abs(across * y - down * x)
                if aside > reach or not 0 < along < length:
                    continue
                at = self.at(each_column, each_row)
                if at < 0 or not self.clear[at]:
                    if aside < reach or along in touched:
                        return False
                    touched.append(along)
        return True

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
