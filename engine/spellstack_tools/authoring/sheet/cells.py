"""One value in one cell, written so that a spreadsheet neither runs it nor converts it."""

import re
from decimal import Decimal
from typing import Any

from spellstack.text import quoted
from spellstack_tools.output.csv_writer import GUARD, INNER_FORMULA, is_active

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")

_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
# A spreadsheet in another language has its own words for true and false.
_FOREIGN_FLAGS = {"wahr", "falsch", "vrai", "faux", "verdadero", "falso", "vero", "waar", "onwaar"}
_OPENERS = '"([{\u201c\u201e\u00ab\u00bf\u00a1'
_DATE_OR_MONEY = re.compile(r"[^\W\d_]{1,12}[\s$,./-]*\d[\d\s,./:-]*(?:[ap]m)?", re.IGNORECASE)
_WHOLE = re.compile(r"([-+]?\d{1,15})(?:[.,](?:00?|0{4,}))?")
_SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d{1,15})?[eE]\+?0*\d")
_PADDED = re.compile(r"0\d+")
_DECIMAL = re.compile(r"-?\d{1,9}\.\d+")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'](?=\d{3}\b)")
_AMBIGUOUS = re.compile(r"[-+]?\d{1,3}(?:[.,]\d{3})+(?:[.,]\d+)?")


def fits(value: Any) -> bool:
    """Whether a cell can hold it as it is. Spaces around a cell's text count for nothing."""
    if isinstance(value, str):
        is_unsafe = CONTROL.search(value) or INNER_FORMULA.search(value)
        return bool(value) and value == value.strip() and not is_unsafe
    return isinstance(value, int)


def to_cell(value: str | int) -> str | int:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return GUARD + value if isinstance(value, str) and _needs_guard(value) else value


def to_text(cell: str) -> str:
    """An apostrophe that guards nothing was typed as part of the text."""
    return cell[1:] if cell.startswith(GUARD) and _needs_guard(cell[1:]) else cell


def to_value(cell: str) -> str | int:
    """Raises ValueError for a number that can be read in two ways."""
    number = _SPACED_THOUSANDS.sub("", cell).replace("\u2212", "-")
    if whole := _WHOLE.fullmatch(number):
        return int(whole[1])
    if _SCIENTIFIC.fullmatch(number) and (exact := Decimal(number.replace(",", "."))) % 1 == 0:
        return int(exact)
    if _AMBIGUOUS.fullmatch(number):
        advice = "format it with no decimals and no thousands separator"
        raise ValueError(f"{quoted(cell)} could have decimals or thousands: {advice}")
    return _FLAGS.get(cell.lower(), to_text(cell))


def to_label(cell: str) -> str | int:
    """Such as a card's number, in which the zero of "017" counts."""
    value = cell if _PADDED.fullmatch(cell) else to_value(cell)
    return to_text(cell) if isinstance(value, bool) else value


def to_data(cell: str) -> str | float:
    """An author's own data, which is a number only if that loses nothing of what was typed."""
    if _DECIMAL.fullmatch(cell) and not _THOUSANDS.fullmatch(cell) and repr(float(cell)) == cell:
        return int(float(cell)) if cell.endswith(".0") else float(cell)
    try:
        return cell if _PADDED.fullmatch(cell) else to_value(cell)
    except ValueError as error:
        raise ValueError(f"{error}, or put an apostrophe before it to keep it as text") from None


def _needs_guard(text: str) -> bool:
    return bool(text) and (
        not text.lstrip(_OPENERS)[:1].isalpha()
        or is_active(text)
        or text.lower() in _FLAGS
        or text.lower() in _FOREIGN_FLAGS
        or _DATE_OR_MONEY.fullmatch(text) is not None
    )
