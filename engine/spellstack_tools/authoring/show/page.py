"""A page of poker-size cards to print. It has no script, so text is fitted to its card here."""

import unicodedata
import zlib
from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from spellstack.effects.syntax.english import spoken
from spellstack_tools.authoring.show.face import CardFace
from spellstack_tools.files import file_kinds
from spellstack_tools.output.html import render

PER_PAGE = 9
PAGE_FILE = file_kinds.page("a page of cards", rb'<section class="page">')

# In millimetres, as in card_page.html.
_WIDTH = 54.0
_HEIGHT = 68.0  # For all but the band with the name.
_NAME_HEIGHT = 9.5
_LEADING = 1.25
_LARGEST, _LEGIBLE = 3.6, 1.9


class CardLayout(NamedTuple):
    face: CardFace
    facts: list[str]
    name_size: float
    text_size: float
    hue: int


class CardPage:
    def __init__(self, title: str, faces: Iterable[tuple[CardFace, int]]) -> None:
        """Each face comes with its number of copies."""
        self.title = title
        self.cards = [card for face, copies in faces for card in [_layout(face)] * copies]
        self.pages = [self.cards[at : at + PER_PAGE] for at in range(0, len(self.cards), PER_PAGE)]
        self.hard_to_read = list({c.face.id: None for c in self.cards if c.text_size < _LEGIBLE})

    def html(self) -> str:
        return render("card_page.html", title=self.title, pages=self.pages)


def _layout(face: CardFace) -> CardLayout:
    facts = [f"{spoken(key).capitalize()}: {text}" for key, text in face.details.items()]
    heading = [face.type_line, f"Cost: {face.cost}" if face.cost else ""]
    body = [*heading, *face.text.splitlines(), face.flavor, *facts]
    boxes = 4.0 if face.stats else 0.0  # In ems, as are the gaps between paragraphs.
    name_size = _fitted([face.name], 4.4, _NAME_HEIGHT, weight=1.12)
    text_size = _fitted(body, _LARGEST, _HEIGHT, gaps=0.5 * sum(map(bool, body)) + boxes + 1)
    return CardLayout(face, facts, name_size, text_size, zlib.crc32(face.type.encode()) % 360)


def _fitted(
    texts: list[str], size: float, room: float, weight: float = 1, gaps: float = 0
) -> float:
    """The largest size, up to that one, at which some paragraphs are no taller than `room`."""
    while True:
        lines = sum(_lines(text, _WIDTH / size / weight) for text in texts if text)
        if lines * size * _LEADING + gaps * size <= room:
            return size
        size *= 0.96


def _lines(text: str, room: float) -> int:
    """`room` is a line's width in ems."""
    lines, used = 1, 0.0
    for width in (sum(map(_width, word)) for word in text.split()):
        if used and used + width > room:
            lines, used = lines + 1, 0.0
        broken = max(ceil(width / room) - 1, 0)
        lines, used = lines + broken, used + width - broken * room + _width(" ")
    return lines


def _width(character: str) -> float:
    """In ems, and a little more than in Arial, since the reader may have another font."""
    if character in " iIjlft.,:;'!()r":
        return 0.35
    if character in "mMwW@%\u2014" or unicodedata.east_asian_width(character) in "WF":
        return 1.05
    if character.isupper():
        return 0.78
    return 0.58 if character.isascii() else 0.72
