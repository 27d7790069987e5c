"""The map as it lies: `World.layout`, which has a run of numbers for each tile."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.games.adventure.hexes import Grid
from spellstack.games.realm.board.tiles import (
    EDGES,
    TILES,
    PathEnd,
    PrintedTile,
    Side,
    TileSet,
    make_place,
    number_of,
    tile_of,
)
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

# The room that there is for the tiles. It keeps a map compact, and small enough to draw.
COLUMNS: Final = 6
ROWS: Final = 5
_GRID: Final = Grid(COLUMNS, [1] * (COLUMNS * ROWS), [True] * (COLUMNS * ROWS))
AROUND: Final[list[list[i64]]] = [
    [_GRID.toward(cell, direction) for direction in range(EDGES)] for cell in range(COLUMNS * ROWS)
]

# A tile's run: its cell of the table, its sixths of a turn clockwise, the side that is up, and
# the tile that lies in each direction.
_CELL: Final = 0
_ROTATION: Final = 1
_SIDE: Final = 2
_NEIGHBOURS: Final = 3
_RUN: Final = _NEIGHBOURS + EDGES


def make_layout(cells: list[i64], rotations: list[i64], sides: list[i64]) -> list[i64]:
    """Each list has an entry for each tile. One that is not on the table has NOBODY as its cell."""
    lying: dict[int, i64] = {cell: tile for tile, cell in enumerate(cells) if cell != NOBODY}
    layout: list[i64] = []
    for tile, cell in enumerate(cells):
        around: list[i64] = [NOBODY] * EDGES if cell == NOBODY else AROUND[cell]
        layout += [cell, rotations[tile], sides[tile]]
        layout += [lying.get(other, NOBODY) for other in around]
    return layout


def tiles_of(world: World) -> TileSet:
    return cast(TileSet, world.config.components[TILES])


def tile_at(world: World, place: i64) -> PrintedTile:
    return tiles_of(world).tiles[tile_of(place)]


def is_valid_layout(world: World) -> bool:
    """Whether `make_layout` could have made the layout."""
    layout = world.layout
    cells, rotations, sides = layout[_CELL::_RUN], layout[_ROTATION::_RUN], layout[_SIDE::_RUN]
    return (
        len(layout) == len(tiles_of(world).tiles) * _RUN
        and all(NOBODY <= cell < COLUMNS * ROWS for cell in cells)
        and all(0 <= rotation < EDGES for rotation in rotations)
        and all(0 <= side <= 1 for side in sides)
        and layout == make_layout(cells, rotations, sides)
    )


def is_place(world: World, place: i64, needs_clearing: bool) -> bool:
    """Whether a card could be there. NOBODY is the place of one that is not on the map."""
    if place == NOBODY:
        return True
    if not 0 <= tile_of(place) < len(tiles_of(world).tiles):
        return False
    if number_of(place) == 0:
        return not needs_clearing
    return number_of(place) in tile_at(world, place).numbers


def cell_of(world: World, tile: i64) -> i64:
    return world.layout[tile * _RUN + _CELL]


def rotation_of(world: World, tile: i64) -> i64:
    return world.layout[tile * _RUN + _ROTATION]


def side_index(world: World, tile: i64) -> i64:
    return world.layout[tile * _RUN + _SIDE]


def side_up(world: World, tiles: TileSet, tile: i64) -> Side:
    return tiles.tiles[tile].sides[side_index(world, tile)]


def clear_table(world: World) -> None:
    tiles = tiles_of(world).tiles
    sides: list[i64] = [tile.first_side for tile in tiles]
    world.layout = make_layout([NOBODY] * len(tiles), [0] * len(tiles), sides)


def turn_over(world: World, tile: i64) -> None:
    world.layout = world.layout.copy()
    world.layout[tile * _RUN + _SIDE] ^= 1


def beside(world: World, tile: i64, direction: i64) -> i64:
    """The next tile in a direction, or NOBODY."""
    return world.layout[tile * _RUN + _NEIGHBOURS + direction]


def are_adjacent(world: World, tile: i64, other: i64) -> bool:
    return any(beside(world, tile, direction) == other for direction in range(EDGES))


def far_end(world: World, tiles: TileSet, tile: i64, path: PathEnd) -> i64:
    """Where a path from a clearing of a tile leads; NOBODY for a road that leaves the map."""
    if path.number:
        return make_place(tile, path.number)
    direction = (path.edge + rotation_of(world, tile)) % EDGES
    other = beside(world, tile, direction)
    if other == NOBODY:
        return NOBODY
    edge = (direction + EDGES + EDGES // 2 - rotation_of(world, other)) % EDGES
    number = side_up(world, tiles, other).exits[edge]
    if number == 0:
        return NOBODY
    return make_place(other, number)


def regions_at(world: World, place: i64) -> i64:
    return side_up(world, tiles_of(world), tile_of(place)).regions[number_of(place)]


def clearing_at(world: World, place: i64) -> i64:
    """For a whole tile, its first clearing."""
    return place if number_of(place) else place + tile_at(world, place).numbers[0]


def hex_of(world: World, place: i64) -> i64:
    """Where the cards of a clearing lie (R20). Each space of a side board keeps its own."""
    if place != NOBODY and tile_at(world, place).is_hex:
        return make_place(tile_of(place), 0)
    return place


def connected(world: World) -> list[i64]:
    """For each tile, a mask of the clearings that have a path of any kind to the first tile."""
    tiles = tiles_of(world)
    reached: list[i64] = [0] * len(tiles.tiles)
    pending: list[i64] = [*tiles.tiles[0].numbers]
    for number in pending:
        reached[0] = reached[0] | 1 << number
    while pending:
        place = pending.pop()
        tile = tile_of(place)
        for path in side_up(world, tiles, tile).paths[number_of(place)]:
            other = far_end(world, tiles, tile, path)
            if other != NOBODY and not (reached[tile_of(other)] >> number_of(other)) & 1:
                reached[tile_of(other)] = reached[tile_of(other)] | 1 << number_of(other)
                pending.append(other)
    return reached
