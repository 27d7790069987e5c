"""The worksheets of an .xlsx file, with each cell as the text that a CSV would have for it."""

import io
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from spellstack.cardfile.problems import CardFileError
from spellstack.cardfile.textfile import MAX_BYTES, read_bytes, refusal

SUFFIXES = (".xlsx", ".xlsm")
MAX_CELLS = 2_000_000  # The empty ones before a row's last count too.


class Unusable(str):
    """Stands for a cell that has no value to import, and says why."""


def read_worksheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each one that is not hidden, by its name."""
    data = read_bytes(path)
    try:
        # A part never unpacks to more than the size that it states.
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
            raise refusal(path, f"unpacks to more than the limit of {MAX_BYTES // 2**20} MiB")
        worksheets: dict[str, list[list[str]]] = {}
        room = MAX_CELLS
        with warnings.catch_warnings(action="ignore"):  # Of features that we do not read.
            rows = zip(_rows(data, results=True), _rows(data, results=False), strict=True)
            for (title, results), (_, sources) in rows:
                if (room := room - len(results) - 1) < 0:
                    raise refusal(path, f"has more than the limit of {MAX_CELLS:,} cells")
                worksheets.setdefault(title, []).append(list(map(_text, results, sources)))
    except CardFileError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise refusal(path, "is no .xlsx workbook, or is damaged or has a password") from None
    return worksheets


def _rows(data: bytes, results: bool) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """openpyxl gives either the formulas or their results."""
    from openpyxl import load_workbook

    book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state a wrong size.
            yield from ((sheet.title, row) for row in sheet.iter_rows())


def _text(result: Any, source: Any) -> str:
    match result.value:
        case None if source.data_type == "f" and result.data_type != "str":
            return Unusable("this formula has no result yet: save the file in a spreadsheet")
        case None:
            return ""
        case error if result.data_type == "e":
            return Unusable(f"this cell has the error {error}")
        case date() | time() | timedelta():
            return Unusable("this cell is a date or a time: format it as text, and type it again")
        case float(number):
            return f"{number:.15g}"  # All the digits that a spreadsheet shows.
        case value:
            return str(value).replace("_x000D_", "").strip()  # Excel's escape for "\r".
