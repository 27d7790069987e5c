"""A board of hexes, as large as will fit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text

from spellstack_clients.sdk import Board, Spot
from spellstack_clients.tui.drawing.blocks import DIM, Block, Row, Rows, line
from spellstack_clients.tui.scene import Key, Mark, Scene

Size = tuple[int, int]  # A hex's width and height.
SIZES = ((6, 3), (6, 2), (4, 2), (4, 1), (2, 1))
MARGIN = 2  # For the rows' numbers.


class HexStyle(NamedTuple):
    ground: Text  # One sign, which a large hex repeats.
    landmark: Text  # One sign, or none.
    pawns: Text
    label: str = ""  # For a large hex.


def largest_fit(sizes: Sequence[Size], board: Board, width: int, height: int) -> Size | None:
    """The first of those sizes of a hex at which the whole board fits."""
    for wide, tall in sizes:
        if board.columns * wide + wide // 2 <= width and board.rows * tall <= height:
            return wide, tall
    return None


def hex_map(
    scene: Scene, board: Board, style_of: Callable[[Spot], HexStyle], width: int, height: int
) -> Rows:
    wide, tall = largest_fit(SIZES, board, width - MARGIN, height - 1) or SIZES[-1]
    letters = {spot.column: spot.name.rstrip("0123456789") for spot in board.spots}
    head = "".join(letters.get(n, "").rjust(2).center(wide)[:wide] for n in range(board.columns))
    rows = [Row([line((" " * MARGIN + head, DIM))])]
    spots = {(spot.row, spot.column): spot for spot in board.spots}
    is_picking = any(key.kind == "place" for key in scene.marks)
    for row in range(board.rows):
        blocks = [line((f"{row + 1:>{MARGIN}}" + " " * (row % 2 * wide // 2), DIM))]
        for column in range(board.columns):
            if spot := spots.get((row, column)):
                key = Key("place", spot.place)
                lines = _hex(style_of(spot), scene.mark(key), is_picking, wide, tall)
                blocks.append(Block(lines, key))
            else:
                blocks.append(line(" " * wide))
        rows.append(Row(blocks, 0, wraps=False))
    return rows


def _hex(style: HexStyle, mark: Mark, is_picking: bool, wide: int, tall: int) -> list[Text]:
    """Its first cell is for its mark, and keeps it apart from its neighbour."""
    inner = wide - 1
    signs = Text.assemble(style.pawns, style.landmark)[:inner]
    left, right = (inner - len(signs)) // 2, (inner - len(signs) + 1) // 2
    face = Text.assemble(*[style.ground] * left, signs, *[style.ground] * right)
    lines = [Text.assemble((mark.sign, mark.style), face)]
    lines += [Text.assemble(" ", *[style.ground] * inner) for _ in range(tall - 1)]
    if 0 < len(style.label) <= inner and tall > 1:
        lines[1] = Text(f" {style.label.center(inner)}", style.landmark.style)
    if is_picking and mark is Mark.NONE and not style.pawns:
        for text in lines:
            text.stylize(DIM)
    return lines
