"""The help screen's text."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from spellstack_clients.text.values import spoken
from spellstack_clients.tui.drawing.blocks import HOTKEY, fitted, wrapped
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Mark

COMMON_KEYS = {
    "i, right click": "read the card under the cursor in full, with its words' meanings",
    "j": "browse the junkyards and other piles",
    "l": "read the whole log",
    "+ -": "quicken or slow the pace",
    "q": "leave",
}
SIGNS = {
    Mark.READY.sign: "can be played or used now",
    Mark.PITCH.sign: "can only be given up for resources",
    Mark.TARGET.sign: "is an answer to the open question",
    Mark.BUSY.sign: "is the card that you are playing",
    Mark.AIMED.sign: "has something on the stack aimed at it",
    Mark.HINT.sign: "is what the hint advises",
    "▲ ▼": "there is more: move the cursor that way, or turn the wheel",
}
LABEL_CELLS = 16


def help_lines(
    layout: Layout, keys: Mapping[str, str], keywords: Mapping[str, str], width: int
) -> Iterator[Text]:
    if layout.primer:
        yield Text(layout.title, "bold underline")
        for text in layout.primer:
            yield from _entry("-", text, 2, width)
        for text_of_signs in layout.legend():
            yield from wrapped(text_of_signs, width)
        yield Text()
    words = {
        spoken(word): meaning for word, meaning in sorted({**keywords, **layout.words}.items())
    }
    for title, entries in (("Keys", {**keys, **COMMON_KEYS}), ("Signs", SIGNS), ("Words", words)):
        if entries:
            yield Text(title, "bold underline")
            for label, text in entries.items():
                yield from _entry(label, text, LABEL_CELLS, width)
            yield Text()


def _entry(label: str, text: str, indent: int, width: int) -> Iterator[Text]:
    for each in wrapped(text, width - indent):
        yield Text.assemble(fitted(Text(label, HOTKEY), indent), each)
        label = ""
