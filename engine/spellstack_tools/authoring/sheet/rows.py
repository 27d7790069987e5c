"""One entry of a card file as the cells of a row, and back.

What fits a cell has a column named for its key. The rest is JSON, in which each number gives way to
a mark such as #1 for the cell under "number 1". So cards of every shape share a few columns.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from secrets import token_hex
from typing import Any

from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError
from spellstack.effects.syntax.shapes import MAX_ID, MAX_NUMBER, Path
from spellstack.text import normal
from spellstack_tools.authoring.sheet import cells
from spellstack_tools.output.csv_writer import INNER_FORMULA

JSON = "json"
NUMBER = re.compile(r"number (\d{1,6})")
JSON_PART = re.compile(rf"{JSON}(?: (\d{{1,6}}))?")
KEY = re.compile(r"[a-z][a-z0-9_]*")

TEXTS = ("id", "name", "type", "text", "flavor", "artist")
LABELS = ("rarity", "number")
META = "meta"
WORD_LISTS = ("subtypes", "keywords")

EDITABLE = ("card", "keyword", "effect")  # The kinds of row whose numbers have cells.
LONGEST_CELL = 16_000  # Excel cuts one at 32,767 units of UTF-16.
_CONTINUED = "\u2026"
_MARK = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|#(\d{1,6})')
_NUMBERED_WORD = re.compile(r"(.*[ _-])(0|[1-9][0-9]{0,8})")
_NONCE = token_hex(8)  # Begins the text that stands for a mark, so that no author's text does.

Cells = dict[str, str | int]


def number_heading(number: int) -> str:
    return f"number {number}"


class RowWriter:
    def __init__(self, kind: str, raw: dict[str, Any]) -> None:
        self.cells: Cells = {}
        self._is_editable = kind in EDITABLE
        self._numbers = 0
        rest = dict(raw)
        for key, value in raw.items():
            if self._is_editable or key in ("id", "name"):
                self._take(key, value, rest)
        if rest:
            text = cells.CONTROL.sub(_escape_last, self._json(rest, ()))
            self.cells |= _in_parts(INNER_FORMULA.sub(_escape_last, text))

    def _take(self, key: str, value: Any, rest: dict[str, Any]) -> None:
        """Moves what it can from `rest` to cells."""
        if not KEY.fullmatch(key) or key in (JSON, "kind", "file", "targets", "parameters"):
            return
        if key in WORD_LISTS:
            self._take_words(key, value, rest)
        elif cells.fits(value):
            self.cells[key] = cells.to_cell(rest.pop(key))
        elif isinstance(value, dict):
            own = [part for part in value if _has_column(part, value[part])]
            self.cells |= {f"{key}.{part}": cells.to_cell(value[part]) for part in own}
            rest[key] = {part: inner for part, inner in value.items() if part not in own}
            if own and not rest[key]:
                del rest[key]

    def _take_words(self, key: str, value: Any, rest: dict[str, Any]) -> None:
        words = value if isinstance(value, list) else [value]
        if words and all(cells.fits(word) and not re.search(r'[,;#"=]', word) for word in words):
            text = ", ".join(self._word(word) if key == "keywords" else word for word in words)
            self.cells[key] = cells.to_cell(text if words is value else f'"{text}"')
            del rest[key]

    def _word(self, word: str) -> str:
        if numbered := _NUMBERED_WORD.fullmatch(word):
            return numbered[1] + self._mark(int(numbered[2]), numbered[1][:-1])
        return word

    def _json(self, value: Any, trail: tuple[str, ...]) -> str:
        """`trail` has the words that lead here from the nearest verb."""
        if trail == (META,):  # Its numbers are nothing to tune.
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, dict):
            subject = value.get("do", value.get("modify"))
            if isinstance(subject, str):
                trail = (subject, *([value["stat"]] if isinstance(value.get("stat"), str) else []))
            members = (
                f"{json.dumps(key, ensure_ascii=False)}: {self._json(inner, (*trail, key))}"
                for key, inner in value.items()
            )
            return f"{{{', '.join(members)}}}"
        if isinstance(value, list):
            return f"[{', '.join(self._json(item, trail) for item in value)}]"
        if type(value) is int and self._is_editable:
            return self._mark(value, " ".join(word for word in trail if word != "abilities"))
        return json.dumps(value, ensure_ascii=False)

    def _mark(self, value: int, label: str) -> str:
        self._numbers += 1
        self.cells[f"(number {self._numbers} is)"] = cells.to_cell(" ".join(label.split()))
        self.cells[number_heading(self._numbers)] = value
        return f"#{self._numbers}"


def _has_column(key: str, value: Any) -> bool:
    """For a key inside another. A spreadsheet would round a long number, or cut a long text."""
    if not (KEY.fullmatch(key) and len(key) <= MAX_ID and cells.fits(value)):
        return False
    return len(value) <= LONGEST_CELL if isinstance(value, str) else abs(value) <= MAX_NUMBER


def _escape_last(found: re.Match[str]) -> str:
    return f"{found[0][:-1]}\\u{ord(found[0][-1]):04x}"


def parts_under(heading: re.Pattern[str], row: Iterable[tuple[str, str]]) -> list[str]:
    """The cells of a text that is too long for one, in order. The pattern finds their numbers."""
    found = ((heading.fullmatch(name), cell) for name, cell in row if cell)
    return [cell for _, cell in sorted((int(part[1] or 1), cell) for part, cell in found if part)]


def _in_parts(text: str) -> Cells:
    starts = range(0, len(text), LONGEST_CELL)
    whole = f"{_CONTINUED}\0{_CONTINUED}".join(text[at : at + LONGEST_CELL] for at in starts)
    return {f"{JSON} {n}" if n > 1 else JSON: part for n, part in enumerate(whole.split("\0"), 1)}


class RowReader:
    """`own` has the cells that are filled, and `inherited` those of columns that a sheet lacks."""

    def __init__(self, own: Mapping[str, str], inherited: Mapping[str, str]) -> None:
        self.raw: dict[str, Any] = {}
        self.headings: dict[Path, str] = {}  # Where each part of it came from.
        self.errors: list[tuple[str, str]] = []  # Each with the heading of its cell.
        self._row = row = {**own, **inherited}
        self._used: set[str] = set()
        for heading, cell in row.items():
            if not (NUMBER.fullmatch(heading) or JSON_PART.fullmatch(heading)):
                self._put(tuple(heading.split(".", 1)), self._read(heading, cell), heading)
        for path, value in self._in_json():
            self._put(path, value, JSON)
        if "flavor" in self.raw:
            self.raw["flavor"] = self.raw.pop("flavor")  # Last, as people write it.
        for heading in own if not self.errors else ():
            if (number := NUMBER.fullmatch(heading)) and heading not in self._used:
                self._fail(heading, f"this number does nothing: the row has no #{number[1]}")

    def _read(self, heading: str, cell: str) -> Any:
        if heading in TEXTS:
            return cells.to_text(cell)
        if heading not in WORD_LISTS:
            return self._value(heading)
        text = re.sub(r"#(\d{1,6})", lambda m: str(self._number(m[1])), cells.to_text(cell))
        if alone := re.fullmatch(r'"([^"]*)"', text):
            return alone[1]
        return [word.strip() for word in re.split("[,;]", text) if word.strip()]

    def _value(self, heading: str) -> str | float:
        cell = self._row[heading]
        try:
            if heading.startswith(f"{META}."):
                return cells.to_data(cell)
            return cells.to_label(cell) if heading in LABELS else cells.to_value(cell)
        except ValueError as error:
            self._fail(heading, str(error))
            return 0

    def _number(self, digits: str) -> str | float:
        heading = number_heading(int(digits))
        self._used.add(heading)
        if heading in self._row:
            return self._value(heading)
        self._fail(heading, f"expected a number for #{digits}, and the cell is empty")
        return 0

    def _in_json(self) -> Iterator[tuple[Path, Any]]:
        parts = parts_under(JSON_PART, self._row.items())
        text = "".join(c.removeprefix(_CONTINUED).removesuffix(_CONTINUED) for c in parts)

        def parse(mark: str) -> JsonFile:
            marked = _MARK.sub(lambda found: f'"{mark}{found[1]}"' if found[1] else found[0], text)
            return JsonFile(JSON, marked or "{}")

        try:
            parse("#")  # An error quotes the text, so it must be as its author knows it.
        except CardFileError as error:
            self._fail(JSON, error.problems[0].message)
            return
        source = parse(_NONCE)
        if not isinstance(source.value, dict):
            self._fail(JSON, 'expected an object, such as {"effects": [...]}')
            return
        for path, _ in source.repeated():
            self._fail(JSON, f'the key "{path[-1]}" comes twice')
        for key, value in self._filled(source.value, ()).items():
            if isinstance(value, dict) and isinstance(self.raw.get(key), dict):
                yield from (((key, part), inner) for part, inner in value.items())
            else:
                yield (key,), value

    def _filled(self, value: Any, path: Path) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(inner, (*path, key)) for key, inner in value.items()}
        if isinstance(value, list):
            return [self._filled(item, (*path, at)) for at, item in enumerate(value)]
        if isinstance(value, str) and value.startswith(_NONCE):
            digits = value.removeprefix(_NONCE)
            self.headings[path] = number_heading(int(digits))
            return self._number(digits)
        return value

    def _put(self, path: Path, value: Any, heading: str) -> None:
        key = str(path[0])
        holder: Any = self.raw if len(path) == 1 else self.raw.setdefault(key, {})
        if not isinstance(holder, dict) or path[-1] in holder:
            other = self.headings.get(path) or self.headings[key,]
            self._fail(heading, f'"{key}" is given here and under "{other}": empty one of them')
            return
        holder[path[-1]] = value
        self.headings.setdefault(path, heading)
        self.headings.setdefault((key,), heading)

    def _fail(self, heading: str, message: str) -> None:
        self.errors.append((heading, message))


def heading_of(cell: str) -> str:
    """A heading in any letter case and spacing, as this module spells it."""
    words = " ".join(cell.lower().replace("_", " ").split())
    if NUMBER.fullmatch(words) or JSON_PART.fullmatch(words):
        return words
    return ".".join(normal(part) for part in cell.split("."))
