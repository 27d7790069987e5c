"""The two deck files that are XML: MTGO's .dek and Cockatrice's .cod."""

from xml.parsers import expat

from spellstack.cardfile.decklist.grammar import (
    ANY,
    LEFT_OUT,
    SIDEBOARD,
    CardLine,
    Heading,
    Line,
    Metadata,
    Numbered,
)
from spellstack.cardfile.problems import CardFileError, Problem
from spellstack.text import quoted

_ROOTS = ("Deck", "cockatrice_deck")
_ZONES = {"main": ANY, "side": SIDEBOARD}  # Cockatrice's third is for tokens.


def is_xml(text: str) -> bool:
    return text.lstrip().startswith(("<?xml", *(f"<{root}" for root in _ROOTS)))


class XmlDeck:
    """Its `lines` are those that a plain list would have, each with its number."""

    def __init__(self, file: str, text: str, most_lines: int) -> None:
        self.lines: list[Numbered] = []
        self._file, self._most_lines = file, most_lines
        self._open: list[str] = []
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _: self._open.pop()
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            raise self._refusal(f"this XML is damaged: {expat.ErrorString(error.code)}") from None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open and tag not in _ROOTS:
            raise self._refusal(f"this XML is no deck of MTGO or Cockatrice: it is a {quoted(tag)}")
        self._open.append(tag)
        value = {key.lower(): text for key, text in attributes.items()}.get
        match self._open:
            case ["Deck", "Cards"]:
                section = SIDEBOARD if value("sideboard", "").lower() == "true" else ANY
                self._add(CardLine(value("name", ""), value("quantity", "1"), section))
            case ["cockatrice_deck", "zone"]:
                self._add(Heading(_ZONES.get(value("name", ""), LEFT_OUT)))
            case ["cockatrice_deck", "zone", "card"]:
                self._add(CardLine(value("name", ""), value("number", "1")))

    def _text(self, text: str) -> None:
        if self._open == ["cockatrice_deck", "deckname"]:
            self._add(Metadata("name", " ".join(text.split())))

    def _doctype(self, *_: object) -> None:
        raise self._refusal("a deck has no DOCTYPE")  # Its entities could expand without limit.

    def _add(self, line: Line) -> None:
        if len(self.lines) == self._most_lines:
            raise self._refusal(f"this deck has more than the limit of {self._most_lines} entries")
        self.lines.append((self._parser.CurrentLineNumber, line))

    def _refusal(self, message: str) -> CardFileError:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        return CardFileError([Problem(self._file, message, line, column, kind="deck")])
