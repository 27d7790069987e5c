"""The boxes that open over the table."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from spellstack_clients.tui.drawing.blocks import Block, Row, action, button
from spellstack_clients.tui.panel import UNBOUNDED, Panel
from spellstack_clients.tui.scene import Key
from spellstack_clients.tui.screens.base import CursorScreen

T = TypeVar("T")
CLOSE = action("esc", "Close", "close")
FRAME_LINES = 5  # A dialog's border and buttons, and a line of the table above and below.


class Dialog(CursorScreen[T | None], ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.frame = Vertical(id="dialog")
        self.frame.border_title = Text(title)

    def action_close(self) -> None:
        self.close_with(None)

    def close_with(self, result: T | None) -> None:
        if self.is_current and self.app.screen is self:  # Two quick keys must close it once.
            self.dismiss(result)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()


class TextDialog(Dialog[None]):
    """Text that scrolls. `lines` is given a width."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown,space", "page(1)"),
        Binding("home", f"scroll(-{UNBOUNDED**2})"),
        Binding("end", f"scroll({UNBOUNDED**2})"),
        Binding("enter,q,i,l,n,question_mark", "close"),
    ]

    def __init__(
        self, title: str, lines: Callable[[int], Iterable[Text]], at_end: bool = False
    ) -> None:
        super().__init__(title)
        self._lines = lines
        self._at_end = at_end

    def compose(self) -> ComposeResult:
        with self.frame:
            yield Panel("text")
            yield Panel("buttons", takes_cursor=False)

    def on_resize(self) -> None:
        text = self.panel("text")
        text.room = self.size.height - FRAME_LINES
        text.show(lambda width, _: [[Row([Block([*self._lines(width - 1)])])]])
        self.panel("buttons").show_row([action("↑ ↓", "Scroll", "page(1)"), CLOSE])
        if self._at_end:
            self.call_after_refresh(self.action_scroll, UNBOUNDED**2)

    def action_scroll(self, lines: int) -> None:
        self.panel("text").scroll_lines(lines)

    def action_page(self, pages: int) -> None:
        self.action_scroll(pages * (self.panel("text").size.height - 1))


class ChoiceDialog(Dialog[str]):
    """`answers` holds a label for each key, and the key that is picked is its result."""

    def __init__(self, title: str, text: Sequence[str], answers: dict[str, str]) -> None:
        super().__init__(title)
        self._text = text
        self._answers = answers

    def compose(self) -> ComposeResult:
        with self.frame:
            yield Panel("text")
            yield Panel("answers")

    def on_mount(self) -> None:
        self.panel("text").show_text(*self._text)
        buttons = [button(k, label, Key("row", name=k)) for k, label in self._answers.items()]
        self.panel("answers").show(lambda *_: [[Row([each]) for each in buttons]])
        self.point_at(buttons[0].key)

    async def pick(self, key: Key) -> None:
        self.close_with(None if key.name == "esc" else key.name)

    def on_key(self, event: events.Key) -> None:
        if event.key in self._answers:
            event.stop()
            self.close_with(event.key)
