"""The grammar of a deck list, which covers what people type and what other programs export.

    line    = heading | field | entry | filler
    heading = a section or a type of card      Sideboard   [Main]   // 12 Creatures
    field   = key ":" value                    Name: Burn   SB: 2 Douse
    entry   = [count] name {mark} [comment]    4x Slag Bolt (KLN) 11 *F* [Burn] # cheap

A card's name may look like a count, a mark or a comment, so the catalogue says where it ends.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from spellstack.cardfile.card_names import CardNames, plain
from spellstack.cardfile.catalogue import Catalogue
from spellstack.text import MAX_TEXT

SIDEBOARD = "sideboard"
# What a heading may stand for, apart from a section of the game.
ANY = "(any)"  # Each card goes where its type belongs.
GROUP = "(group)"  # A type of card, by which a section is sorted.
ABOUT = "(about)"  # Arena and Forge keep the name here.
COMPANION = "(companion)"
LEFT_OUT = "(left out)"

_HEADINGS = {
    ANY: "deck, decklist, deck list, cards, main, maindeck, main deck, mainboard, main board, "
    "commander, commanders, "
    "avatar, planes, schemes, conspiracy, dungeon, attractions, contraptions",  # Forge's.
    ABOUT: "about, metadata",
    SIDEBOARD: "sideboard, side board, side deck, side, sb",
    COMPANION: "companion, companions",
    LEFT_OUT: "maybeboard, maybe board, maybe, considering, tokens & extras",
}
_NAME_KEYS = ("name", "title", "deck", "deck name")
_NOTE_KEYS = ("author", "by", "date", "format", "about", "description", "note", "notes", "total")

_TIMES = r"[x\u00d7*]"
_COUNT = r"(?P<count>[-+]?\d{1,20}(?:[.,]\d+)?)"
_START = re.compile(
    rf"""(?: [-*+\u2022][ ] )?                                              # a bullet
    (?: {_TIMES}? {_COUNT} (?: [ ]? [x\u00d7*,;:|-] [ ] | [x\u00d7*,;| ] ) )?  # 4x""",
    re.VERBOSE | re.IGNORECASE,
)
_MARK = re.compile(
    rf"""(?:
      (?: [ ]? [(\[,;:|=] [ ]? | [ ]-[ ] | [ ] | (?={_TIMES}) )
          (?: {_TIMES}[ ]? )? {_COUNT} {_TIMES}? [)\]]?           # x4   (4)   ,4
    | [ ] (?: \[ | \( (?= sb\) | side | maybe ) )
          (?P<categories> [^\[\]]* ) [)\]]                        # [Burn,Tempo]   (SB)
    | [ ] [(\[] \w{{0,9}} [)\]] (?: [ ] (?!x\d) (?=\S*\d) \S+ )? # (KLN) 11
    | [ ] \*\w+\* | [ ] \^[^^]*\^                                 # *F*   ^Have,#37d67a^
    | \+ | \|\S+                                                  # Forge's foil and set: +|KLN|1
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_MOST_MARKS = 8
_COMMENT = re.compile(r"(?:^| )(?:#|//)")  # Moxfield's tags begin so too.
_FIELD = re.compile(r"(?P<key>[^:=]+)[:=] ?(?P<value>.+)")
_TALLY = re.compile(r"[(\[]?\b\d+(?: cards?)?[)\]]?", re.IGNORECASE)
DECORATION = " #/*=_-[]:~"
# A rule across the page, a total, or the header of a list that was saved from a spreadsheet.
_FILLER = re.compile(
    r"[\s=_*~`,;|:+\u2010-\u2015\u2500-\u257f-]*"
    r"|[\W\d]*+(?:(?:total|cards?|in|count|qty|quantity|copies|amount|name)\b[\W\d]*+)+",
    re.IGNORECASE,
)


class CardLine(NamedTuple):
    name: str
    copies: str | None = None  # As it was written.
    section: str | None = None  # If the line itself says.
    categories: tuple[str, ...] = ()  # Archidekt's, the main one first.
    marks: str = ""


class Heading(NamedTuple):
    section: str
    text: str = ""


class Metadata(NamedTuple):
    key: str  # "name" or "game".
    value: str


class Skipped(NamedTuple):
    is_blank: bool  # Or else it is a comment, a note or filler.


class Unrecognised(NamedTuple):
    """A line that names no card: a mistyped `entry`, a title, or a heading of the user's own."""

    text: str
    entry: CardLine


Line = CardLine | Heading | Metadata | Skipped | Unrecognised
Numbered = tuple[int, Line]

BLANK, REMARK = Skipped(is_blank=True), Skipped(is_blank=False)


class Grammar:
    def __init__(self, catalogue: Catalogue, names: CardNames) -> None:
        self.names = names
        self.sections = catalogue.deck_sections
        self.headings: Mapping[str, str] = _headings(catalogue)

    def parse(self, row: str) -> list[Line]:
        """Only a field can hold more than one thing."""
        row = " ".join(row.split()).strip(",; ")
        text = _COMMENT.split(row, 1)[0]
        if text and (entry := self._known(row)):
            return [entry]
        if section := self.headings.get(bare(text or row)):  # Even in a comment.
            return [Heading(section, text or row)]
        if _FILLER.fullmatch(text):
            return [REMARK if row else BLANK]
        if (field := _FIELD.fullmatch(text)) and (lines := self._field(*field.groups())):
            return lines
        return [Unrecognised(text, self._entry(text))]

    def section_of(self, category: str) -> str | None:
        """What a category stands for."""
        section = self.headings.get(bare(category))
        return LEFT_OUT if "{nodeck}" in category.lower() and section != SIDEBOARD else section

    def _field(self, key: str, value: str) -> list[Line]:
        if (word := bare(key)) in _NAME_KEYS:
            return [Metadata("name", value)]
        if word == "game":
            return [Metadata(word, value)]
        if word in _NOTE_KEYS:
            return [REMARK]
        if (section := self.headings.get(word, GROUP)) != GROUP:
            parts = [value] if self._known(value) else re.split(r"[,;] ?", value)
            return [self._entry(part)._replace(section=section) for part in parts]
        return []

    def _known(self, text: str) -> CardLine | None:
        comments = [found.start() for found in _COMMENT.finditer(text)][:_MOST_MARKS]
        ends = [len(text), *reversed(comments)]
        parses = (entry for end in ends for entry in _parses(text[:end]))
        return next((each for each in parses if self.names.matches(each.name)), None)

    def _entry(self, text: str) -> CardLine:
        """For an unknown card, the shortest name that does not begin with a count."""
        shortest_first = reversed([*_parses(text)])
        return self._known(text) or min(shortest_first, key=lambda each: each.name[:1].isdigit())


def bare(heading: str) -> str:
    """Such as "sideboard" for "// SIDEBOARD (15):"."""
    return plain(_TALLY.sub("", heading[:MAX_TEXT].partition("{")[0]).strip(DECORATION))


def _parses(text: str) -> Iterator[CardLine]:
    """Takes the marks off one by one, so that the longest name comes first."""
    start, entry = next(_START.finditer(text)), CardLine(text)
    for _ in range(_MOST_MARKS):
        name, copies = entry.name, entry.copies
        yield entry
        if 0 < start.end() < len(name) and not (copies and start["count"]):
            yield entry._replace(name=name[start.end() :], copies=copies or start["count"])
        if not (mark := _MARK.search(name, start.end() + 1)) or (copies and mark["count"]):
            return
        categories = (*mark["categories"].split(","),) if mark["categories"] else entry.categories
        end = mark.start()
        entry = CardLine(text[:end], copies or mark["count"], None, categories, text[end:])


def _headings(catalogue: Catalogue) -> dict[str, str]:
    """What each word stands for. The game's own sections come last, and so win."""
    headings = {form: GROUP for kind in catalogue.vocabulary.types for form in _forms(kind)}
    for section, words in _HEADINGS.items():
        headings |= dict.fromkeys(words.split(", "), section)
    for section in catalogue.deck_sections:
        ends = ("deck", " deck", "board", " board", "cards", " cards")
        forms = [*_forms(section), *(plain(section) + end for end in ends)]
        headings |= dict.fromkeys(forms, section)
    return headings


def _forms(noun: str) -> list[str]:
    """Its singular and its plural, among others that nobody writes."""
    word = plain(noun)
    return [word, word.removesuffix("s"), f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies"]
