"""Browses junkyards and every other pile."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from spellstack_clients.tui.details import Details, details_of
from spellstack_clients.tui.drawing.blocks import DIM, Row, action, line
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.panel import Panel
from spellstack_clients.tui.scene import Key, Scene
from spellstack_clients.tui.screens.dialogs import CLOSE, Dialog

DISCARDS = ("junkyard", "graveyard")


class PilesDialog(Dialog[Key]):
    """Its result is a lit card, if one is picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,shift+tab", "switch_tab(-1)"),
        Binding("right,tab", "switch_tab(1)"),
        Binding("j,q", "close"),
    ]

    def __init__(self, scene: Scene, layout: Layout, first: Key | None = None) -> None:
        super().__init__("Piles")
        self._scene, self._game_layout = scene, layout
        zones = sorted(
            scene.view.zones, key=lambda z: (z.name not in DISCARDS, z.seat != scene.near)
        )
        self._piles = [
            key
            for zone in zones
            if (key := Key("zone", zone.seat, zone.name)) == first
            or zone.name in DISCARDS
            or (zone.cards and zone.name != "play")
        ] or [Key("zone", None, "play")]
        self._open = first or self._piles[0]

    def compose(self) -> ComposeResult:
        with self.frame:
            yield Panel("tabs", takes_cursor=False)
            with Horizontal(id="pile"):
                yield Panel("cards")
                yield Panel("details", takes_cursor=False)
            yield Panel("buttons", takes_cursor=False)

    def on_mount(self) -> None:
        keys = [action("← →", "Other piles", "switch_tab(1)"), action("↑ ↓", "Read", "move(0, 1)")]
        self.panel("buttons").show_row([*keys, CLOSE])
        self._show(self._open)

    def _show(self, pile: Key) -> None:
        self._open, scene = pile, self._scene
        tabs = [
            line((scene.pile_title(k.name, k.number), "reverse" if k == pile else DIM), key=k)
            for k in self._piles
        ]
        self.panel("tabs").show_row(tabs, gap=2)
        zone = scene.zone(pile.name, pile.number)
        # A deck is listed from its top, and any other pile from its latest card.
        is_arranged = any(card.place is not None for card in zone.cards)
        cards = zone.cards if is_arranged else zone.cards[::-1]
        rows = [Row([chip]) for chip in self._game_layout.renderer(self._scene).chips(cards)]
        if (unseen := zone.size - len(cards)) or not cards:
            rows.append(Row([line((f" {unseen} unseen" if unseen else " Empty", DIM))]))
        self.panel("cards").rewind()
        self.panel("cards").show(lambda *_: [rows])
        self.move_cursor(Key("card", cards[0].id) if cards else None)

    def move_cursor(self, key: Key | None) -> None:
        super().move_cursor(key)
        shown = details_of(key, self._scene, self._game_layout) or Details("", [])
        self.panel("details").show_text(*shown.paragraphs, title=shown.title)

    async def pick(self, key: Key) -> None:
        if key.kind == "zone":
            self._show(key)
        elif key in self._scene.marks:
            self.close_with(key)
        else:
            await super().pick(key)

    def action_switch_tab(self, step: int) -> None:
        self._show(self._piles[(self._piles.index(self._open) + step) % len(self._piles)])
