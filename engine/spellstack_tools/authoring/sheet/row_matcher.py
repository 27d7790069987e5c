"""Pairs each row of a sheet with its base, and with its entry in a card file."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from spellstack.text import normal
from spellstack_tools.authoring.sheet.cells import to_text
from spellstack_tools.authoring.sheet.history import Entries, ImportHistory
from spellstack_tools.authoring.sheet.merge import canonical, differ
from spellstack_tools.authoring.sheet.reader import ParsedRow, Row, Spreadsheet


class BaseTracker:
    """Reads the rows that go to one card file, and finds the base of each."""

    def __init__(self, sheet: Spreadsheet, card_file: Path, rows: list[Row]) -> None:
        self.history = ImportHistory(card_file)
        self._sheet = sheet
        self._earlier = self.history.of(Path(sheet.name))
        self._now: Entries = {}
        self._stamp = min((row.base.stamp for row in rows if row.base), default=None)
        self._seen = Counter[str]()
        self.has_bases = sheet.has_bases  # Final once all the rows are read.

    def read(self, row: Row, old: Any = None) -> ParsedRow | None:
        """None for a faulty row. `old` stands in for the columns that a row with no base lacks."""
        key, exported = self._identify(row)
        base = self._earlier.get(key, exported)
        self.has_bases |= base is not None
        parsed = self._sheet.read(row, base, old)
        if parsed and differ(parsed.raw, exported):
            self._now[key] = parsed.raw
        return parsed

    def new_history(self) -> bytes | None:
        return self.history.updated(Path(self._sheet.name), self._now)

    def _identify(self, row: Row) -> tuple[str, dict[str, Any] | None]:
        """A row's key in the history, and its entry as exported. A copy of a row was never that."""
        name, base = row_name(row), row.base
        if base and base.kind == row.kind and name in ("", normal(name_of(base.raw))):
            key = sha256(base.to_bytes()).hexdigest()[:32]
            self._seen[key] += 1
            if self._seen[key] == 1:
                return key, base.raw
        key = f"{self._stamp} {row.kind} {name}"
        self._seen[key] += 1
        return f"{key} {self._seen[key]}", None


def match_rows(rows: Sequence[ParsedRow], entries: Sequence[Any]) -> Iterator[int | None]:
    """Where in the file each row's entry is. Scenarios may share a name, so content comes first."""
    by_content: dict[str, deque[int]] = defaultdict(deque)
    for at, raw in enumerate(entries):
        by_content[canonical(raw)].append(at)
    found: dict[int, int] = {}
    for number, parsed in enumerate(rows):
        if alike := by_content[canonical(parsed.base)] or by_content[canonical(parsed.raw)]:
            found[number] = alike.popleft()
    by_name: dict[str, deque[int]] = defaultdict(deque)
    for at in sorted(set(range(len(entries))) - set(found.values())):
        by_name[_identity(entries[at])].append(at)
    for number, parsed in enumerate(rows):
        same_name = by_name[_identity(parsed.raw)]
        yield found[number] if number in found else same_name.popleft() if same_name else None


def row_name(row: Row) -> str:
    return normal(to_text(row.cells.get("id") or row.cells.get("name", "")))


def name_of(raw: Any) -> str:
    return str(raw.get("id", raw.get("name"))) if isinstance(raw, dict) else ""


def _identity(raw: Any) -> str:
    return normal(name_of(raw)) if isinstance(raw, dict) and "id" in raw else name_of(raw)
