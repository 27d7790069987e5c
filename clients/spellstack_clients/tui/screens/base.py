"""The base of every screen: panels, and one cursor that the arrow keys and the mouse move."""

from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.widgets.cursor import KeyRegions, step
from spellstack_clients.tui.widgets.panel import Panel

T = TypeVar("T")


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
        self.move_cursor(step(self.cursor_panels(), self.cursor, across, down))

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
