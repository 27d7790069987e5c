"""Astral Masters: six lanes, face to face."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView, Option, Question
from spellstack_clients.tui.drawing import numbers, status
from spellstack_clients.tui.drawing.blocks import (
    DIM,
    Block,
    Row,
    Rows,
    box,
    chip,
    fitted,
    line,
    padded,
    spread,
    wrapped,
)
from spellstack_clients.tui.drawing.cards import text_now
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Key, Mark, Scene

SLOTS = range(1, 7)
NARROWEST_BOX = 12
GUTTER = 5  # Between the sides, where lanes are rows.


class Astral(Layout):
    name = "astral"
    title = "Astral Masters"
    stats = ("attack", "life")
    pitch_verb, pitch_key = "sacrifice", "s"
    pitch_limit = "The limit is one in a turn."
    words: ClassVar[dict[str, str]] = {
        "power": "Your mana is set to your power as each of your turns begins.",
        "graveyard": "Where sacrificed, spent and dead cards go.",
    }
    primer = (
        "Bring your opponent's life to 0.",
        (
            "Cards cost mana, and each turn your mana is set to your power. Once in a turn you may "
            "sacrifice a card from hand, which raises both by 1."
        ),
        "A creature's numbers are attack/life. It stands in one of six lanes.",
        (
            "When you end your turn, each of your creatures attacks the one that it faces, or your "
            "opponent if it faces none. Damage stays, and nobody strikes back."
        ),
        "Nobody can act in the other's turn.",
    )

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        """Both sides, with nothing between them. A lane is a row if a column would be narrow."""
        if width // len(SLOTS) >= NARROWEST_BOX:
            yield self._columns(scene, width // len(SLOTS), height)
        yield self._rows(scene, (width - GUTTER) // 2)

    def _columns(self, scene: Scene, lane: int, height: int) -> Rows:
        tall = min(max((height - 3) // 2, 4), 11)
        far, near = (
            [
                Row([block for part in self._sheet(scene, seat) for block in part]),
                Row([self._box(scene, seat, slot, lane, tall) for slot in SLOTS], 0),
            ]
            for seat in (scene.far[0], scene.near)
        )
        numerals = Row([line((f"↕ {slot}".center(lane), DIM)) for slot in SLOTS], 0)
        return [*far, numerals, *reversed(near)]

    def _rows(self, scene: Scene, half: int) -> Rows:
        near, far = scene.near, scene.far[0]
        rows = []
        for left, right in zip(self._sheet(scene, near), self._sheet(scene, far), strict=True):
            room = half + GUTTER - sum(block.width for block in left)
            rows.append(Row([*left, line(" " * room), *right], 0))
        for slot in SLOTS:
            left_chip, right_chip = (self._chip(scene, seat, slot, half) for seat in (near, far))
            rows.append(Row([left_chip, line((f" ←{slot}→ ", DIM)), right_chip], 0))
        return rows

    def near(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        yield []

    def _sheet(self, scene: Scene, seat: int) -> list[list[Block]]:
        """In three parts, each of which fits half of a narrow board."""
        values = scene.view.players[seat].values
        pools = numbers.labelled({name: values[name] for name in ("power", "mana")}, " ")
        hand, *piles = status.piles(scene, seat, ("hand", "deck", "graveyard"))
        life = Text(f"♥ {values['life']}", "bold red")
        return [[status.player(scene, seat, life)], [line(" ", pools), hand], piles]

    def _box(self, scene: Scene, seat: int, slot: int, width: int, height: int) -> Block:
        card, key = _standing(scene, seat, slot)
        if not card:
            return box(padded([], height - 2), width, scene.mark(key), key, Text(), Text())
        renderer, inner = self.renderer(scene), width - 2
        name = wrapped(Text(card.name, scene.mark(key).style or "bold"), inner, min(height - 2, 2))
        text = wrapped(Text(text_now(card, scene), DIM), inner, height - 2 - len(name))
        body = padded(name + (text if height - len(name) > 3 else []), height - 2)
        # The numbers stand on the edge that faces the enemy.
        edges = [renderer.stats(card), Text(", ".join(self.state(scene, card)), "italic")]
        top, bottom = edges if seat == scene.near else reversed(edges)
        return box(body, width, scene.mark(key), key, top, bottom)

    def _chip(self, scene: Scene, seat: int, slot: int, width: int) -> Block:
        card, key = _standing(scene, seat, slot)
        mark = scene.mark(key)
        if not card:
            empty = Text("·", DIM) if mark is Mark.NONE else Text("summon here", mark.style)
            return chip(mark, fitted(empty, width - 1), key=key)
        name = Text.assemble((card.name, mark.style), "*" if self.state(scene, card) else "")
        return chip(mark, spread(name, self.renderer(scene).stats(card), width - 1), key=key)

    def prices(self, info: CardInfo) -> Iterator[Text]:
        yield Text(f"Costs {self.cost(info).plain} mana")

    def cost(self, info: CardInfo) -> Text:
        return Text("X", "bold blue") if "x_cost.mana" in info.values else super().cost(info)

    def state(self, scene: Scene, card: CardView) -> list[str]:
        return super().state(scene, replace(card, place=None))

    def place_of(self, option: Option, question: Question) -> Key | None:
        return Key("place", int(option.value)) if option.verb == "place" and option.value else None

    def about_place(self, scene: Scene, place: int) -> tuple[str, list[Text]]:
        facing, _ = _standing(scene, scene.far[0], place)
        name = facing.name if facing else "nothing"
        return f"Slot {place}", [Text(f"It is empty, and faces {name}.")]

    def pass_label(self, question: Question) -> str:
        return "Attack, and end the turn"

    def tip(self, question: Question) -> str:
        if question.prompt.kind == "place":
            return "It will attack what it faces, or your opponent if it faces nothing."
        if question.prompt.kind != "priority":
            return super().tip(question)
        if any(option.verb == "sacrifice" for option in question.options):
            return "For 1 more power and mana, sacrifice a card: choose one, and press s."
        return "To play a • card, press Enter twice. Creatures attack as you end the turn."


def _standing(scene: Scene, seat: int, slot: int) -> tuple[CardView | None, Key | None]:
    """The creature in a slot. Only the near side's empty slots can be picked."""
    for card in scene.in_play(seat):
        if card.place == slot:
            return card, Key("card", card.id)
    return None, Key("place", slot) if seat == scene.near else None
