"""A list to pick from: a deck, a game to resume, or a table to watch."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from spellstack_clients.tui.drawing.blocks import (
    Block,
    Row,
    Rows,
    action,
    beside,
    fitted,
    line,
    spaced,
    wrapped,
)
from spellstack_clients.tui.panel import Panel
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.base import CursorScreen

T = TypeVar("T")
WIDEST_NAME = 26


class Item(NamedTuple, Generic[T]):
    name: str
    about: str
    value: T


class Tab(NamedTuple, Generic[T]):
    name: str
    lead: str
    items: Sequence[Item[T]]


class PickerScreen(CursorScreen[None], Generic[T]):
    """The app ends with the value that was picked, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,shift+tab", "switch_tab(-1)"),
        Binding("right,tab", "switch_tab(1)"),
        Binding("q,escape,ctrl+c", "app.quit"),
    ]

    def __init__(self, tabs: Sequence[Tab[T]]) -> None:
        super().__init__()
        self._tabs = tabs
        self._current = 0

    def compose(self) -> ComposeResult:
        yield Panel("tabs", takes_cursor=False)
        yield Panel("lead", takes_cursor=False)
        yield Panel("items")
        yield Panel("keys", takes_cursor=False)

    def on_mount(self) -> None:
        keys = [action("↑ ↓", "Choose", "move(0, 1)"), action("enter", "Start", "pick")]
        if len(self._tabs) > 1:
            keys.append(action("← →", "Other games", "switch_tab(1)"))
        self.panel("keys").show_row([*keys, action("q", "Quit", "app.quit")])
        self.action_switch_tab(0)

    def action_switch_tab(self, step: int) -> None:
        self._current = (self._current + step) % len(self._tabs)
        labels = [line(("Spellstack  ", "bold magenta"))]
        for away, tab in enumerate(self._tabs, -self._current):
            name = (f" {sanitize(tab.name)} ", "" if away else "bold reverse")
            labels.append(line(name, key=Key("action", name=f"switch_tab({away})")))
        tab = self._tabs[self._current]
        self.panel("tabs").show_row(labels, gap=1)
        self.panel("lead").show_text(sanitize(tab.lead))
        self.panel("items").rewind()
        self.panel("items").show(self._arrange)
        self.point_at(Key("row", 0) if tab.items else None)

    def _arrange(self, width: int, _height: int) -> Iterator[Rows]:
        items = [sanitize(entry[:2]) for entry in self._tabs[self._current].items]
        indent = min(max((Text(name).cell_len for name, _ in items), default=0), WIDEST_NAME) + 2
        rows = []
        for index, (name, about) in enumerate(items):
            lines = beside(Text(name, "bold"), indent, wrapped(about, width - indent - 1, 3))
            rows.append(Row([Block([fitted(t, width - 1) for t in lines], Key("row", index))]))
        yield spaced([row] for row in rows)
        yield rows

    async def pick(self, key: Key) -> None:
        if key.kind == "row" and key.number is not None:
            self.app.exit(self._tabs[self._current].items[key.number].value)
        else:
            await super().pick(key)
