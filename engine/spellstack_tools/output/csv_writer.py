"""The one CSV writer. No spreadsheet runs or converts the text that it writes."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

GUARD = "'"
_MARKS = ",;\t\r\n"
_STARTS_FORMULA = r'(?:[ "]*=|"*[-+@])'
# A spreadsheet that splits at another mark than ours ignores our quotes, and finds these formulas.
INNER_FORMULA = re.compile(f"[{_MARKS}]{_STARTS_FORMULA}")

_FORMULA = re.compile(r" *[-=+@\t\r\n]")
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CONVERTED = re.compile(
    rf"true|false|(?=.*\d)(?:[-+\d\s.,/:%$()]|(?<=\d)e(?=[-+]?\d+$)|[ap]m$|(?:{_MONTHS})[a-z]*+)+",
    re.IGNORECASE,
)
_EXACT_BELOW = 10**15  # A spreadsheet rounds a number to 15 digits.

Row = Sequence[object]


def to_bytes(rows: Iterable[Row], delimiter: str = ",", encoding: str = "utf-8") -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    inner = re.compile(f"(?<=[{_MARKS.replace(delimiter, '')}])(?={_STARTS_FORMULA})")
    writer.writerows([_cell(value, inner) for value in row] for row in rows)
    return text.getvalue().encode(encoding, "backslashreplace")  # A file's name may not be Unicode.


def is_active(text: str) -> bool:
    """Whether a spreadsheet would run a cell of this text, or make it a number or a date."""
    return bool(_FORMULA.match(text) or _CONVERTED.fullmatch(text))


def _cell(value: object, inner: re.Pattern[str]) -> object:
    if isinstance(value, int) and abs(value) >= _EXACT_BELOW:
        return f"{value:_}"  # This is text to a spreadsheet, and a number to int() and --seed.
    if not isinstance(value, str):
        return value
    return GUARD * is_active(value) + inner.sub(GUARD, value)
