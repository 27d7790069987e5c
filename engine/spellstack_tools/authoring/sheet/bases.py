"""A row's base: its entry as it was exported, which tells an import who has changed what since.

It is packed into one word, so that a search and replace does not alter it unnoticed.
"""

import base64
import json
import re
import zlib
from collections.abc import Iterable
from typing import Any

import msgspec

from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError
from spellstack.cardfile.textfile import MAX_BYTES
from spellstack_tools.authoring.sheet.rows import LONGEST_CELL, Cells, parts_under

BASE = "(as exported)"
BASE_PART = re.compile(r"\(as_exported(?:_(\d{1,6}))?\)")  # As `heading_of` spells it.

_PREFIX = "base_"  # A cell that starts with it is text to any spreadsheet.


class Base(msgspec.Struct, frozen=True, array_like=True):
    kind: str
    file: str  # Its path within the exported folder, if there was one.
    raw: dict[str, Any]
    stamp: int  # See `ImportHistory.stamp`.

    def to_bytes(self) -> bytes:
        return json.dumps(msgspec.structs.astuple(self), separators=(",", ":")).encode()

    def to_cells(self) -> Cells:
        word = base64.urlsafe_b64encode(zlib.compress(self.to_bytes())).decode()
        parts = [word[at : at + LONGEST_CELL] for at in range(0, len(word), LONGEST_CELL)]
        return {
            f"{BASE[:-1]} {n})" if n > 1 else BASE: _PREFIX + part
            for n, part in enumerate(parts, 1)
        }


class BaseReader:
    """One for each sheet, since there is a limit on what all its bases unpack to."""

    def __init__(self) -> None:
        self._room = 4 * MAX_BYTES

    def read(self, cells: Iterable[tuple[str, str]]) -> Base | None:
        """From a row's headings and cells. Raises ValueError."""
        parts = parts_under(BASE_PART, cells)
        if not parts:
            return None
        unpacker = zlib.decompressobj()
        try:
            packed = base64.urlsafe_b64decode("".join(cell.removeprefix(_PREFIX) for cell in parts))
            data = unpacker.decompress(packed, max(min(self._room, MAX_BYTES), 1))
            self._room -= len(data)
            if unpacker.eof:
                return msgspec.convert(JsonFile(BASE, data.decode()).value, Base)
        except (ValueError, zlib.error, msgspec.ValidationError, CardFileError):
            pass
        raise ValueError(f'the cell under "{BASE}" has been changed: put it back, or empty it')
