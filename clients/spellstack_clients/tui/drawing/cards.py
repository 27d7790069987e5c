"""Cards as blocks: a chip of one line, or a box."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView
from spellstack_clients.text.values import spoken
from spellstack_clients.tui.drawing.blocks import (
    DIM,
    Block,
    Row,
    Rows,
    box,
    chip,
    fitted,
    padded,
    spread,
    wrapped,
)
from spellstack_clients.tui.scene import Key, Mark, Scene

HAND_CHIP = 25  # The least width of one, so that three stand across 80 columns.
HAND_BOXES = (13, 24)  # The least and the most.
PLAY_BOX = 24
REMINDER = re.compile(r" \([A-Z][^()]*\.\)")


def rules_summary(text: str) -> str:
    """A card's text as one paragraph, without its keywords' meanings."""
    return REMINDER.sub(".", text).replace("\n", " ")


class CardStyle(Protocol):
    """What a game shows on a card's block. Each `Layout` is one."""

    stats: tuple[str, ...]
    types_with_stats: tuple[str, ...]
    spent_tag: str

    def cost(self, info: CardInfo) -> Text: ...
    def pitch_value(self, info: CardInfo) -> Text: ...
    def state(self, scene: Scene, card: CardView) -> list[str]: ...


class CardRenderer:
    """Draws the cards of one scene, in its game's style."""

    def __init__(self, scene: Scene, style: CardStyle) -> None:
        self._scene = scene
        self._style = style

    def stats(self, card: CardView) -> Text:
        """Such as "3/5/2". One that is not as printed is underlined."""
        info, types = self._scene.info(card), self._style.types_with_stats
        printed, now = info.values, card.values or info.values
        return Text("/").join(
            Text(str(now[name]), _change(now[name], printed.get(name, now[name])))
            for name in self._style.stats
            if name in now and (not types or info.type in types)
        )

    def chip(self, card: CardView, copies: int = 1) -> Block:
        key = Key("card", card.id)
        parts = [self._name(card), self.stats(card) if card.values else Text()]
        if state := self._style.state(self._scene, card):
            parts.append(Text(f"({', '.join(state)})", "italic"))
        if copies > 1:
            parts.append(Text(f"\N{MULTIPLICATION SIGN}{copies}"))
        return chip(self._scene.mark(key), Text(" ").join(filter(None, parts)), key=key)

    def chips(self, cards: Sequence[CardView]) -> list[Block]:
        """Copies in the same state are one chip, so that a crowded side still fits."""
        alike: dict[object, list[CardView]] = {}
        for card in cards:
            alike.setdefault((card.card, self.chip(card).lines[0].plain), []).append(card)
        return [self.chip(copies[0], len(copies)) for copies in alike.values()]

    def labelled(self, label: str, cards: Sequence[CardView]) -> list[Block]:
        """Their chips after a label, or nothing if there are none."""
        return [Block([Text(f" {label}:", DIM)], leads=True), *self.chips(cards)] if cards else []

    def box(self, card: CardView, text_lines: int, width: int = 0) -> Block:
        """A card in play. With no `width`, it is as wide as it needs."""
        key, stats = Key("card", card.id), self.stats(card) if card.values else Text()
        state = Text(", ".join(self._style.state(self._scene, card)), "italic")
        if not width:
            needed = max(Text(card.name).cell_len + 3, state.cell_len + 2, 18)
            width = PLAY_BOX if text_lines else min(needed, PLAY_BOX)
        info = self._scene.info(card)
        kind = info.keywords[0] if info.keywords and not text_lines else info.type
        body = [_kind_and_stats(kind, stats, width - 2)]
        body += padded(wrapped(rules_summary(info.text), width - 2, text_lines), text_lines)
        return box(body, width, self._scene.mark(key), key, self._name(card), state)

    def hand(self, cards: Sequence[CardView], width: int, height: int) -> Iterator[Rows]:
        least, most = HAND_BOXES
        each = min(width // max(len(cards), 1), most)
        if height >= 5 and each >= least:
            yield [Row([self._hand_box(card, each, height) for card in cards], gap=0)]
        across = max((width + 1) // (HAND_CHIP + 1), 1)
        cells = max((self._style.cost(self._scene.info(c)).cell_len for c in cards), default=0)
        for columns in (across, across + 1):
            yield [Row([self._hand_chip(c, (width + 1) // columns - 1, cells) for c in cards])]

    def _hand_chip(self, card: CardView, width: int, cost_cells: int) -> Block:
        key, info = Key("card", card.id), self._scene.info(card)
        cost = self._style.cost(info)
        more = self.stats(card) if cost else self._style.pitch_value(info)
        text = Text.assemble(fitted(cost, cost_cells), " ", self._name(card))
        if more and text.cell_len + more.cell_len + 2 <= width:
            text = Text.assemble(text, " ", more)
        return chip(self._scene.mark(key), fitted(text, width - 1), key=key)

    def _hand_box(self, card: CardView, width: int, height: int) -> Block:
        key, info, inner = Key("card", card.id), self._scene.info(card), width - 2
        body = wrapped(self._name(card), inner, 2)
        body.append(_kind_and_stats(info.type, self.stats(card), inner))
        if (room := height - 2 - len(body)) >= 2:
            body += wrapped(rules_summary(info.text), inner, room)
        top, bottom = self._style.cost(info), self._style.pitch_value(info)
        return box(padded(body, height - 2), width, self._scene.mark(key), key, top, bottom)

    def _name(self, card: CardView) -> Text:
        mark = self._scene.mark(Key("card", card.id))
        if mark not in (Mark.NONE, Mark.PITCH):
            return Text(card.name, mark.style)
        return Text(card.name, DIM if self._style.spent_tag in card.tags else "")


def _change(now: int, printed: int) -> str:
    if now == printed:
        return "bold"
    return f"bold underline {'green' if now > printed else 'red'}"


def _kind_and_stats(name: str, stats: Text, width: int) -> Text:
    kind = Text(spoken(name), DIM)
    if not stats:
        return kind
    return spread(kind if kind.cell_len + stats.cell_len < width else Text(), stats, width)
