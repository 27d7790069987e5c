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
from spellstack_clients.tui import details
from spellstack_clients.tui.drawing import log, status
from spellstack_clients.tui.drawing.tiles import (
    DIM,
    Row,
    Rows,
    Tile,
    action,
    line,
    paragraph,
    wrapped,
)
from spellstack_clients.tui.layouts import Layout, layout_of
from spellstack_clients.tui.pace import Pace
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.dialogs import Reading
from spellstack_clients.tui.screens.help import help_lines
from spellstack_clients.tui.screens.piles import Piles
from spellstack_clients.tui.screens.pointing import PointingScreen
from spellstack_clients.tui.widgets.shelf import Shelf

STACKS = ("stack", "side-stack")  # The style sheet shows the one that suits the layout.
SMALLEST = Size(80, 24)
TOO_SMALL = f"This needs a window of {SMALLEST.width} by {SMALLEST.height}."
RECENT_EVENTS = 150  # Enough to fill the side panel, though most are passes.
NOTHING_TO_READ = "Point at a card, with the arrow keys or the mouse, to read it here."
LOOKING_KEYS = [
    action("i", "Card", "inspect"),
    action("j", "Piles", "browse"),
    action("l", "Log", "read_log"),
    action("?", "Help", "help"),
    action("q", "Quit", "leave"),
]


class TableScreen(PointingScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "inspect"),
        Binding("j", "browse"),
        Binding("l", "read_log"),
        Binding("question_mark,f1", "help"),
        Binding("plus,equals_sign", "change_pace(1)"),
        Binding("minus", "change_pace(-1)"),
        Binding("q,ctrl+c", "leave"),
    ]
    OWN_KEYS: ClassVar[Sequence[Tile]] = ()  # For the bottom line.

    def __init__(self, pace: float) -> None:
        super().__init__()
        self.pace = Pace(pace)
        self.scene: Scene | None = None
        self.game_layout = Layout()
        self.subject: Key | None = None  # What the reader shows.
        self._story: Sequence[Event] = ()

    def compose(self) -> ComposeResult:
        yield Shelf("status", takes_cursor=False)
        with Horizontal(id="middle"):
            with Vertical(id="board"):
                yield Shelf("far", pinned=1)
                yield Shelf("stack")
                yield Shelf("near", pinned=1)
            with Vertical(id="side"):
                yield Shelf("side-stack")
                yield Shelf("reader", takes_cursor=False)
                yield Shelf("log", takes_cursor=False)
        yield Shelf("hand", room=3)
        yield Shelf("choices")
        yield Shelf("notice", takes_cursor=False, room=2)
        yield Shelf("keys", takes_cursor=False)

    def on_resize(self) -> None:
        height = self.size.height
        for name in STACKS:
            self.shelf(name).room = max(height // 5, 3) + (height > 30)
        self.shelf("choices").room = max(height // 6, 3)
        self.shelf("reader").room = height // 3
        if self.scene:
            self.draw(self.scene, self._story)
        if self.size.width < SMALLEST.width or height < SMALLEST.height:
            self.shelf("keys").show(lambda *_: [[Row([line((TOO_SMALL, "bold yellow"))])]])
        else:
            keys = [*self.OWN_KEYS, *LOOKING_KEYS]
            self.shelf("keys").show(lambda *_: [[Row(keys, gap)] for gap in (3, 2, 1)])

    def draw(self, scene: Scene, story: Sequence[Event]) -> None:
        self.scene, self._story = scene, story
        layout = self.game_layout = layout_of(scene.game.name)
        self.add_class(*layout.name.split(), "seated")
        depth = len(scene.view.stack)
        self.shelf("status").show(lambda width, _: [[Row([line(status.turn_line(scene, width))])]])
        if (roster := layout.roster_lines(scene)) > 1:
            self._make_room(scene, roster)
        self.shelf("far").show(partial(layout.far, scene))
        self.shelf("near").show(partial(layout.near, scene))
        title = Text(f"Stack ({depth:,})" if depth else "Stack", "bold")
        for name in STACKS:
            self.shelf(name).show(partial(status.stack, scene), title)
            self.shelf(name).set_class(depth > 0, "busy")
        self.shelf("hand").show(partial(layout.hand, scene), hands := layout.hand_title(scene))
        self.shelf("hand").display = bool(hands)
        self.shelf("log").show(partial(self._arrange_log, scene, story[-RECENT_EVENTS:]), "Log")
        self.read(self.subject)

    def _make_room(self, scene: Scene, roster: int) -> None:
        """For several opponents. The stack moves to the side, where the reader gives way to it."""
        height = self.size.height
        self.add_class("crowded")
        self.shelf("far").pinned = roster
        self.shelf("near").room = height // (2 + len(scene.view.opponents))
        self.shelf("reader").room = height // 4 - 1
        self.shelf("hand").room = max(len(self.game_layout.hands(scene)), 3)

    def _arrange_log(
        self, scene: Scene, events: Sequence[Event], width: int, height: int
    ) -> list[Rows]:
        lines = log.log_lines(scene, events, width, height)
        return [[Row([Tile(lines, Key("action", name="read_log"))])]]

    def read(self, key: Key | None) -> None:
        """Shows a thing in the side panel, or else the top of the stack."""
        if not (scene := self.scene):
            return
        self.subject = key
        top = Key("card", scene.view.stack[0].id) if scene.view.stack else None
        page = self._page(key) or self._page(top) or self._blank_page()

        def arrange(width: int, height: int) -> Iterator[Rows]:
            lines = [each for text in page.paragraphs for each in wrapped(text, width)]
            if len(lines) > height:
                brief = [
                    each for text in page.brief or page.paragraphs for each in wrapped(text, width)
                ]
                lines = [*brief[: height - 1], Text("… press i for the rest", DIM)]
            yield [Row([Tile(lines, Key("action", name="inspect"))])]

        self.shelf("reader").show(arrange, Text(page.title, "bold"))

    def _blank_page(self) -> details.Page:
        if legend := self.game_layout.legend():
            return details.Page("Signs", legend)
        return details.Page("Card", [Text(NOTHING_TO_READ, DIM)])

    def _page(self, key: Key | None) -> details.Page | None:
        return details.page_about(key, self.scene, self.game_layout) if self.scene else None

    def tell(self, text: str, style: str = "") -> None:
        """On the line above the keys."""
        self.shelf("notice").show(lambda width, _: [[paragraph(Text(text, style), width)]])

    def subject_of(self, key: Key | None) -> Key | None:
        return key

    def visit(self, key: Key | None) -> None:
        super().visit(key)
        self.read(self.subject_of(key))

    async def pick(self, key: Key) -> None:
        if key.kind == "action":
            await super().pick(key)
        else:
            self.inspect(key)

    def inspect(self, key: Key) -> None:
        if key.kind == "zone":
            self.browse(key)
        elif page := self._page(self.subject_of(key)):
            paragraphs = page.paragraphs
            self.app.push_screen(
                Reading(
                    page.title, lambda width: (x for p in paragraphs for x in wrapped(p, width))
                )
            )

    def browse(self, pile: Key | None) -> None:
        if self.scene:
            self.app.push_screen(Piles(self.scene, self.game_layout, pile), self._picked_from_pile)

    async def _picked_from_pile(self, key: Key | None) -> None:
        if key:
            await self.pick(key)

    def key_help(self) -> Mapping[str, str]:
        return {}

    def action_inspect(self) -> None:
        stack = self.scene.view.stack if self.scene else ()
        if self.subject and self._page(self.subject):
            self.inspect(self.subject)
        elif stack:
            self.inspect(Key("card", stack[0].id))
        else:
            self.tell(NOTHING_TO_READ)

    def action_browse(self) -> None:
        self.browse(self.cursor if self.cursor and self.cursor.kind == "zone" else None)

    def action_read_log(self) -> None:
        if self.scene:
            lines = partial(log.log_lines, self.scene, [*self._story])
            self.app.push_screen(Reading("Log", lines, at_end=True))

    def action_help(self) -> None:
        keywords = self.scene.game.keywords if self.scene else {}
        lines = partial(help_lines, self.game_layout, self.key_help(), keywords)
        self.app.push_screen(Reading("Help", lines))

    def action_change_pace(self, step: int) -> None:
        self.tell(self.pace.change(step))

    def action_leave(self) -> None:
        self.app.exit()
