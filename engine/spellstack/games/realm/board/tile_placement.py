"""Laying the tiles (R8).

Every part of a tile must meet a road that is there already. So all the clearings of a finished map
have a path to the first tile, and a tile with two separate paths is joined on both.
"""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.realm.board.layout import AROUND, COLUMNS, ROWS, make_layout
from spellstack.games.realm.board.tiles import EDGES, PrintedTile, TileSet
from spellstack.kernel.chance import Chance
from spellstack.kernel.programs import EMPTY
from spellstack.kernel.refs import NOBODY

MAX_TRIES: Final = 200
_MIDDLE: Final = ROWS // 2 * COLUMNS + COLUMNS // 2
_ALL_EDGES: Final = (1 << EDGES) - 1


def _rotated(edges: i64, rotation: i64) -> i64:
    return ((edges << rotation) | (edges >> (EDGES - rotation))) & _ALL_EDGES


@final
class _Placement:
    def __init__(self, tiles: TileSet) -> None:
        self.tiles = tiles.tiles
        self.cells: list[i64] = [NOBODY] * len(tiles.tiles)
        self.rotations: list[i64] = [0] * len(tiles.tiles)
        # For each free cell, as masks of directions: where tiles lie, and where their roads end.
        self.touched: list[i64] = [0] * (COLUMNS * ROWS)
        self.roads: list[i64] = [0] * (COLUMNS * ROWS)
        self.taken: i64 = 0

    def lay(self, index: i64, cell: i64, rotation: i64) -> None:
        self.cells[index] = cell
        self.rotations[index] = rotation
        self.taken |= 1 << cell
        roads = _rotated(self.tiles[index].roads, rotation)
        for direction in range(EDGES):
            other = AROUND[cell][direction]
            if other != NOBODY:
                back = (direction + EDGES // 2) % EDGES
                self.touched[other] |= 1 << back
                self.roads[other] |= ((roads >> direction) & 1) << back

    def fits(self, tile: PrintedTile, cell: i64, rotation: i64) -> bool:
        roads = self.roads[cell]
        if _rotated(tile.roads, rotation) & self.touched[cell] != roads:
            return False
        return all(_rotated(network, rotation) & roads != 0 for network in tile.networks)

    def lay_anywhere(self, index: i64, chance: Chance) -> bool:
        tile = self.tiles[index]
        fitting: list[i64] = []
        for cell in range(COLUMNS * ROWS):
            if self.roads[cell] and not (self.taken >> cell) & 1:
                for rotation in range(EDGES):
                    if self.fits(tile, cell, rotation):
                        fitting.append(cell * EDGES + rotation)
        if fitting:
            chosen = fitting[chance.below(len(fitting))]
            self.lay(index, chosen // EDGES, chosen % EDGES)
        return len(fitting) > 0


def try_layout(tiles: TileSet, chance: Chance) -> list[i64]:
    """A layout, or an empty list if this deal cannot be finished."""
    table = _Placement(tiles)
    table.lay(0, _MIDDLE, chance.below(EDGES))
    waiting: list[i64] = [index for index in range(1, tiles.hexes)]  # noqa: C416
    chance.shuffle(waiting)
    while waiting:
        left = [index for index in waiting if not table.lay_anywhere(index, chance)]
        if len(left) == len(waiting):
            return EMPTY
        waiting = left
    return make_layout(table.cells, table.rotations, [tile.first_side for tile in tiles.tiles])


def lay_tiles(tiles: TileSet, chance: Chance) -> list[i64]:
    """Deals until a laying is finished. Tiles that seldom allow one lie as in their example."""
    for _ in range(MAX_TRIES):
        layout = try_layout(tiles, chance)
        if layout:
            return layout
    return tiles.example
