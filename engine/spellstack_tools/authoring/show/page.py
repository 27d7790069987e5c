"""A page of poker-size cards to print. It has no script, so text is fitted to its card here."""

import unicodedata
import zlib
from base64 import b64encode
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from spellstack.cardfile.art import Image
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
_LARGEST, _COMFORTABLE, _LEGIBLE = 3.6, 2.5, 1.9
_ART_HEIGHTS = (34.0, 28.0, 22.0, 16.0)  # A picture gives way to long text.
_CREDITS_SIZE, _CREDITS_HEIGHT = 2.2, 5.6


class CardLayout(NamedTuple):
    face: CardFace
    facts: list[str]
    name_size: float
    text_size: float
    hue: int
    art: int | None  # Which of the page's pictures.
    art_height: float
    credits: str
    credits_size: float


class CardPage:
    def __init__(self, title: str, faces: Sequence[tuple[CardFace, Image | None, int]]) -> None:
        """Each face comes with its picture and its number of copies."""
        self.title = title
        images = dict.fromkeys(image for _, image, _ in faces if image)
        self._images = {image: at for at, image in enumerate(images)}  # Each is embedded once.
        self.cards = [
            card
            for face, image, copies in faces
            for card in [_layout(face, self._images[image] if image else None)] * copies
        ]
        self.pages = [self.cards[at : at + PER_PAGE] for at in range(0, len(self.cards), PER_PAGE)]
        self.hard_to_read = list({c.face.id: None for c in self.cards if c.text_size < _LEGIBLE})

    def html(self) -> str:
        urls = [f"data:{kind};base64,{b64encode(data).decode()}" for kind, data in self._images]
        return render("card_page.html", title=self.title, pages=self.pages, pictures=urls)


def _layout(face: CardFace, art: int | None) -> CardLayout:
    facts = [f"{spoken(key).capitalize()}: {text}" for key, text in face.details.items()]
    heading = [face.type_line, f"Cost: {face.cost}" if face.cost else ""]
    body = [*heading, *face.text.splitlines(), face.flavor, *facts]
    boxes = 4.0 if face.stats else 0.0  # In ems, as are the gaps between paragraphs.
    name_size = _fitted([face.name], 4.4, _NAME_HEIGHT, weight=1.12)
    line = " \u00b7 ".join(face.credits)
    credits_size = _fitted([line], _CREDITS_SIZE, _CREDITS_HEIGHT)
    room = _HEIGHT - (_lines(line, _WIDTH / credits_size) * credits_size * _LEADING if line else 0)
    gaps = 0.5 * sum(map(bool, [*body, line])) + boxes + 1
    for art_height in (0.0,) if art is None else _ART_HEIGHTS:
        if (text_size := _fitted(body, _LARGEST, room - art_height, gaps=gaps)) >= _COMFORTABLE:
            break
    hue = zlib.crc32(face.type.encode()) % 360
    return CardLayout(face, facts, name_size, text_size, hue, art, art_height, line, credits_size)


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
