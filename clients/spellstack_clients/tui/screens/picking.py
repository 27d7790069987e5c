"""A list to pick from: a deck, a game to resume, or a table to watch."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from spellstack_clients.tui.drawing.tiles import (
    Row,
    Rows,
    Tile,
    action,
    fitted,
    line,
    paragraph,
    wrapped,
)
from spellstack_clients.tui.sanitize import harmless
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.pointing import PointingScreen
from spellstack_clients.tui.widgets.shelf import Shelf

T = TypeVar("T")
WIDEST_NAME = 26


class Entry(NamedTuple, Generic[T]):
    name: str
    about: str
    value: T


class Page(NamedTuple, Generic[T]):
    name: str
    lead: str
    entries: Sequence[Entry[T]]


class PickingScreen(PointingScreen[None], Generic[T]):
    """The app ends with the value that was picked, or with None."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,shift+tab", "turn(-1)"),
        Binding("right,tab", "turn(1)"),
        Binding("q,escape,ctrl+c", "app.quit"),
    ]

    def __init__(self, pages: Sequence[Page[T]]) -> None:
        super().__init__()
        self._pages = pages
        self._open = 0

    def compose(self) -> ComposeResult:
        yield Shelf("tabs", takes_cursor=False)
        yield Shelf("lead", takes_cursor=False)
        yield Shelf("entries")
        yield Shelf("keys", takes_cursor=False)

    def on_mount(self) -> None:
        keys = [action("↑ ↓", "Choose", "move(0, 1)"), action("enter", "Start", "pick")]
        if len(self._pages) > 1:
            keys.append(action("← →", "Other games", "turn(1)"))
        self.shelf("keys").show(lambda *_: [[Row([*keys, action("q", "Quit", "app.quit")], 3)]])
        self.action_turn(0)

    def action_turn(self, step: int) -> None:
        self._open = (self._open + step) % len(self._pages)
        tabs = [line(("Spellstack  ", "bold magenta"))]
        for index, page in enumerate(self._pages):
            name = (f" {harmless(page.name)} ", "" if index - self._open else "bold reverse")
            tabs.append(line(name, key=Key("action", name=f"turn({index - self._open})")))
        page = self._pages[self._open]
        self.shelf("tabs").show(lambda *_: [[Row(tabs)]])
        self.shelf("lead").show(lambda width, _: [[paragraph(harmless(page.lead), width)]])
        self.shelf("entries").rewind()
        self.shelf("entries").show(self._arrange)
        self.point_at(Key("row", 0) if page.entries else None)

    def _arrange(self, width: int, _height: int) -> Iterator[Rows]:
        entries = [harmless(entry[:2]) for entry in self._pages[self._open].entries]
        indent = min(max((Text(name).cell_len for name, _ in entries), default=0), WIDEST_NAME) + 2
        rows = []
        for index, (name, about) in enumerate(entries):
            lines = wrapped(Text(about), width - indent - 1, 3)
            names = [Text(name, "bold"), *[Text()] * len(lines)]
            whole = [
                Text.assemble(fitted(n, indent), t) for n, t in zip(names, lines, strict=False)
            ]
            rows.append(Row([Tile([fitted(text, width - 1) for text in whole], Key("row", index))]))
        yield [each for row in rows for each in (row, Row([line("")]))][:-1]
        yield rows

    async def pick(self, key: Key) -> None:
        if key.kind == "row" and key.number is not None:
            self.app.exit(self._pages[self._open].entries[key.number].value)
        else:
            await super().pick(key)
