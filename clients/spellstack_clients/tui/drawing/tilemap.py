"""A board of hex tiles with numbered clearings, as large as will fit.

A large tile is a box. A number on its border is the clearing from which a road leaves that way.
"""

from collections.abc import Callable, Iterator, Mapping
from math import ceil
from typing import NamedTuple

from rich.text import Text

from spellstack_clients.sdk import Spot, Tile
from spellstack_clients.tui.drawing.blocks import (
    DIM,
    Block,
    Row,
    Rows,
    fitted,
    line,
    paragraph,
    spread,
)
from spellstack_clients.tui.drawing.hexmap import largest_fit
from spellstack_clients.tui.scene import Key, Mark, Scene

# A tile's width and height.
SIZES = ((20, 7), (17, 6), (14, 6), (14, 5), (13, 3), (9, 3), (9, 2), (7, 3), (7, 2))
BOXED_FROM = 5  # Lines.
ROOMY_FROM = 13  # Cells, with which a clearing has two.
SPACE_CELLS = (23, 28)  # The least and the most for a space of a side board.
TERRAIN_SIGNS = {"mountain": "^", "cave": "∩"}
PATH_SIGNS = {"": "-", "bridge": "=", "hidden": "~", "secret": ":", "one_way": ">"}


class TileStyle(NamedTuple):
    style: str
    feature: Text  # Empty, if it has none.
    note: Text  # A sign or two, which always get room.


class TileMap:
    """`pawns` has those who stand in each clearing, and `focus` is where the turn is played."""

    def __init__(
        self,
        scene: Scene,
        style_of: Callable[[Tile | Spot], TileStyle],
        pawns: Mapping[int | None, Text],
        focus: int,
    ) -> None:
        assert scene.view.board
        self._scene, self._board = scene, scene.view.board
        self._style_of, self._pawns, self._focus = style_of, pawns, focus
        self._spots = {spot.place: spot for spot in self._board.spots}
        self._is_picking = any(Key("place", place) in scene.marks for place in self._spots)

    def arrange(self, width: int, height: int) -> Iterator[Rows]:
        """The side boards in use are drawn in full if there is room, and else in a line each.

        Without that room, the one where the turn is being played takes the place of the hexes.
        """
        if not any(tile.laid for tile in self._board.tiles):
            yield [paragraph(Text("The tiles are laid once everyone has a character.", DIM), width)]
            return
        in_use = [tile for tile in self._board.tiles if self._is_in_use(tile)]
        full = [row for tile in in_use for row in self._side_board(tile, width)]
        if size := largest_fit(SIZES, self._board, width, height - len(full)):
            yield self._hexes(*size) + full
        elif active := self._active_side_board(in_use):
            others = [self._strip(tile) for tile in in_use if tile is not active]
            yield self._side_board(active, width) + others
        else:
            size = largest_fit(SIZES, self._board, width, height - len(in_use)) or SIZES[-1]
            yield self._hexes(*size) + [self._strip(tile) for tile in in_use]

    def _hexes(self, wide: int, tall: int) -> Rows:
        board = self._board
        laid = {(tile.row, tile.column): tile for tile in board.tiles if tile.laid}
        rows = []
        for row in range(board.rows):
            lines: list[list[Block]] = [[line(" " * (row % 2 * wide // 2))] for _ in range(tall)]
            for column in range(board.columns):
                tile = laid.get((row, column))
                drawn = self._hex(tile, wide, tall) if tile else [[line(" " * wide)]] * tall
                for whole, part in zip(lines, drawn, strict=True):
                    whole.extend(part)
            rows += [Row(whole, 0, wraps=False) for whole in lines]
        return rows

    def _is_in_use(self, tile: Tile) -> bool:
        return not tile.side and any(
            spot.place in self._pawns or Key("place", spot.place) in self._scene.marks
            for spot in self._spots_of(tile)
        )

    def _active_side_board(self, in_use: list[Tile]) -> Tile | None:
        """The side board that the turn is played on, unless a hex is to be picked."""
        if any(Key("place", tile.place) in self._scene.marks for tile in self._board.tiles):
            return None
        spot = self._spots.get(self._focus)
        return next((tile for tile in in_use if spot and tile.place == spot.tile), None)

    def _title(self, tile: Tile) -> Block:
        name = (f" {tile.name}", f"bold {self._style_of(tile).style}")
        return line(name, (f" ({tile.kind}) ", DIM), key=Key("place", tile.place))

    def _strip(self, tile: Tile) -> Row:
        spaces = [self._clearing(spot, True) for spot in self._spots_of(tile)]
        return Row([self._title(tile), *spaces], 0)

    def _side_board(self, tile: Tile, width: int) -> Rows:
        """Its spaces go down one column after another."""
        spots, (least, most) = self._spots_of(tile), SPACE_CELLS
        tall = ceil(len(spots) / max(width // least, 1))
        wide = min(width // ceil(len(spots) / tall), most)
        spaces = [self._space(spot, wide) for spot in spots]
        columns = [Row(spaces[row::tall], 0, wraps=False) for row in range(tall)]
        return [Row([self._title(tile)]), *columns]

    def _space(self, spot: Spot, wide: int) -> Block:
        """Such as "▸3@ Horse Fair -2-4-9": who and what is there, and where its paths lead."""
        key, tile_style = Key("place", spot.place), self._style_of(spot)
        mark = self._scene.mark(key)
        style = mark.style or (DIM if self._is_picking else "")
        paths = sorted(spot.paths, key=lambda path: path.to)
        ways = [f"{PATH_SIGNS.get(p.kind, '?')}{self._spots[p.to].number}" for p in paths]
        label = Text.assemble(
            (mark.sign + str(spot.number), style),
            self._pawns.get(spot.place, Text(TERRAIN_SIGNS.get(spot.terrain, " "), DIM)),
            tile_style.note or " ",
            (tile_style.feature.plain or "·", style),
        )
        return line(spread(label, Text("".join(ways) + " ", DIM), wide), key=key)

    def _hex(self, tile: Tile, wide: int, tall: int) -> list[list[Block]]:
        tile_style, key = self._style_of(tile), Key("place", tile.place)
        mark, is_boxed = self._scene.mark(key), tall >= BOXED_FROM
        inner = wide - 1 - is_boxed
        # Two lines have no room for both its name and a known feature.
        shows_feature = tall == 2 and tile_style.feature and not tile.face_down
        title = tile_style.feature if shows_feature else Text(tile.name, tile_style.style)
        head = line(fitted(Text.assemble(tile_style.note, title)[:inner], inner), key=key)
        clearings = [self._clearing(spot, wide >= ROOMY_FROM) for spot in self._spots_of(tile)]
        spare = inner - sum(clearing.width for clearing in clearings)
        body = [
            [head],
            [*clearings, line(" " * spare)],
            [line(fitted(tile_style.feature[:inner], inner))],
        ]
        if not is_boxed:
            signs = [line((mark.sign, mark.style)), *[line(" ")] * (tall - 1)]
            return [[sign, *part] for sign, part in zip(signs, body, strict=False)]
        ways = self._inner_paths(tile)
        for _ in range(tall - BOXED_FROM):
            count = (inner + 1) // len("1-2 ")
            is_last = len(body) == tall - 3
            text, ways = " ".join(ways if is_last else ways[:count]), ways[count:]
            body.append([line(fitted(Text(text, DIM), inner))])
        return self._boxed(tile, body, inner, mark)

    def _boxed(
        self, tile: Tile, body: list[list[Block]], inner: int, mark: Mark
    ) -> list[list[Block]]:
        exits = self._exits(tile)

        def edge(corners: str, down: int, middle: Text) -> list[Block]:
            cells = [Text("─", DIM)] * inner
            cells[inner // 2] = middle
            for across, at in ((-1, inner // 4 - 1), (1, inner - inner // 4)):
                cells[at] = exits.get((across, down), cells[at])
            return [line((corners[0], DIM), *cells, (corners[1], DIM))]

        lines = []
        for index, part in enumerate(body):
            west, east = (exits.get((across, 0)) if index == 2 else None for across in (-1, 1))
            lines.append([line(west or ("│", DIM)), *part, line(east or ("│", DIM))])
        sign = Text("─", DIM) if mark is Mark.NONE else Text(mark.sign, mark.style)
        return [edge("╭╮", -1, sign), *lines, edge("╰╯", 1, Text("─", DIM))]

    def _exits(self, tile: Tile) -> dict[tuple[int, int], Text]:
        """By the way that each leads: -1 or 1 across, and -1, 0 or 1 down."""
        exits = {}
        for spot in self._spots_of(tile):
            for beyond in (self._spots[path.to] for path in spot.paths):
                if beyond.tile != tile.place:
                    across = 2 * (beyond.column - tile.column) + beyond.row % 2 - tile.row % 2
                    way = (1 if across > 0 else -1, beyond.row - tile.row)
                    exits[way] = Text(str(spot.number), "yellow")
        return exits

    def _inner_paths(self, tile: Tile) -> list[str]:
        return [
            f"{spot.number}{PATH_SIGNS.get(path.kind, '?')}{beyond.number}"
            for spot in self._spots_of(tile)
            for path in spot.paths
            if (beyond := self._spots[path.to]).tile == tile.place and beyond.number > spot.number
        ]

    def _clearing(self, spot: Spot, is_roomy: bool) -> Block:
        key = Key("place", spot.place)
        mark = self._scene.mark(key)
        number = Text(str(spot.number), mark.style or ("bold underline" if spot.feature else ""))
        if self._is_picking and mark is Mark.NONE:
            number = Text(number.plain if is_roomy else "·", DIM)
        shown = self._pawns.get(spot.place, number)[:1]
        if not is_roomy:
            return line(shown, key=key)
        sign = (TERRAIN_SIGNS.get(spot.terrain, " "), DIM)
        return line(sign if mark is Mark.NONE else (mark.sign, mark.style), shown, key=key)

    def _spots_of(self, tile: Tile) -> list[Spot]:
        return [spot for spot in self._board.spots if spot.tile == tile.place]
