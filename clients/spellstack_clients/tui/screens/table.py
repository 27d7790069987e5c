"""The table: what playing, watching and replaying all show."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.geometry import Size

from spellstack_clients.sdk import Event
from spellstack_clients.tui.details import Details, details_of
from spellstack_clients.tui.drawing import log, status
from spellstack_clients.tui.drawing.blocks import DIM, Block, Row, Rows, action, line, wrap_all
from spellstack_clients.tui.layouts import Layout, layout_of
from spellstack_clients.tui.pace import Pace
from spellstack_clients.tui.panel import Panel
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.base import CursorScreen
from spellstack_clients.tui.screens.dialogs import TextDialog
from spellstack_clients.tui.screens.help import help_lines
from spellstack_clients.tui.screens.piles import PilesDialog

STACKS = ("stack", "side-stack")  # The style sheet shows the one that suits the layout.
SMALLEST = Size(80, 24)
TOO_SMALL = f"This needs a window of {SMALLEST.width} by {SMALLEST.height}."
RECENT_EVENTS = 150  # Enough to fill the side panel, though most are passes.
NOTHING_TO_READ = "Point at a card, with the arrow keys or the mouse, to read it here."
COMMON_FOOTER_KEYS = [
    action("i", "Card", "inspect"),
    action("j", "Piles", "browse"),
    action("l", "Log", "read_log"),
    action("?", "Help", "help"),
    action("q", "Quit", "leave"),
]


class TableScreen(CursorScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "inspect"),
        Binding("j", "browse"),
        Binding("l", "read_log"),
        Binding("question_mark,f1", "help"),
        Binding("plus,equals_sign", "change_pace(1)"),
        Binding("minus", "change_pace(-1)"),
        Binding("q,ctrl+c", "leave"),
    ]
    FOOTER_KEYS: ClassVar[Sequence[Block]] = ()

    def __init__(self, pace: float) -> None:
        super().__init__()
        self.pace = Pace(pace)
        self.scene: Scene | None = None
        self.game_layout = Layout()
        self.inspected: Key | None = None  # What the details panel shows.
        self.log_events: Sequence[Event] = ()
        self.notices_shown = 0

    def compose(self) -> ComposeResult:
        yield Panel("status", takes_cursor=False)
        with Horizontal(id="middle"):
            with Vertical(id="board"):
                yield Panel("far", pinned=1)
                yield Panel("stack")
                yield Panel("near", pinned=1)
            with Vertical(id="side"):
                yield Panel("side-stack")
                yield Panel("details", takes_cursor=False)
                yield Panel("log", takes_cursor=False)
        yield Panel("hand", room=3)
        yield Panel("choices")
        yield Panel("notice", takes_cursor=False, room=2)
        yield Panel("keys", takes_cursor=False)

    def on_resize(self) -> None:
        height = self.size.height
        for name in STACKS:
            self.panel(name).room = max(height // 5, 3) + (height > 30)
        self.panel("choices").room = max(height // 6, 3)
        self.panel("details").room = height // 3
        if self.scene:
            self.draw(self.scene, self.log_events)
        if self.size.width < SMALLEST.width or height < SMALLEST.height:
            self.panel("keys").show_row([line((TOO_SMALL, "bold yellow"))])
        else:
            keys = [*self.FOOTER_KEYS, *COMMON_FOOTER_KEYS]
            self.panel("keys").show(lambda *_: [[Row(keys, gap)] for gap in (3, 2, 1)])

    def draw(self, scene: Scene, log_events: Sequence[Event]) -> None:
        self.scene, self.log_events = scene, log_events
        layout = self.game_layout = layout_of(scene.game.name)
        self.add_class(*layout.name.split(), "seated")
        depth = len(scene.view.stack)
        self.panel("status").show(lambda width, _: [[Row([line(status.turn_line(scene, width))])]])
        if layout.pins_opponents and len(scene.far) > 1:
            self._fit_opponents(scene)
        self.panel("far").show(partial(layout.far, scene))
        self.panel("near").show(partial(layout.near, scene))
        title = Text(f"Stack ({depth:,})" if depth else "Stack", "bold")
        for name in STACKS:
            self.panel(name).show(partial(status.stack, scene), title)
            self.panel(name).set_class(depth > 0, "busy")
        self.panel("hand").show(partial(layout.hand, scene), hands := layout.hand_title(scene))
        self.panel("hand").display = bool(hands)
        self.panel("log").show(partial(_arrange_log, scene, log_events[-RECENT_EVENTS:]), "Log")
        self.show_details(self.inspected)

    def _fit_opponents(self, scene: Scene) -> None:
        """For several opponents. The stack moves to the side, and the details give way to it."""
        height = self.size.height
        self.add_class("crowded")
        self.panel("far").pinned = len(scene.far)
        self.panel("near").room = height // (2 + len(scene.view.opponents))
        self.panel("details").room = height // 4 - 1
        self.panel("hand").room = max(len(self.game_layout.hands(scene)), 3)

    def show_details(self, key: Key | None) -> None:
        """Shows a thing in the side panel, or else the top of the stack."""
        if not (scene := self.scene):
            return
        self.inspected = key
        top = Key("card", scene.view.stack[0].id) if scene.view.stack else None
        legend = [*self.game_layout.legend]
        idle = Details("Signs", legend) if legend else Details("Card", [Text(NOTHING_TO_READ, DIM)])
        shown = self._details_of(key) or self._details_of(top) or idle

        def arrange(width: int, height: int) -> Iterator[Rows]:
            lines = wrap_all(shown.paragraphs, width)
            if len(lines) > height:
                brief = wrap_all(shown.brief or shown.paragraphs, width)
                lines = [*brief[: height - 1], Text("… press i for the rest", DIM)]
            yield [Row([Block(lines, Key("action", name="inspect"))])]

        self.panel("details").show(arrange, Text(shown.title, "bold"))

    def _details_of(self, key: Key | None) -> Details | None:
        return details_of(key, self.scene, self.game_layout) if self.scene else None

    def show_notice(self, text: str, style: str = "") -> None:
        """On the line above the keys."""
        self.panel("notice").show_text(Text(text, style))
        self.notices_shown += 1

    def warn(self, text: str) -> None:
        self.show_notice(text, "yellow")

    def subject_of(self, key: Key | None) -> Key | None:
        return key

    def move_cursor(self, key: Key | None) -> None:
        super().move_cursor(key)
        self.show_details(self.subject_of(key))

    async def pick(self, key: Key) -> None:
        if key.kind == "action":
            await super().pick(key)
        else:
            self.inspect(key)

    def inspect(self, key: Key) -> None:
        if key.kind == "zone":
            self.browse(key)
        elif shown := self._details_of(self.subject_of(key)):
            self.app.push_screen(TextDialog(shown.title, partial(wrap_all, shown.paragraphs)))

    def browse(self, pile: Key | None) -> None:
        if self.scene:
            dialog = PilesDialog(self.scene, self.game_layout, pile)
            self.app.push_screen(dialog, self._picked_from_pile)

    async def _picked_from_pile(self, key: Key | None) -> None:
        if key:
            await self.pick(key)

    def key_help(self) -> Mapping[str, str]:
        raise NotImplementedError

    def action_inspect(self) -> None:
        stack = self.scene.view.stack if self.scene else ()
        if self.inspected and self._details_of(self.inspected):
            self.inspect(self.inspected)
        elif stack:
            self.inspect(Key("card", stack[0].id))
        else:
            self.show_notice(NOTHING_TO_READ)

    def action_browse(self) -> None:
        self.browse(self.cursor if self.cursor and self.cursor.kind == "zone" else None)

    def action_read_log(self) -> None:
        if self.scene:
            lines = partial(log.log_lines, self.scene, [*self.log_events])
            self.app.push_screen(TextDialog("Log", lines, at_end=True))

    def action_help(self) -> None:
        keywords = self.scene.game.keywords if self.scene else {}
        lines = partial(help_lines, self.game_layout, self.key_help(), keywords)
        self.app.push_screen(TextDialog("Help", lines))

    def action_change_pace(self, step: int) -> None:
        self.show_notice(self.pace.change(step))

    def action_leave(self) -> None:
        self.app.exit()


def _arrange_log(scene: Scene, events: Sequence[Event], width: int, height: int) -> list[Rows]:
    lines = log.log_lines(scene, events, width, height)
    return [[Row([Block(lines, Key("action", name="read_log"))])]]
