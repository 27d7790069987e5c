"""Makes a deck of a list. Where the list can be read in two ways, it says which it took."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import groupby
from pathlib import Path

from spellstack.cardfile.card_names import ambiguous
from spellstack.cardfile.control_characters import why_refused
from spellstack.cardfile.deck_validator import DeckLine, DeckValidator
from spellstack.cardfile.decklist.grammar import (
    ANY,
    BLANK,
    COMPANION,
    GROUP,
    LEFT_OUT,
    REMARK,
    SIDEBOARD,
    CardLine,
    Grammar,
    Heading,
    Metadata,
    Numbered,
)
from spellstack.cardfile.decklist.layout import LineClassifier, Report, SectionEntry, under_headings
from spellstack.cardfile.decklist.xmlfiles import XmlDeck, is_xml
from spellstack.cardfile.decks import MAX_COUNT
from spellstack.cardfile.problems import CardFileError, Problem, capped, in_order
from spellstack.cardfile.textfile import read_text
from spellstack.effects.syntax.shapes import MAX_ID
from spellstack.kernel.versions import why_unreadable
from spellstack.text import MAX_TEXT, normal, quoted
from spellstack_wire.text import one_line
from spellstack_wire.views import Deck

FORMAT = 1  # A list that names none is of format 1, for ever.
MAX_LINES = 2_000
MAX_LENGTH = 2 * MAX_TEXT
MAX_CHARACTERS = 200_000  # Apart from the lines that are comments.
SUFFIXES = (".txt", ".dek", ".dck", ".cod", ".dec")  # The usual ones. Any other will do.

_FORMAT = re.compile(r"\s*+format\s*+:\s*+(\d{1,9})[\s,;]*+(?:(?:#|//).*)?", re.IGNORECASE)
_WHOLE = re.compile(r"\+?(\d{1,20})(?:[.,]00?)?")
_IF_A_TITLE = 'if this line is the title, put "Name:" before it'


def is_plain_list(path: Path) -> bool:
    """False for a card file, whatever it is called."""
    if path.suffix.lower() == ".json":
        return False
    return not read_text(path).lstrip().startswith("{")


class DeckList:
    """Reads and judges one. Its `deck` is fit to play only if it has no `problems`."""

    def __init__(self, path: Path, validator: DeckValidator) -> None:
        self.lines: list[DeckLine[int]] = []
        self._title = path.stem
        self._validator = validator
        self._game = validator.catalogue.vocabulary.rules.name
        self._grammar = Grammar(validator.catalogue, validator.names)
        self._report = Report(str(path))
        self._has_sideboard = SIDEBOARD in validator.catalogue.deck_sections

        if lines := self._parse(read_text(path)):
            self._read_fields(lines)
            self._read_cards(lines)
            self._validate(lines)
        self.problems = capped(in_order(self._report.problems), lambda problem: problem)
        self.notices = self._report.notices()
        stem = re.sub(r"\W", "_", normal(path.stem))
        deck_id = (f"deck_{stem}" if stem[:1].isdigit() else stem)[:MAX_ID]
        self.deck = Deck(deck_id, one_line(self._title), self._sections())

    def _sections(self) -> dict[str, dict[str, int]]:
        sections: dict[str, Counter[str]] = {}
        for line in self.lines:
            if line.card and line.copies:
                sections.setdefault(line.section, Counter())[line.card] += line.copies
        return {name: dict(sorted(cards.items())) for name, cards in sections.items()}

    def _parse(self, text: str) -> list[Numbered]:
        report = self._report
        rows = [(n, row) for n, row in enumerate(text.split("\n"), 1) if row.strip()]
        _check_format(report.file, rows[:MAX_LINES])
        if why := _why_unfit([row for _, row in rows]):
            report.error(None, why)
            return []
        if is_xml(text):
            return XmlDeck(report.file, text, MAX_LINES).lines or [(1, REMARK)]
        lines: list[Numbered] = []
        for number, row in rows:
            if lines and lines[-1][0] < number - 1:
                lines.append((number - 1, BLANK))
            if why := why_refused("line", row, is_prose=True) or _why_too_long(row):
                report.error(number, why)
            parsed = [REMARK] if why else self._grammar.parse(row)
            lines += [(number, line) for line in parsed]
        return list(LineClassifier(self._grammar, report).classified(lines))

    def _read_fields(self, lines: Sequence[Numbered]) -> None:
        for number, line in lines:
            match line:
                case Metadata("name", title):
                    self._title = title[:MAX_TEXT] or self._title
                case Metadata("game", game) if not normal(game).startswith(self._game):
                    message = f"this list is for {quoted(game)}, and the game is {self._game}"
                    self._report.error(number, message)

    def _read_cards(self, lines: Sequence[Numbered]) -> None:
        placed = [self._by_category(each) for each in under_headings(lines)]
        for each in placed:
            self.lines += self._listed(each) if each.section != COMPANION else []
        for other in (SIDEBOARD, LEFT_OUT):
            below = {each.number for each in placed if each.other == other}
            self._choose(below, other, is_likelier=True, cause="the heading above")
        if all(each.section != SIDEBOARD for each in placed):
            self._read_last_paragraph(lines, placed)
        for each in placed:
            if each.section == COMPANION:  # Arena lists it again in the sideboard.
                held = {(line.section, line.card) for line in self.lines}
                listed = self._listed(each._replace(section=SIDEBOARD))
                self.lines += [line for line in listed if (line.section, line.card) not in held]

    def _by_category(self, placed: SectionEntry) -> SectionEntry:
        """As in Archidekt, only a card's first category says where it goes."""
        first, *rest = [*map(self._grammar.section_of, placed.entry.categories), None]
        if first and first not in (GROUP, ANY):
            return placed._replace(section=first, other=None)
        if placed.section not in (SIDEBOARD, LEFT_OUT) and {SIDEBOARD, LEFT_OUT} & {*rest}:
            reading = "in the deck, since only a card's first category counts"
            self._report.note(placed.number, reading, placed.entry.name)
        return placed

    def _listed(self, placed: SectionEntry) -> list[DeckLine[int]]:
        """Empty for a card that is left out, and for what is more likely a remark than a card."""
        (number, entry, section, _), names = placed, self._validator.names
        if section == LEFT_OUT or (section == SIDEBOARD and not self._has_sideboard):
            why = f", since {self._game} has no sideboard" if section == SIDEBOARD else ""
            self._report.note(number, f"left out of the deck{why}", entry.name)
            return []
        ids = names.matches(entry.name)
        if len(ids) != 1:
            why = ambiguous(entry.name, ids) if ids else names.unknown(entry.name)
            is_first = not (ids or entry.copies or self.lines or self._report.problems)
            self._report.error(number, f"{why} ({_IF_A_TITLE})" if is_first else why)
        meant = ids[0] if ids else names.find(names.nearest(entry.name) or "")
        if not (meant or entry.copies or entry.section):
            return []
        section = self._section_for(meant, number, entry, section)
        return [DeckLine(number, section, names.find(entry.name), self._copies(number, entry))]

    def _section_for(self, card_id: str | None, number: int, entry: CardLine, written: str) -> str:
        """Other programs know few sections, so a card goes past a heading that cannot hold it."""
        validator = self._validator
        if card_id is None or not validator.accepting(card_id):
            return written if written in validator.catalogue.deck_sections else validator.main
        if written in validator.accepting(card_id):
            return written
        usual = validator.default_section(card_id)
        if written in validator.catalogue.deck_sections and written != "main":
            self._report.note(number, f'in "{usual}", since "{written}" cannot hold it', entry.name)
        return usual

    def _copies(self, number: int, entry: CardLine) -> int:
        if entry.copies is None and re.search(r"\d", entry.marks):
            self._report.note(number, "one copy, since the number is no count", entry.name)
        count = "1" if entry.copies is None else entry.copies
        if (whole := _WHOLE.fullmatch(count)) and int(whole[1]) <= MAX_COUNT:
            return int(whole[1])
        self._report.error(number, f"expected a count from 0 to {MAX_COUNT}, got {quoted(count)}")
        return 0

    def _read_last_paragraph(
        self, lines: Sequence[Numbered], placed: Sequence[SectionEntry]
    ) -> None:
        """MTGO marks its sideboard by a blank line alone, and people group their cards so too."""
        main = self._validator.main
        in_main = {line.place for line in self.lines if line.section == main}
        paragraphs = [list(run) for _, run in groupby(lines, lambda each: each[1] == BLANK)]
        runs = [run for run in paragraphs if any(number in in_main for number, _ in run)]
        if len(runs) > 1 and not any(isinstance(line, Heading) for _, line in runs[-1]):
            is_bare = runs[-1][0][1] != REMARK and all(each.section != main for each in placed)
            self._choose(dict(runs[-1]), SIDEBOARD, len(runs) == 2 and is_bare, "the blank line")

    def _choose(self, numbers: Container[int], other: str, is_likelier: bool, cause: str) -> None:
        """Those lines of the main deck may be meant for another section. Fewer faults decide."""
        validator, main = self._validator, self._validator.main
        run = [line for line in self.lines if line.place in numbers and line.section == main]
        if not run:
            return
        can_move = other == SIDEBOARD and self._has_sideboard
        moved = [line for line in self.lines if line not in run]
        moved += [line._replace(section=other) for line in run if can_move]
        gain = len([*validator.errors(self.lines)]) - len([*validator.errors(moved)])
        if can_move and (gain > 0 or (gain == 0 and is_likelier)):
            self.lines, taken, heading = moved, other, main
        elif gain >= 0 or (can_move and is_likelier):
            taken, heading = main, "maybeboard" if other == LEFT_OUT else other
        else:
            return
        cards = sum(line.copies for line in run)
        what = f"the {cards} cards after {cause} are" if cards > 1 else f"the card after {cause} is"
        advice = f'to change that, write "{heading.title()}" above'
        self._report.note(run[0].place, f'{what} read as "{taken}" ({advice})')

    def _validate(self, lines: Sequence[Numbered]) -> None:
        number, first = next((each for each in lines if each[1] not in (BLANK, REMARK)), lines[0])
        if isinstance(first, CardLine) and not (first.copies or first.section):
            card_id = self._validator.names.find(first.name)  # A deck may be named after a card.
            if card_id and any(line.card == card_id and line.copies > 1 for line in self.lines):
                why = f"this card is listed again: count it there ({_IF_A_TITLE})"
                self._report.error(number, why)
                self.lines = [line for line in self.lines if line.place != number]
        starts = {line.section: line.place for line in reversed(self.lines)}
        starts |= {line.section: n for n, line in reversed(lines) if isinstance(line, Heading)}
        for section, place, reason in self._validator.errors(self.lines):
            self._report.error(place or starts.get(section, 1), reason)


def _why_unfit(rows: Sequence[str]) -> str:
    if len(rows) > MAX_LINES:
        return f"this list is longer than the limit of {MAX_LINES} lines"
    if sum(len(row) for row in rows if not _is_comment(row)) > MAX_CHARACTERS:
        return f"this list is longer than the limit of {MAX_CHARACTERS} characters"
    return "" if rows else "this file is empty"


def _is_comment(row: str) -> bool:
    return row.lstrip().startswith(("#", "//"))


def _why_too_long(row: str) -> str:
    is_short = len(row.strip()) <= MAX_LENGTH or _is_comment(row)
    return "" if is_short else f"this line is longer than the limit of {MAX_LENGTH} characters"


def _check_format(file: str, rows: list[tuple[int, str]]) -> None:
    """Only a number is a version: "Format: Standard" is a note."""
    for number, row in rows:
        stated = _FORMAT.fullmatch(row[:MAX_TEXT])
        if stated and (why := why_unreadable("this list", int(stated[1]), FORMAT)):
            raise CardFileError([Problem(file, why, number, 1, kind="deck")])
