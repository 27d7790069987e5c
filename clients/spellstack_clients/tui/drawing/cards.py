"""Cards as blocks: a chip of one line, or a box."""

import re
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Protocol

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView
from spellstack_clients.text.changes import SILENCED, as_changed
from spellstack_clients.text.values import counted, group, spoken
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


def hidden_face(card: CardView, scene: Scene) -> CardInfo | None:
    """What a face-down card is, if the viewer knows."""
    return scene.game.cards.get(card.printed or "") if "face_down" in card.tags else None


def text_now(
    card: CardView, scene: Scene, text_of: Callable[[CardInfo], str] = attrgetter("text")
) -> str:
    """The summary that tells a player most."""
    if face := hidden_face(card, scene):
        return f"Face up, {face.name}: {rules_summary(text_of(face))}".rstrip(": ")
    is_silenced = SILENCED in card.tags
    return (
        "It has lost its own abilities."
        if is_silenced
        else rules_summary(text_of(scene.info(card)))
    )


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
        in_play = card.values if self._scene.is_in_play(card) else {}
        printed, now = info.values, in_play or as_changed(info, card).values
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
        kept = [word for word in info.keywords if f"lost.{word.split()[0]}" not in card.tags]
        kind = kept[0] if kept and not text_lines else _type_of(info)
        body = [_kind_and_stats(kind, stats, width - 2)]
        body += padded(wrapped(text_now(card, self._scene), width - 2, text_lines), text_lines)
        return box(body, width, self._scene.mark(key), key, self._name(card), state)

    def hand(self, cards: Sequence[CardView], width: int, height: int) -> Iterator[Rows]:
        least, most = HAND_BOXES
        each = min(width // max(len(cards), 1), most)
        if height >= 5 and each >= least:
            yield [Row([self._hand_box(card, each, height) for card in cards], gap=0)]
        across = max((width + 1) // (HAND_CHIP + 1), 1)
        cells = max((self._cost(card).cell_len for card in cards), default=0)
        for columns in (across, across + 1):
            yield [Row([self._hand_chip(c, (width + 1) // columns - 1, cells) for c in cards])]

    def _hand_chip(self, card: CardView, width: int, cost_cells: int) -> Block:
        key, info = Key("card", card.id), self._scene.info(card)
        cost = self._cost(card)
        more = self.stats(card) if cost else self._style.pitch_value(info)
        text = Text.assemble(fitted(cost, cost_cells), " ", self._name(card))
        if counters := self._counters(card):
            text = Text.assemble(text, " ", counters)
        if more and text.cell_len + more.cell_len + 2 <= width:
            text = Text.assemble(text, " ", more)
        return chip(self._scene.mark(key), fitted(text, width - 1), key=key)

    def _hand_box(self, card: CardView, width: int, height: int) -> Block:
        key, info, inner = Key("card", card.id), self._scene.info(card), width - 2
        body = wrapped(self._name(card), inner, 2)
        body.append(_kind_and_stats(_type_of(info), self.stats(card), inner))
        if counters := self._counters(card):
            body.append(fitted(counters, inner))
        if (room := height - 2 - len(body)) >= 2:
            body += wrapped(rules_summary(info.text), inner, room)
        top, bottom = self._cost(card), self._style.pitch_value(info)
        return box(padded(body, height - 2), width, self._scene.mark(key), key, top, bottom)

    def _cost(self, card: CardView) -> Text:
        """One that is not as printed is starred."""
        info = self._scene.info(card)
        cost = self._style.cost(as_changed(info, card))
        is_printed = cost.plain == self._style.cost(info).plain
        return cost if is_printed else Text.assemble(cost, "*", style="underline")

    def _counters(self, card: CardView) -> Text:
        return Text(", ".join(counted(group(card.values, "counters"))), "italic")

    def _name(self, card: CardView) -> Text:
        mark = self._scene.mark(Key("card", card.id))
        if mark not in (Mark.NONE, Mark.PITCH):
            return Text(card.name, mark.style)
        return Text(card.name, DIM if self._style.spent_tag in card.tags else "")


def _type_of(info: CardInfo) -> str:
    """An author's own type is named by its subtypes."""
    return " ".join(info.subtypes) if info.type == "custom" and info.subtypes else info.type


def _change(now: int, printed: int) -> str:
    if now == printed:
        return "bold"
    return f"bold underline {'green' if now > printed else 'red'}"


def _kind_and_stats(name: str, stats: Text, width: int) -> Text:
    kind = Text(spoken(name), DIM)
    if not stats:
        return kind
    return spread(kind if kind.cell_len + stats.cell_len < width else Text(), stats, width)
