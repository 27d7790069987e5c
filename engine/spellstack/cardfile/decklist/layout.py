"""What the lines of a list mean together: its title, its own headings, and what is under each."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spellstack.cardfile.card_names import plain
from spellstack.cardfile.decklist.grammar import (
    ABOUT,
    ANY,
    BLANK,
    COMPANION,
    DECORATION,
    GROUP,
    LEFT_OUT,
    REMARK,
    SIDEBOARD,
    CardLine,
    Grammar,
    Heading,
    Line,
    Metadata,
    Numbered,
    Unrecognised,
    bare,
)
from spellstack.cardfile.problems import Problem
from spellstack.text import Budget, close_matches, quoted, unknown

_ARENA_NAME = re.compile("name .+", re.IGNORECASE)
_TITLE = re.compile(r"\d{4} .*|\D.*[^xX] \(?\d+\)?")  # One with a number: "2026 Burn", "Ramp (12)"
_TYPO_LIKENESS = 0.85  # A line that is so like a card's name or a heading is a mistyped one.
_MOST_NAMED = 5


class Report:
    """What is wrong with a list, and which reading was taken wherever it had two."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self._notes: dict[str, tuple[int, list[str]]] = {}

    def error(self, number: int | None, message: str) -> None:
        self.problems.append(Problem(self.file, message, number, number and 1, kind="deck"))

    def note(self, number: int, message: str, name: str = "") -> None:
        """A message is given once, at its first line, with all the names that it was given."""
        _, names = self._notes.setdefault(message, (number, []))
        names += [quoted(name)] if name else []

    def notices(self) -> list[str]:
        notices = []
        for message, (number, names) in sorted(self._notes.items(), key=lambda each: each[1]):
            named = f": {', '.join(names[:_MOST_NAMED])}" if names else ""
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            notices.append(f"{self.file}:{number}: {message}{named}{more}")
        return notices


class SectionEntry(NamedTuple):
    number: int
    entry: CardLine
    section: str
    other: str | None  # The section that it may be meant for instead.


class LineClassifier:
    """Decides by its neighbours what a line is that names no card."""

    def __init__(self, grammar: Grammar, report: Report) -> None:
        self._grammar, self._report = grammar, report
        self._budget = Budget()

    def classified(self, lines: Sequence[Numbered]) -> Iterator[Numbered]:
        is_first, is_about = True, False
        around = [BLANK, *(line for _, line in lines), BLANK]
        for at, (number, parsed) in enumerate(lines):
            line, above, below = parsed, around[at], around[at + 2]
            match parsed:
                case Unrecognised(text) | Heading(text=text) if _heads_category(text, below):
                    line = Heading(ANY)
                case Unrecognised(text) if is_about and "=" in text:
                    line = REMARK
                case Unrecognised(text) if (is_first or is_about) and _ARENA_NAME.match(text):
                    line = Metadata("name", text.partition(" ")[2])
                case Unrecognised(text, entry) if entry.copies and not _TITLE.fullmatch(text):
                    line = entry
                case Unrecognised() if is_first:
                    line = self._title(number, parsed)
                case Unrecognised():
                    line = self._heading(number, parsed, above, below)
                case Heading() | CardLine():
                    is_about = isinstance(parsed, Heading) and parsed.section == ABOUT
            is_game = isinstance(line, Metadata) and line.key == "game"
            is_first &= line in (BLANK, REMARK) or is_game
            yield number, line

    def _title(self, number: int, line: Unrecognised) -> Line:
        if self._grammar.names.nearest(line.entry.name, _TYPO_LIKENESS):
            return line.entry
        title = line.text.strip(DECORATION)
        if plain(title) != plain(Path(self._report.file).stem):
            reading = 'this is no card, so it is read as the deck\'s name, as after "Name:"'
            self._report.note(number, reading, title)
        return Metadata("name", title)

    def _heading(self, number: int, line: Unrecognised, above: Line, below: Line) -> Line:
        headings = self._grammar.headings
        like = close_matches(bare(line.text), headings, _TYPO_LIKENESS, self._budget)[:1]
        if like or line.text.endswith(":") or line.text.startswith("["):
            known = like or self._grammar.sections
            self._report.error(number, unknown("section", line.text.strip(DECORATION), known))
            return Heading(headings[like[0]]) if like else REMARK
        is_on_top = above == BLANK or isinstance(above, Heading)
        is_over_cards = isinstance(below, CardLine) and below.copies is not None
        may_head = is_on_top and is_over_cards
        if may_head and not self._grammar.names.nearest(line.entry.name, _TYPO_LIKENESS):
            self._report.note(number, "this is no card, so it is read as a heading", line.text)
            return Heading(GROUP)
        return line.entry


def under_headings(lines: Sequence[Numbered]) -> Iterator[SectionEntry]:
    """A group is inside a section that began with one. After any other, it may be either."""
    section, other, is_empty, is_grouped = ANY, None, True, False
    for number, line in lines:
        match line:
            case Heading() if line.section != GROUP:
                section = ANY if line.section == ABOUT else line.section
                other, is_empty, is_grouped = None, True, False
            case Heading() if is_empty:
                is_grouped = True
            case Heading() if section in (SIDEBOARD, LEFT_OUT) and not is_grouped:
                section, other = ANY, section
            case CardLine(section=own):
                is_empty = False
                yield SectionEntry(number, line, own or section, None if own else other)
            case _ if line == BLANK and section == COMPANION and not is_empty:
                section = ANY


def _heads_category(text: str, below: Line) -> bool:
    """Archidekt repeats a category's heading in brackets after each of its cards."""
    entry = below.entry if isinstance(below, Unrecognised) else below
    categories = entry.categories if isinstance(entry, CardLine) else ()
    return bool(categories) and bare(text) == bare(categories[0])
