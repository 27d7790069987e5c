"""A panel of blocks. It draws them itself, as a widget for each card would be slow to redraw."""

from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from spellstack_clients.tui.drawing.blocks import Arranger, Block, Row, Rows, fitted, paragraph
from spellstack_clients.tui.scene import Key

CURSOR = Style(reverse=True, dim=False, color="default")
LINKED = Style(reverse=True, underline=True, dim=False)
MORE = Style(bold=True, color="yellow")
UNBOUNDED = 10_000


class Placed(NamedTuple):
    block: Block
    region: Region


def flow(rows: Rows, width: int) -> list[Placed]:
    placed, y = [], 0
    for row in rows:
        x = height = 0
        for index, block in enumerate(row.blocks):
            wide = min(block.width, width)
            led = row.gap + row.blocks[index + 1].width if block.leads else 0
            if x and x + wide + led > width and row.wraps:
                x, y, height = 0, y + height, 0
            placed.append(Placed(block, Region(x, y, wide, len(block.lines))))
            x, height = x + wide + row.gap, max(height, len(block.lines))
        y += height
    return placed


def height_of(placed: list[Placed]) -> int:
    return max((each.region.bottom for each in placed), default=0)


class Panel(Widget):
    """It scrolls if even its tightest arrangement does not fit."""

    @dataclass
    class Pointed(Message):
        """The mouse came to a block, or clicked it."""

        key: Key
        click: events.Click | None = None

    def __init__(
        self, id: str, *, takes_cursor: bool = True, room: int = UNBOUNDED, pinned: int = 0
    ) -> None:
        """`room` is the height that it may ask for, if its style leaves that to it.

        The first `pinned` lines never scroll away.
        """
        super().__init__(id=id)
        self.takes_cursor = takes_cursor
        self.room = room
        self.pinned = pinned
        self._arranger: Arranger = lambda width, height: [[]]
        self._placed: list[Placed] = []
        self._placed_for: Size | None = None
        self._top = self._left = 0
        self._cursor: Key | None = None
        self._linked: Key | None = None
        self._hovered: Key | None = None
        self._style = Style()

    def show(self, arranger: Arranger, title: Text | str | None = None) -> None:
        self._arranger, self._placed_for = arranger, None
        if title is not None:
            gap = "" if self.styles.border_left[0] or not title else " "  # Corners bring their own.
            self.border_title = Text.assemble(gap, title, gap)
        self.refresh(layout=self.styles.is_auto_height)

    def show_row(self, blocks: list[Block], title: Text | str | None = None, gap: int = 3) -> None:
        self.show(lambda *_: [[Row(blocks, gap)]], title)

    def show_text(self, *texts: Text | str, title: str | None = None) -> None:
        self.show(lambda width, _: [[paragraph(text, width) for text in texts]], title)

    @property
    def placed(self) -> list[Placed]:
        if self._placed_for != self.size:
            self._placed, self._placed_for = self._arrange(*self.size), self.size
            widest = max((each.region.right for each in self._placed), default=0)
            self._left = max(min(self._left, widest - self.size.width), 0)
            self.scroll_lines(0)
            self._reveal_cursor()
        return self._placed

    def _arrange(self, width: int, height: int) -> list[Placed]:
        placed: list[Placed] = []
        for rows in self._arranger(width, height) if width else ():
            if height_of(placed := flow(rows, width)) <= height:
                break
        return placed

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return min(height_of(self._arrange(width, self.room)), self.room)

    def keys(self) -> dict[Key, Region]:
        """Each block's place on the panel."""
        return {block.key: area for block, area in self.placed if block.key and self.display}

    def point_at(self, cursor: Key | None, linked: Key | None = None) -> None:
        if (cursor, linked) != (self._cursor, self._linked):
            if self._cursor in self.keys() and cursor not in self.keys():
                self.rewind()
            self._cursor, self._linked = cursor, linked
            self._reveal_cursor()
            self.refresh()

    def scroll_lines(self, lines: int) -> None:
        top = max(min(self._top + lines, height_of(self.placed) - self.size.height), 0)
        if top != self._top:
            self._top = top
            self.refresh()

    def rewind(self) -> None:
        self._top = 0

    def _is_pointed_at(self, block: Block) -> bool:
        return block.key is not None and block.key in (self._cursor, self._linked)

    def _reveal_cursor(self) -> None:
        for block, region in self.placed:
            if self._is_pointed_at(block):
                self._left = min(max(self._left, region.right - self.size.width), region.x)
                lowest = max(region.y - self.pinned, 0)
                self._top = min(max(self._top, region.bottom - self.size.height), lowest)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._style = self.rich_style  # Textual works it out afresh from every ancestor.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, text = self.size.width, Text(end="")
        for block, region in self.placed:
            if 0 <= (index := self._line_at(y) - region.y) < region.height and region.width:
                part = fitted(block.lines[index], region.width)
                if self._is_pointed_at(block) and index < (block.head or region.height):
                    part.stylize(CURSOR if block.key == self._cursor else LINKED)
                text.append(" " * (region.x - text.cell_len)).append(part)
        strip = Strip(text.render(self.app.console))
        more = self._more_sign(y)
        strip = strip.crop(self._left).adjust_cell_length(width - cell_len(more), Style())
        return Strip([*strip, Segment(more, MORE)]).apply_style(self._style)

    def _more_sign(self, y: int) -> str:
        if y == self.size.height - 1 and self._top + self.size.height < height_of(self.placed):
            return "▼"
        return "▲" if y == self.pinned and self._top else ""

    def _line_at(self, y: int) -> int:
        return y if y < self.pinned else y + self._top

    def _key_at(self, event: events.MouseEvent) -> Key | None:
        if (at := event.get_content_offset(self)) is None:
            return None
        x, y = at.x + self._left, self._line_at(at.y)
        return next((block.key for block, area in self.placed if area.contains(x, y)), None)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        key, before = self._key_at(event), self._hovered
        self._hovered = key
        if key and key != before:
            self.post_message(self.Pointed(key))

    def on_leave(self) -> None:
        self._hovered = None

    def on_click(self, event: events.Click) -> None:
        if key := self._key_at(event):
            self.post_message(self.Pointed(key, event))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-1)
