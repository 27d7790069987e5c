"""What sheets last brought into one card file, kept in a hidden file beside it.

After an import, that is a row's base. It cannot go into the sheet, since a spreadsheet that has
the sheet open would save the old base again. It goes by the sheet's path, so that one person's
copy of an export does not undo what another's brought in.
"""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import msgspec

from spellstack.kernel.errors import FormatError
from spellstack.kernel.versions import check_format

VERSION = 1


Entries = dict[str, dict[str, Any]]


class _Header(msgspec.Struct):
    format: int


class _Stored(_Header):
    sheets: dict[str, Entries]  # By the sheet's path from here.


class ImportHistory:
    def __init__(self, card_file: Path) -> None:
        real = Path(os.path.realpath(card_file))
        self.path = real.with_name(f".{real.name}.imported")
        self._sheets: dict[str, Entries] = {}
        self.data = b""  # As it was read.
        try:
            if self.path.exists():
                self.data = self.path.read_bytes()
                value = json.loads(self.data)
                check_format(str(self.path), msgspec.convert(value, _Header).format, VERSION)
                self._sheets = msgspec.convert(value, _Stored).sheets
        except FormatError:
            raise
        except (OSError, ValueError, msgspec.ValidationError, RecursionError) as error:
            what = f"{self.path}, the record of earlier imports"
            raise FormatError(f"cannot read {what} ({error}): remove it to go on") from None

    @property
    def stamp(self) -> int:
        """It changes with each import, so that a later export is never taken for an earlier one."""
        return zlib.crc32(self.data)

    def of(self, sheet: Path) -> Entries:
        return self._sheets.get(self._key(sheet), {})

    def updated(self, sheet: Path, entries: Entries) -> bytes | None:
        """The file's new content, unless that would be the same."""
        if json.dumps(entries) == json.dumps(self.of(sheet)):
            return None
        sheets = self._sheets | {self._key(sheet): entries}
        return json.dumps({"format": VERSION, "sheets": sheets}).encode() + b"\n"

    def _key(self, sheet: Path) -> str:
        return os.path.relpath(os.path.realpath(sheet), self.path.parent)
