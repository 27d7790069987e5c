"""What games on a map share: the map fills the board, and the players' sheets lie below it."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from spellstack_clients.tui.drawing import status
from spellstack_clients.tui.drawing.blocks import Block, Row, Rows, fitted
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Scene

LEGEND_CELLS = 11


class Adventure(Layout):
    name = "adventure"
    pawns = "12345678"  # For each seat, unless it is one's own.

    def near(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        yield []

    def hand_title(self, scene: Scene) -> str:
        return "Players"

    def hand(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        """One sheet in full: one's own, or for a spectator that of whoever is playing."""
        main = scene.view.active if scene.view.seat is None else scene.near
        others = [player.seat for player in scene.view.players if player.seat != main]
        sheet = [Row(self.sheet(scene, main)), Row(self.inventory(scene, main))]
        yield sheet + [Row(self.sheet(scene, s) + self.inventory(scene, s)) for s in others]
        yield sheet + [Row(self.sheet(scene, seat)) for seat in others]
        yield [*sheet, Row([self.badge(scene, seat, self.vitals(scene, seat)) for seat in others])]

    def badge(self, scene: Scene, seat: int, values: Text) -> Block:
        """A player, with the sign that they have on the map."""
        return status.player(scene, seat, values, self.pawn(scene, seat))

    def pawn(self, scene: Scene, seat: int) -> Text:
        sign = "@" if seat == scene.you else self.pawns[seat]
        return Text(sign, f"{status.side_style(scene, seat)} reverse")

    def vitals(self, scene: Scene, seat: int) -> Text:
        raise NotImplementedError

    def sheet(self, scene: Scene, seat: int) -> list[Block]:
        raise NotImplementedError

    def inventory(self, scene: Scene, seat: int) -> list[Block]:
        raise NotImplementedError


def legend_of(signs: Mapping[str, tuple[str, str]]) -> list[Text]:
    """`signs` has a sign and its style for each meaning. Three go on a line."""
    cells = [fitted(Text.assemble(sign, f" {name}"), LEGEND_CELLS) for name, sign in signs.items()]
    return [Text().join(cells[start : start + 3]) for start in range(0, len(cells), 3)]
