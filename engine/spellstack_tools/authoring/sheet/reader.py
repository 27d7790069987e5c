"""The rows of a CSV or a workbook, each with the places of its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from spellstack.cardfile.files import SECTIONS
from spellstack.cardfile.problems import CardFileError, Problem, cause_of, field_name
from spellstack.cardfile.textfile import decode
from spellstack.effects.syntax.shapes import MISSING_KEY, UNKNOWN_KEY, CardError
from spellstack.kernel.versions import why_unreadable
from spellstack.text import MAX_TEXT, normal, quoted, unknown
from spellstack_tools.authoring.sheet import cells, workbook
from spellstack_tools.authoring.sheet.bases import BASE_PART, Base, BaseReader
from spellstack_tools.authoring.sheet.rows import (
    JSON,
    JSON_PART,
    KEY,
    META,
    RowReader,
    RowWriter,
    heading_of,
)
from spellstack_tools.authoring.sheet.writer import FILE, FORMAT

KINDS = (*SECTIONS.values(), FILE)
NOTE = "note"
DELIMITERS = ",;\t|"

_HEADER_WITHIN = 100  # Rows.
_END = "\uffffend"  # A last line of our own, which an open quote would swallow.
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_NO_HEADER = 'no header was found: expected a row with "id" and "name"'
_WINDOWS = "cp1252"
_KIND = re.compile(r"kind(?:_?\(format_?(\d{1,6})\))?")
_NOT_READ = re.compile(r"\(.*\)|notes?|comments?|remarks?", re.DOTALL)
# What designers call some of a card's keys, as `heading_of` spells it.
_SYNONYMS = {
    "number": r"((card|collectors?|collector's|set)_?)?(number|num|no|nr|#|\u2116)\.?",
    "rarity": r"card_?rarity",
    "artist": r"(artist|illustrator)(_?name)?|illus\.?|art_(by|credit)",
    "art": r"(card_?)?(art(work)?|image|img|picture|illustration)(_?(file(_?name)?|path))?",
    "text": r"(card|rules?|oracle)_?text",
    "flavor": r"flavou?r(_?text)?",
}
_read_csv = partial(csv.reader, skipinitialspace=True)

Records = Iterator[tuple[int, list[str]]]  # Each row's number and cells.


class Row(NamedTuple):
    number: int  # As a spreadsheet counts them.
    kind: str
    file: str | None
    cells: dict[str, str]  # Those that are filled, by heading.
    base: Base | None = None  # That in its own cells, which a copied row has from another.


class ParsedRow(NamedTuple):
    row: Row
    raw: dict[str, Any]
    headings: dict[str, str]  # For a field of `raw`, such as "effects[0].amount".
    base: dict[str, Any] | None  # The row as it was last imported, or else as it was exported.


class Spreadsheet:
    """Raises CardFileError if it is no sheet of cards. Faults in single rows go to `problems`."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.rows: list[Row] = []
        self.problems: list[Problem] = []
        self.notices: list[str] = []
        self.unread_ids: set[str] = set()  # To refer to one of these is no further mistake.
        self.is_exported = False  # Or else made by hand.
        self.has_bases = False
        self._bases = BaseReader()
        self._columns: dict[str, int] = {}
        self._header: list[str] = []
        if path.suffix.lower() in _OTHER_WORKBOOKS:
            raise self._file_error("this kind of workbook is not read: save it as .xlsx or CSV")
        is_workbook = path.suffix.lower() in workbook.SUFFIXES
        records, header_at = self._open_workbook(path) if is_workbook else self._open_csv(path)
        above = list(islice(records, header_at))
        number, header = next(records)
        self._read_header(number, header)
        kind_at = self._columns.get("kind")
        for number, record in above:
            if kind_at is not None and normal("".join(record[kind_at : kind_at + 1])) in KINDS:
                self._add_problem(number, "kind", "this row is above the header: move it below")
        for number, record in records:
            if any(record) and record != header:
                self._read_row(number, record)

    def read(self, row: Row, base: dict[str, Any] | None, old: Any) -> ParsedRow | None:
        """None for a faulty row. A column that the sheet lacks is taken from `base`, or `old`."""
        old = base or old
        former = RowWriter(row.kind, old).cells if isinstance(old, dict) else {}
        inherited = {
            heading: str(cell)
            for heading, cell in former.items()
            if not _NOT_READ.fullmatch(heading)
            and (JSON if JSON_PART.fullmatch(heading) else heading) not in self._columns
        }
        reader = RowReader(row.cells, inherited)
        if reader.errors:
            self.problems += [self.at_cell(row, *error) for error in reader.errors]
            self._skip_row(row.cells)
            return None
        headings = {field_name(path) or "": name for path, name in reader.headings.items()}
        return ParsedRow(row, reader.raw, headings, base)

    def at_field(self, parsed: ParsedRow, problem: Problem, message: str) -> Problem:
        """A problem of an entry, moved to the cell that its field came from."""
        field, cause = problem.field, cause_of(problem) or CardError((), "")
        is_missing = cause.kind == MISSING_KEY and not field
        headings = [cause.word] if is_missing else _headings_for(parsed, field or "")
        heading = next((heading for heading in headings if heading in self._columns), None)
        if heading == field and cause.kind == UNKNOWN_KEY:
            message += f' (a column that is not to be read is headed "({heading})")'
            if parsed.row.kind == "card" and KEY.fullmatch(heading or ""):
                message += f'; to keep it as data of your own, head it "{META}.{heading}"'
        within = f"{field}: " if field and heading in (JSON, None) else ""
        return self.at_cell(parsed.row, heading, within + message)

    def heading_for(self, parsed: ParsedRow, field: str) -> str | None:
        """That of the cell which holds a field, or did until it was emptied."""
        headings = (field, *_headings_for(parsed, field))
        return next((heading for heading in headings if heading in self._columns), None)

    def at_cell(self, row: Row, heading: str | None, message: str) -> Problem:
        at, number = self._columns.get(heading or ""), row.number
        place = f"row {number}" if at is None else f"cell {_letters(at)}{number} ({heading})"
        label = cells.to_text(row.cells.get("id", row.cells.get("name", "")))[:MAX_TEXT]
        return Problem(self.name, message, number, (at or 0) + 1, label or None, place, row.kind)

    def _open_workbook(self, path: Path) -> tuple[Records, int]:
        """Its rows, and how many are above the header."""
        found = [
            (quoted(title), rows, at)
            for title, rows in workbook.read_worksheets(path).items()
            if (at := _header_at(rows)) is not None
        ]
        if not found:
            raise self._file_error(_NO_HEADER)
        if len(found) > 1:
            both = f"the worksheets {found[0][0]} and {found[1][0]} both have a header"
            raise self._file_error(f"{both}: hide all but the one to import")
        _, rows, header_at = found[0]
        return enumerate(rows, 1), header_at

    def _open_csv(self, path: Path) -> tuple[Records, int]:
        text, encoding = decode(path)
        if encoding == _WINDOWS:
            advice = "if letters come out wrong, save it as CSV UTF-8 or .xlsx"
            self.notices.append(f"{self.name} is read as Windows-1252: {advice}")
        lines = [line[:10_000] for line in text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]]
        for delimiter in DELIMITERS:
            with suppress(csv.Error):
                if (at := _header_at(_read_csv(lines, delimiter=delimiter))) is not None:
                    return self._records(text, delimiter), at
        raise self._file_error(_NO_HEADER)

    def _records(self, text: str, delimiter: str) -> Records:
        number = 0
        reader = _read_csv(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter)
        try:
            for number, record in enumerate(reader, 1):
                if record == [_END]:
                    return
                if record and record[-1].endswith(_END):
                    raise self._file_error('a quote (") in this row is never closed', number)
                yield number, [cell.strip() for cell in record]
        except csv.Error:
            message = 'a cell here is too long: perhaps a quote (") is never closed'
            raise self._file_error(message, number + 1) from None

    def _read_header(self, number: int, record: list[str]) -> None:
        self._header = _with_synonyms(record)
        for at, (cell, heading) in enumerate(zip(record, self._header, strict=True)):
            kind = _KIND.fullmatch(heading_of(cell))
            if kind and (why := why_unreadable("this sheet", int(kind[1] or FORMAT), FORMAT)):
                raise self._file_error(why, number, at + 1)
            self.has_bases |= bool(BASE_PART.fullmatch(heading))
            self.is_exported |= self.has_bases or bool(kind and kind[1])
            if heading in self._columns:
                other = _letters(self._columns[heading])
                message = f"columns {other} and {_letters(at)} are both headed {quoted(cell)}"
                raise self._file_error(message, number, at + 1)
            if heading and not _NOT_READ.fullmatch(heading):
                self._columns[heading] = at

    def _read_row(self, number: int, record: list[str]) -> None:
        filled = {
            heading: cell
            for heading, cell in zip(self._header, record, strict=False)
            if cell and heading in self._columns
        }
        kind, file = normal(filled.pop("kind", "card")), filled.pop(FILE, None)
        if kind == NOTE:
            return
        known = len(self.problems)
        try:
            base = self._bases.read(zip(self._header, record, strict=False))
        except ValueError as error:
            at = next(at for at, name in enumerate(self._header) if BASE_PART.fullmatch(name))
            place = f"cell {_letters(at)}{number}"
            self.problems.append(Problem(self.name, str(error), number, at + 1, field=place))
        for at, cell in enumerate(record):
            heading = "".join(self._header[at : at + 1])
            if cell and not heading:
                what = "this" if isinstance(cell, workbook.Unusable) else quoted(cell)
                message = f'{what} is under no heading: head a column of your own "notes"'
                place = f"cell {_letters(at)}{number}"
                self.problems.append(Problem(self.name, message, number, at + 1, field=place))
            elif isinstance(cell, workbook.Unusable) and heading in self._columns:
                self._add_problem(number, heading, str(cell))
        if kind not in KINDS:
            self._add_problem(number, "kind", unknown("kind of row", kind, [*KINDS, NOTE]))
        elif kind == "card" and filled and "id" not in filled:
            self._add_problem(number, "id", f'a card needs an id; the kind of a remark is "{NOTE}"')
        if len(self.problems) > known:
            self._skip_row(filled)
        elif filled:
            file = file and cells.to_text(file)
            filled |= _before_cp1252(filled, base) if base else {}
            self.rows.append(Row(number, kind, file, filled, base))

    def _skip_row(self, filled: dict[str, str]) -> None:
        names = (cells.to_text(filled[key]) for key in ("id", "name") if key in filled)
        self.unread_ids.update(map(normal, names))

    def _add_problem(self, number: int, heading: str, message: str) -> None:
        self.problems.append(self.at_cell(Row(number, "card", None, {}), heading, message))

    def _file_error(self, message: str, row: int | None = None, column: int = 1) -> CardFileError:
        return CardFileError([Problem(self.name, message, row, row and column)])


def _header_at(records: Iterable[list[str]]) -> int | None:
    for at, record in enumerate(islice(records, _HEADER_WITHIN)):
        headings = set(map(_heading, record))
        if "id" in headings and not headings.isdisjoint(("kind", "name", "type")):
            return at
    return None


def _before_cp1252(filled: dict[str, str], base: Base) -> dict[str, str]:
    """Excel's plain CSV has "?" for each character that Windows-1252 lacks. That is no edit."""
    if not any("?" in cell for cell in filled.values()):
        return {}
    return {
        heading: cell
        for heading, cell in RowWriter(base.kind, base.raw).cells.items()
        if isinstance(cell, str) and filled.get(heading) == _as_cp1252(cell)
    }


def _as_cp1252(text: str) -> str:
    in_utf_16_units = re.sub("[\U00010000-\U0010ffff]", "??", text)
    return in_utf_16_units.encode(_WINDOWS, "replace").decode(_WINDOWS)


def _heading(cell: str) -> str:
    heading = heading_of(cell[:MAX_TEXT])
    return "kind" if _KIND.fullmatch(heading) else heading


def _with_synonyms(record: list[str]) -> list[str]:
    """A header's headings, in which another name for a key stands for it if no column has it."""
    header = list(map(_heading, record))
    is_exported = any(
        (kind := _KIND.fullmatch(heading_of(c[:MAX_TEXT]))) and kind[1] for c in record
    )
    for at, (cell, heading) in enumerate(zip(record, header, strict=True)):
        if is_exported and KEY.fullmatch(cell):  # It may be a game's own key, such as "image".
            continue
        keys = [key for key, pattern in _SYNONYMS.items() if re.fullmatch(pattern, heading)]
        if own := re.fullmatch(rf"{META}[:_]+(.+)", heading):
            keys = [f"{META}.{own[1]}"]
        if keys and keys[0] not in header:
            header[at] = keys[0]
    return header


def _headings_for(parsed: ParsedRow, field: str) -> Iterator[str]:
    """The likeliest first."""
    for end in reversed([*(found.start() for found in re.finditer(r"[.\[]", field)), len(field)]):
        if field[:end] in parsed.headings:
            yield parsed.headings[field[:end]]


def _letters(column: int) -> str:
    """A column's name in a spreadsheet, from 0."""
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
