"""Blocks: the pieces of text that panels are made of, and that a cursor can rest on."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from spellstack_clients.tui.scene import Key, Mark

DIM = "dim"
HOTKEY = "bold cyan"
LIGHT, HEAVY = "╭╮╰╯─│", "┏┓┗┛━┃"

_console = Console()  # Rich asks for one to wrap text. Nothing is printed on it.


class Block(NamedTuple):
    lines: Sequence[Text]
    key: Key | None = None  # None for what is only a label.
    head: int | None = None  # The lines that the cursor lights up, if not all.
    leads: bool = False  # It is never left at the end of a line.

    @property
    def width(self) -> int:
        return max((line.cell_len for line in self.lines), default=0)


class Row(NamedTuple):
    """Blocks side by side. If they do not fit, it wraps, or else its panel scrolls sideways."""

    blocks: Sequence[Block]
    gap: int = 1
    wraps: bool = True


Rows = list[Row]
Arranger = Callable[[int, int], Iterable[Rows]]
"""Yields ways to fill a width and a height, roomiest first. The first that fits is used."""


def line(*parts: str | tuple[str, str] | Text, key: Key | None = None) -> Block:
    return Block([Text.assemble(*parts)], key)


def chip(mark: Mark, *parts: str | tuple[str, str] | Text, key: Key | None = None) -> Block:
    return line((mark.sign, mark.style), *parts, key=key)


def button(hotkey: str, label: str, key: Key) -> Block:
    return line((hotkey, HOTKEY), f" {label}", key=key)


def action(hotkey: str, label: str, name: str) -> Block:
    """A button for one of its screen's actions."""
    return button(hotkey, label, Key("action", name=name))


def paragraph(text: Text | str, width: int) -> Row:
    return Row([Block(wrapped(text, width))])


def spaced(groups: Iterable[Rows]) -> Rows:
    """With an empty line between them."""
    return [row for rows in groups for row in (*rows, Row([line("")]))][:-1]


def wrapped(text: Text | str, width: int, most: int | None = None) -> list[Text]:
    text = Text(text) if isinstance(text, str) else text
    lines = list(text.wrap(_console, max(width, 2), overflow="fold"))
    for each in lines:
        each.rstrip()
    if most is not None and len(lines) > most:
        lines = lines[: max(most, 0)]
        if lines:
            lines[-1] = fitted(Text.assemble(lines[-1], "…"), width)
    return lines


def wrap_all(texts: Iterable[Text], width: int) -> list[Text]:
    return [each for text in texts for each in wrapped(text, width)]


def fitted(text: Text | str, width: int) -> Text:
    """Cut or padded to that width."""
    text = Text(text) if isinstance(text, str) else text.copy()
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def beside(label: Text, indent: int, lines: Iterable[Text]) -> list[Text]:
    """Indented lines, with a label before the first."""
    return [Text.assemble(fitted("" if n else label, indent), t) for n, t in enumerate(lines)]


def spread(left: Text, right: Text, width: int) -> Text:
    """The left part gives way."""
    return fitted(Text.assemble(fitted(left, width - right.cell_len - 1), " ", right), width)


def box(
    body: Sequence[Text], width: int, mark: Mark, key: Key | None, top: Text, bottom: Text
) -> Block:
    """`top` and `bottom` are set into its border, which is heavy if it is lit."""
    is_lit = mark not in (Mark.NONE, Mark.PITCH)
    nw, ne, sw, se, across, down = tuple(HEAVY if is_lit else LIGHT)
    style = mark.style if is_lit else DIM

    def edge(left: str, label: Text, right: str) -> Text:
        label = label.copy()
        label.truncate(width - 2, overflow="ellipsis")
        rule = across * (width - 2 - label.cell_len)
        return Text.assemble((left, style), label, (rule + right, style))

    if mark is not Mark.NONE:
        top = Text.assemble((mark.sign, mark.style), top)
    sides = [Text.assemble((down, style), fitted(text, width - 2), (down, style)) for text in body]
    return Block([edge(nw, top, ne), *sides, edge(sw, bottom, se)], key, head=2)


def padded(lines: list[Text], height: int) -> list[Text]:
    return (lines + [Text()] * height)[:height]
