"""Builds the `Board` that clients get."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.realm.board import layout
from spellstack.games.realm.board.features import (
    desert_cost,
    face_down_on,
    feature_over,
    is_dwelling,
    stands_at,
    terrain_at,
)
from spellstack.games.realm.board.tiles import REGIONS, TERRAINS, TileSet, make_place
from spellstack.games.realm.definitions import COUNTERS, FEATURES
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack_wire.views import Board, Path, Spot, Tile

CACHED_BOARDS: Final = 256


def _board(tiles: TileSet, spots: list[Spot], pieces: list[Tile]) -> Board:
    return Board(tiles.name, "tiles", layout.COLUMNS, layout.ROWS, tuple(spots), tuple(pieces))


def unlaid_board(tiles: TileSet) -> Board:
    """What is the same in every game: the places and their names."""
    spots: list[Spot] = []
    pieces: list[Tile] = []
    for index, tile in enumerate(tiles.tiles):
        whole = make_place(index, 0)
        pieces.append(Tile(whole, tile.name, tile.kind))
        for number in tile.numbers:
            place, cost = whole + number, tile.terrain[number]
            name = tiles.name_of(place)
            spots.append(Spot(place, name, 0, 0, TERRAINS[cost], (), cost, 0, "", 0, whole, number))
    return _board(tiles, spots, pieces)


def laid_board(world: World) -> Board:
    tiles = layout.tiles_of(world)
    key = (
        tuple(world.layout),
        tuple([(obj.card.id, obj.place) for obj in world.cards(FEATURES, 0)]),
        tuple([obj.place for zone in COUNTERS.values() for obj in world.cards(zone, 0)]),
    )
    board = tiles.boards.get(key)
    if board is None:
        pieces = [_tile(world, tiles, index) for index in range(len(tiles.tiles))]
        spots = [
            _spot(world, tiles, index, pieces[index], number)
            for index in range(len(tiles.tiles))
            for number in tiles.tiles[index].numbers
        ]
        if len(tiles.boards) >= CACHED_BOARDS:
            tiles.boards.clear()
        board = tiles.boards[key] = _board(tiles, spots, pieces)
    return board


def _tile(world: World, tiles: TileSet, index: i64) -> Tile:
    tile, cell = tiles.tiles[index], layout.cell_of(world, index)
    feature = feature_over(world, make_place(index, 0))
    return Tile(
        place=make_place(index, 0),
        name=tile.name,
        kind=tile.kind,
        column=max(cell, 0) % layout.COLUMNS,
        row=max(cell, 0) // layout.COLUMNS,
        laid=cell != NOBODY,
        side=layout.side_up(world, tiles, index).name,
        feature="" if feature is None else feature.card.id,
        face_down=face_down_on(world, index) is not None,
    )


def _spot(world: World, tiles: TileSet, index: i64, piece: Tile, number: i64) -> Spot:
    place, side = make_place(index, number), layout.side_up(world, tiles, index)
    paths: list[Path] = []
    neighbours: list[int] = []
    for end in side.paths[number]:
        other = layout.far_end(world, tiles, index, end)
        if other != NOBODY:
            paths.append(Path(other, end.kind))
            if not end.dice:
                neighbours.append(other)
    tags = [name for name, region in REGIONS.items() if side.regions[number] & region]
    feature = feature_over(world, place)
    return Spot(
        place=place,
        name=tiles.name_of(place),
        column=piece.column,
        row=piece.row,
        terrain=TERRAINS[terrain_at(world, place)],
        neighbours=tuple(neighbours),
        cost=desert_cost(world, place) or terrain_at(world, place),
        feature=feature.card.id if feature is not None and stands_at(feature, place) else "",
        tile=piece.place,
        number=number,
        tags=tuple([*tags, "dwelling"] if is_dwelling(world, place) else tags),
        paths=tuple(paths),
    )
