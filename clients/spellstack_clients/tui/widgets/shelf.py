"""A panel of tiles. It draws them itself, as a widget for each card would be slow to redraw."""

from collections.abc import Collection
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

from spellstack_clients.tui.drawing.tiles import Arranger, Rows, Tile, fitted
from spellstack_clients.tui.scene import Key

CURSOR = Style(reverse=True, dim=False, color="default")
LINKED = Style(underline=True, bold=True)
MORE = Style(bold=True, color="yellow")
UNBOUNDED = 10_000


class Placed(NamedTuple):
    tile: Tile
    region: Region


def flow(rows: Rows, width: int) -> list[Placed]:
    placed, y = [], 0
    for row in rows:
        x = height = 0
        for tile in row.tiles:
            wide = min(tile.width, width)
            if x and x + wide > width:
                x, y, height = 0, y + height, 0
            placed.append(Placed(tile, Region(x, y, wide, len(tile.lines))))
            x, height = x + wide + row.gap, max(height, len(tile.lines))
        y += height
    return placed


def height_of(placed: list[Placed]) -> int:
    return max((each.region.bottom for each in placed), default=0)


class Shelf(Widget):
    """It scrolls if even its tightest arrangement does not fit."""

    class Pointed(Message):
        """The mouse came to a tile, or clicked it."""

        def __init__(self, key: Key, is_click: bool, is_other_button: bool = False) -> None:
            super().__init__()
            self.key, self.is_click, self.is_other_button = key, is_click, is_other_button

    def __init__(self, id: str, *, takes_cursor: bool = True, room: int = UNBOUNDED) -> None:
        """`room` is the height that it may ask for, if its style leaves that to it."""
        super().__init__(id=id)
        self.takes_cursor = takes_cursor
        self.room = room
        self._arranger: Arranger = lambda width, height: [[]]
        self._placed: list[Placed] = []
        self._placed_for: Size | None = None
        self._top = 0
        self._cursor: Key | None = None
        self._linked: Collection[Key] = ()
        self._hovered: Key | None = None

    def show(self, arranger: Arranger, title: Text | str | None = None) -> None:
        self._arranger, self._placed_for = arranger, None
        if title is not None:
            gap = "" if self.styles.border_left[0] or not title else " "  # Corners bring their own.
            self.border_title = Text.assemble(gap, title, gap)
        self.refresh(layout=self.styles.is_auto_height)

    @property
    def placed(self) -> list[Placed]:
        if self._placed_for != self.size:
            self._placed, self._placed_for = self._arrange(*self.size), self.size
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
        """Each tile's place on the screen. One that has scrolled away is at the nearest edge."""
        area, found = self.content_region, {}
        for tile, (x, y, width, height) in self.placed if self.display else ():
            if tile.key:
                found[tile.key] = Region(area.x + x, area.y + y - self._top, width, height)
        return found

    def point_at(self, cursor: Key | None, linked: Collection[Key] = ()) -> None:
        if (cursor, linked) != (self._cursor, self._linked):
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

    def _reveal_cursor(self) -> None:
        for tile, region in self.placed:
            if tile.key and (tile.key == self._cursor or tile.key in self._linked):
                self._top = min(max(self._top, region.bottom - self.size.height), region.y)

    def render_line(self, y: int) -> Strip:
        width, text = self.size.width, Text(end="")
        for tile, region in self.placed:
            if region.y <= y + self._top < region.bottom:
                part = fitted(tile.lines[y + self._top - region.y], region.width)
                if tile.key and (tile.key == self._cursor or tile.key in self._linked):
                    part.stylize(CURSOR if tile.key == self._cursor else LINKED)
                text.append(" " * (region.x - text.cell_len)).append(part)
        strip = Strip(text.render(self.app.console))
        more = self._more_sign(y)
        strip = strip.adjust_cell_length(width - cell_len(more), Style())
        return Strip([*strip, Segment(more, MORE)]).apply_style(self.rich_style)

    def _more_sign(self, y: int) -> str:
        if y == self.size.height - 1 and self._top + self.size.height < height_of(self.placed):
            return "▼"
        return "▲" if y == 0 and self._top else ""

    def _key_at(self, event: events.MouseEvent) -> Key | None:
        if not self.content_region.contains(*event.screen_offset):
            return None
        return next((k for k, at in self.keys().items() if at.contains(*event.screen_offset)), None)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        key, before = self._key_at(event), self._hovered
        self._hovered = key
        if key and key != before:
            self.post_message(self.Pointed(key, is_click=False))

    def on_leave(self) -> None:
        self._hovered = None

    def on_click(self, event: events.Click) -> None:
        # The second click of a double one would land on whatever the first had put there.
        if event.chain == 1 and (key := self._key_at(event)):
            self.post_message(self.Pointed(key, is_click=True, is_other_button=event.button > 1))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(1)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-1)
