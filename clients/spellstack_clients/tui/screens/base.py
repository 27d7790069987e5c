"""The base of every screen: panels, and one cursor that the arrow keys and the mouse move."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.screen import Screen

from spellstack_clients.tui.panel import Panel
from spellstack_clients.tui.scene import Key

T = TypeVar("T")
KeyRegions = Mapping[Key, Region]


class CursorScreen(Screen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)"),
        Binding("right", "move(1, 0)"),
        Binding("up", "move(0, -1)"),
        Binding("down", "move(0, 1)"),
        Binding("enter", "pick"),
    ]

    cursor: Key | None = None

    def panel(self, name: str) -> Panel:
        return self.query_one(f"#{name}", Panel)

    def cursor_panels(self) -> list[KeyRegions]:
        return [panel.keys() for panel in self.query(Panel) if panel.takes_cursor]

    def point_at(self, key: Key | None) -> None:
        self.cursor = key
        linked = self.linked_to(key)
        for panel in self.query(Panel):
            panel.point_at(key if panel.takes_cursor else None, linked)

    def linked_to(self, key: Key | None) -> Key | None:
        """Another block that stands for the same thing."""
        return None

    def move_cursor(self, key: Key | None) -> None:
        """The person has moved the cursor there."""
        self.point_at(key)

    async def pick(self, key: Key) -> None:
        if key.kind == "action":
            await self.run_action(key.name)

    def inspect(self, key: Key) -> None:
        """For the mouse's other button."""

    def takes_double_click(self, key: Key) -> bool:
        """Most do not: the second click would land on whatever the first had put there."""
        return False

    def action_move(self, across: int, down: int) -> None:
        self.move_cursor(_step(self.cursor_panels(), self.cursor, across, down))

    async def action_pick(self) -> None:
        if self.cursor:
            await self.pick(self.cursor)

    async def on_panel_pointed(self, pointed: Panel.Pointed) -> None:
        if any(pointed.key in panel for panel in self.cursor_panels()):
            self.move_cursor(pointed.key)
        if not (click := pointed.click):
            return
        if click.button > 1:
            self.inspect(pointed.key)
        elif click.chain == 1 or self.takes_double_click(pointed.key):
            await self.pick(pointed.key)


def _step(panels: Sequence[KeyRegions], cursor: Key | None, across: int, down: int) -> Key | None:
    """Where an arrow leads. `panels` go down the screen; left and right go round one of them."""
    panels = [panel for panel in panels if panel]
    index = next((i for i, panel in enumerate(panels) if cursor in panel), None)
    if index is None or cursor is None:
        return next(iter(panels[-1]), None) if panels else None
    panel = panels[index]
    if across:
        keys = list(panel)
        return keys[(keys.index(cursor) + across) % len(keys)]
    here = panel[cursor]
    onward = {key: there for key, there in panel.items() if (there.y - here.y) * down > 0}
    onward = onward or dict(panels[(index + down) % len(panels)])
    return min(onward, key=lambda key: _remoteness(here, onward[key], down))


def _remoteness(here: Region, there: Region, down: int) -> tuple[int, float, int]:
    """Between two hexes that are as near, it leans each way in turn, so that it does not drift."""
    lean = there.x if there.y // there.height % 2 else -there.x
    return there.y * down, abs(here.center[0] - there.center[0]), lean
