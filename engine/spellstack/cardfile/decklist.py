"""A deck as a plain list, the way people type one and other programs export one."""

import re
from collections.abc import Iterator
from pathlib import Path

from spellstack.cardfile.cardnames import ambiguous, plain
from spellstack.cardfile.controls import why_refused
from spellstack.cardfile.deckjudge import Judge, Listed, sections_of
from spellstack.cardfile.decks import MAX_COUNT
from spellstack.cardfile.jsontext.jsonfile import read_text
from spellstack.cardfile.problems import CardFileError, Problem, capped, in_order
from spellstack.effects.syntax.shapes import MAX_ID, MAX_TEXT, normal, quoted, unknown
from spellstack.kernel.data import Deck
from spellstack.kernel.versions import why_unreadable
from spellstack_wire.text import one_line

FORMAT = 1  # A list that names none is of format 1, for ever.
MAX_LINES = 2_000

_COUNT = r"(?P<count>[-+]?\d{1,20}(?:[.,]\d+)?)"
_TIMES = r"[xX\u00d7*]"
_COUNTED = [
    re.compile(pattern)
    for pattern in (
        rf"{_COUNT} ?(?:{_TIMES}|[,;:|-]) (?P<name>.+)",
        rf"{_COUNT} (?P<name>.+)",
        rf"{_COUNT}(?:{_TIMES}|[,;|])(?P<name>.+)",
        rf"{_TIMES}{_COUNT} (?P<name>.+)",
        rf"(?P<name>.+?) ?[(\[]{_TIMES}?{_COUNT}{_TIMES}?[)\]]",
        rf"(?P<name>.+?)(?: ?[,;:|=] ?| - | )(?:{_TIMES} ?)?{_COUNT}{_TIMES}?",
        rf"(?P<name>.+?){_TIMES}{_COUNT}",
    )
]
_FORMAT = re.compile(r"\s*+format\s*+:\s*+(\d{1,9})[\s,;]*+(?:(?:#|//).*)?", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^| )(?:#|//).*")
_BULLET = re.compile(r"^[-*+\u2022] ")
_PRINTING = re.compile(r" [(\[]\w{2,6}[)\]](?: \w{1,5})?$")  # Such as "(KLN) 12".
_TALLY = re.compile(r"[(\[]?\b\d+(?: cards?)?[)\]]?")
_DECORATION = " #/*=_-[]:~"
_WHOLE_DECK = ("deck", "decklist", "deck list", "cards", "about")
_NOTES = ("author", "by", "date", "format", "about", "description", "note", "notes", "total")
_COLUMNS = {"count", "qty", "quantity", "copies", "amount", "card", "name"}
_A_SLIP = 0.85  # A first line that is so like a card's name is not taken for a title.
_IF_A_TITLE = 'if this line is the title, put "Name:" before it'


def is_plain_list(path: Path) -> bool:
    """False for a card file, whatever it is called."""
    if path.suffix.lower() == ".json":
        return False
    return not read_text(path).lstrip().startswith("{")


class DeckList:
    """Reads and judges one. Its `deck` is fit to play only if it has no `problems`."""

    def __init__(self, path: Path, judge: Judge) -> None:
        self.problems: list[Problem] = []
        self.lines: list[Listed[int]] = []
        self._file, self._judge = str(path), judge
        self._title = ""
        self._section: str | None = None  # From the last heading.
        self._by_type = True  # Whether a card that does not fit that section may go to its own.
        self._heading_lines: dict[str, int] = {}
        self._card_as_title: Listed[int] | None = None
        self._headings = _headings(judge)
        types = map(plain, judge.catalogue.vocabulary.types)
        self._types = {form for word in types for form in _both_numbers(word)}

        text = read_text(path)
        rows = [(n, row) for n, row in enumerate(text.split("\n"), 1) if row.strip()]
        _check_format(self._file, rows[:MAX_LINES])
        if not rows:
            self._fault(None, "this file is empty")
        elif len(rows) > MAX_LINES:
            self._fault(None, f"this list is longer than the limit of {MAX_LINES} lines")
        else:
            for number, row in rows:
                if why := why_refused("line", row, is_prose=True):
                    self._fault(number, why)
                else:
                    self._read(number, " ".join(row.split()).strip(",; "))
            self._pass_judgement()
        self.problems = capped(in_order(self.problems), lambda problem: problem)
        stem = re.sub(r"\W", "_", normal(path.stem))
        deck_id = (f"deck_{stem}" if stem[:1].isdigit() else stem)[:MAX_ID]
        self.deck = Deck(deck_id, self._title or one_line(path.stem), sections_of(self.lines))

    def _read(self, number: int, row: str) -> None:
        if len(row) > 2 * MAX_TEXT and not _COMMENT.match(row):
            self._fault(number, f"this line is longer than the limit of {2 * MAX_TEXT} characters")
            return
        text = _COMMENT.sub("", row).strip()
        # Other programs write their headings as comments: "// Sideboard".
        if self._read_heading(number, text or row[:MAX_TEXT]):
            return
        if text and (self._read_card(number, row) or self._read_card(number, text)):
            return
        is_ruling = not re.search(r"[^\s=_*~`,;|:+\u2010-\u2015\u2500-\u257f-]", text)
        if not (is_ruling or _is_summary(text) or self._read_labelled(number, text)):
            self._read_stray(number, text)

    def _read_heading(self, number: int, text: str) -> bool:
        word = plain(_TALLY.sub("", text).strip(_DECORATION))
        if any(self._judge.names.matches(name) for name, _ in _readings(text)):
            return False
        if word in self._headings:
            self._section, self._by_type = self._headings[word], False
            self._heading_lines.setdefault(self._section, number)
        elif word in _WHOLE_DECK:
            self._section, self._by_type = None, True
        elif word in self._types:
            self._by_type = True
        else:
            return False
        return True

    def _read_card(self, number: int, text: str, section: str | None = None) -> bool:
        for name, count in _readings(text):
            if ids := self._judge.names.matches(name):
                card_id = ids[0] if len(ids) == 1 else None
                copies = self._copies(number, count)
                line = Listed(number, section or self._section_for(ids[0]), card_id, copies)
                if card_id is None:
                    self._fault(number, ambiguous(name, ids))
                elif count is None and not (self.lines or self._title or self._section or section):
                    self._card_as_title = line
                self.lines.append(line)
                return True
        return False

    def _read_labelled(self, number: int, text: str) -> bool:
        """Such as "Name: Burn", "SB: 2 Douse" and "Talents: Hot Temper, Scrap Dealer"."""
        label, colon, rest = (part.strip() for part in text.partition(":"))
        if not colon and not self.lines and text.lower().startswith("name "):
            label, rest = text.split(" ", 1)
        word, game = plain(_TALLY.sub("", label)), self._judge.catalogue.vocabulary.rules.name
        if not rest:
            return False
        if section := self._headings.get(word):
            self._heading_lines.setdefault(section, number)
            if not self._read_card(number, rest, section):
                for part in re.split(r"[,;] ?", rest):
                    if not self._read_card(number, part, section):
                        self._read_unknown(number, part, section)
        elif word in ("name", "title", "deck", "deck name"):
            self._title = rest[:MAX_TEXT]
        elif word == "game":
            if not normal(rest).startswith(game):
                self._fault(number, f"this list is for {quoted(rest)}, and the game is {game}")
        else:
            return word in _NOTES
        return True

    def _read_stray(self, number: int, text: str) -> None:
        name, count = _likeliest(text)
        is_first = not (self.lines or self._title or self._heading_lines or self.problems)
        # A title may well end in a number, or begin with a year.
        is_counted = count is not None and not re.fullmatch(r"\d{4} .*|.*[^xX] \(?\d+\)?", text)
        if is_first and not is_counted and not self._judge.names.nearest(name, _A_SLIP):
            self._title = text.strip(_DECORATION)[:MAX_TEXT]
        elif count is None and text.endswith(":"):
            sections = self._judge.catalogue.deck_sections
            self._fault(number, unknown("section", text.rstrip(": "), sections))
        else:
            self._read_unknown(number, text, None, _IF_A_TITLE if is_first and not count else "")

    def _read_unknown(self, number: int, text: str, section: str | None, advice: str = "") -> None:
        names = self._judge.names
        name, count = _likeliest(text)
        message = names.unknown(name)
        self._fault(number, f"{message} ({advice})" if advice else message)
        meant = names.find(names.nearest(name) or "")
        if meant or count or section:  # Or else it is more likely a remark than a card.
            section = section or self._section_for(meant)
            self.lines.append(Listed(number, section, None, self._copies(number, count)))

    def _section_for(self, card_id: str | None) -> str:
        if card_id is None:
            return self._section or self._judge.main
        if self._section and (not self._by_type or self._section in self._judge.accepting(card_id)):
            return self._section
        return self._judge.home(card_id)

    def _copies(self, number: int, count: str | None) -> int:
        whole = re.fullmatch(r"\+?(\d+)(?:[.,]00?)?", count or "1")
        if whole and int(whole[1]) <= MAX_COUNT:
            return int(whole[1])
        self._fault(number, f"expected a count from 0 to {MAX_COUNT}, got {count}")
        return 0

    def _pass_judgement(self) -> None:
        first = self._card_as_title
        if first and any(line.card == first.card and line.copies > 1 for line in self.lines):
            self._fault(first.place, f"this card is listed again: count it there ({_IF_A_TITLE})")
            self.lines.remove(first)
        starts = {line.section: line.place for line in reversed(self.lines)} | self._heading_lines
        for section, number, reason in self._judge.faults(self.lines):
            self._fault(number or starts.get(section, 1), reason)

    def _fault(self, number: int | None, message: str) -> None:
        self.problems.append(Problem(self._file, message, number, number and 1, kind="deck"))


def _check_format(file: str, rows: list[tuple[int, str]]) -> None:
    """Only a number is a version: "Format: Standard" is a note."""
    for number, row in rows:
        stated = _FORMAT.fullmatch(row[:MAX_TEXT])
        if stated and (why := why_unreadable("this list", int(stated[1]), FORMAT)):
            raise CardFileError([Problem(file, why, number, 1, kind="deck")])


def _headings(judge: Judge) -> dict[str, str]:
    """Each way to write the name of a section."""
    headings: dict[str, str] = {}
    for section in judge.catalogue.deck_sections:
        word = plain(section)
        forms = [*_both_numbers(word), word.removesuffix("s")]
        forms += [f"{word}{gap}{end}" for gap in ("", " ") for end in ("deck", "board", "cards")]
        forms += ["sb", "side", "side board", "side deck"] if word == "sideboard" else []
        headings |= dict.fromkeys(forms, section)
    return headings


def _both_numbers(noun: str) -> list[str]:
    return [noun, f"{noun}s", f"{noun}es", f"{noun.removesuffix('y')}ies"]


def _readings(text: str) -> Iterator[tuple[str, str | None]]:
    """Each name and count that a line could be. The catalogue settles which it is."""
    for line in dict.fromkeys([text, _BULLET.sub("", text), _PRINTING.sub("", text)]):
        yield line, None
        for pattern in _COUNTED:
            if found := pattern.fullmatch(line):
                yield found["name"].strip(), found["count"]


def _likeliest(text: str) -> tuple[str, str | None]:
    """For a line that names no known card."""
    line = _BULLET.sub("", text)
    return next((reading for reading in _readings(line) if reading[1]), (line, None))


def _is_summary(text: str) -> bool:
    """Such as "Total 40", or the header of a list that was saved from a spreadsheet."""
    words = set(re.findall(r"[^\W\d]+", text.lower()))
    return bool(words) and (words <= {"total", "cards", "in"} or words <= _COLUMNS)
