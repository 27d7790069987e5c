"""Copies all that can be read of a damaged journal into a new one."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from spellstack.server import schema
from spellstack.server.schema import COUNT_FILE, FILE, WAL

PAGE_BYTES = 4_096
PAGE_COUNT = slice(28, 32)  # In SQLite's header. With 0 there, it goes by the size of the file.

# For each SQL table, its number of columns and the order in which it is stored.
LAYOUT = {"records": (4, "code"), "seats": (3, "key"), "finished": (5, "id"), "live": (1, "rowid")}


def repair(folder: Path) -> str:
    """Returns a report for the user. The caller holds the folder's lock."""
    with TemporaryDirectory(dir=folder) as name:
        draft = Path(name) / "repaired"
        with closing(_open_copy(folder, Path(name))) as old, schema.new_journal(draft) as new:
            broken = (salvage := _Salvage(old, new)).run()
            live, finished, counted = (
                new.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                for table in ("live", "finished", "commits")
            )
        kept = new_damage_folder(folder)
        for path in folder.glob(f"{FILE}*"):
            path.rename(kept / path.name)
        if not counted:
            (folder / COUNT_FILE).unlink(missing_ok=True)
        draft.rename(folder / FILE)
    lost = "Some of the last commits could not be read, so games may have been rolled back. "
    return (
        f"The journal was rebuilt from all that could be read. Games under way: {live - broken}. "
        f"Games that end as a fault: {broken}. Finished games: {finished}. "
        f"{lost if salvage.has_lost_commits else ''}"
        f"The old files are in {kept}."
    )


def new_damage_folder(folder: Path) -> Path:
    return Path(mkdtemp(prefix=time.strftime("damaged-%Y-%m-%d-"), dir=folder))


def _open_copy(folder: Path, scratch: Path) -> sqlite3.Connection:
    """A copy, because SQLite changes what it opens: it deletes the WAL of an empty file."""
    with suppress(sqlite3.Error):
        return _copy(folder, scratch / "as it is", b"")
    with schema.new_journal(empty := scratch / "empty"):
        pass
    first_page = bytearray(empty.read_bytes()[:PAGE_BYTES])
    first_page[PAGE_COUNT] = bytes(4)
    return _copy(folder, scratch / "with a new first page", bytes(first_page))


def _copy(folder: Path, target: Path, first_page: bytes) -> sqlite3.Connection:
    target.mkdir()
    (target / FILE).touch()
    for name in (FILE, WAL):
        with suppress(FileNotFoundError):
            shutil.copyfile(folder / name, target / name)
    with (target / FILE).open("r+b") as file:
        file.write(first_page)
    database = sqlite3.connect(target / FILE)
    try:
        database.execute("PRAGMA writable_schema = ON")  # Lets it read a file that is cut short.
        if (target / FILE).stat().st_size >= PAGE_BYTES:
            schema.check_identity(database, folder / FILE)
        for table in LAYOUT:
            database.execute(f"SELECT * FROM {table} LIMIT 0")
    except Exception:
        database.close()
        raise
    return database


class _Salvage:
    def __init__(self, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
        self._old, self._new = old, new
        self._failed = False  # Whether the last query met damage.
        self.has_lost_commits = False

    def run(self) -> int:
        """Returns the number of unfinished games that have lost records."""
        queries = [f"SELECT DISTINCT code FROM {table}" for table in LAYOUT]
        codes = {code for query in queries for (code,) in self._rows(query)}
        whole = {table: self._copy_table(table, codes) for table in LAYOUT}
        recent = self._read_recent()
        self._new.executemany(schema.WRITE_RECORD, recent)
        if not whole["live"]:
            self._new.execute("INSERT OR IGNORE INTO live SELECT DISTINCT code FROM records")
        self._new.execute("DELETE FROM live WHERE code IN (SELECT code FROM finished)")
        live = {code for (code,) in self._new.execute("SELECT code FROM live")}
        over = {(row[0],) for row in recent if row[0] not in live}
        self._new.executemany("DELETE FROM records WHERE code = ?", over)
        young = {code for code, number, *_ in recent if number == 0}  # `records` had none of them.
        return sum(self._mark_if_broken(code) for code in live - young)

    def _read_recent(self) -> list[schema.Row]:
        """The records that were not yet sorted. It also copies the number of commits."""
        counts = [count for (count,) in self._rows(schema.READ_COMMITS)]
        is_count_lost = self._failed
        rows = []
        if any(self._rows("SELECT 1 FROM sqlite_master WHERE name = 'recent'")) or self._failed:
            rows = list(self._rows(schema.READ_RECENT))
        before = rows[0][0] - 1 if is_count_lost and rows else sum(counts)
        records, count = schema.read_recent(rows, before)
        self.has_lost_commits = self._failed or count < before + len(rows)
        if count:
            self._new.execute(schema.WRITE_COMMITS, (count,))
        return records

    def _copy_table(self, table: str, codes: set[str]) -> bool:
        """Whether it was intact. If not, it is also read from its far end, and game by game."""
        columns, order = LAYOUT[table]
        insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * columns)})"
        self._new.executemany(insert, self._rows(f"SELECT * FROM {table} ORDER BY {order}"))
        if not self._failed:
            return True
        self._new.executemany(insert, self._rows(f"SELECT * FROM {table} ORDER BY {order} DESC"))
        for code in codes:
            self._new.executemany(insert, self._rows(f"SELECT * FROM {table} WHERE code = ?", code))
        return False

    def _mark_if_broken(self, code: str) -> bool:
        """Adds a record that fails its checksum, so that it is not taken for a shorter game."""
        read = list(self._rows("SELECT * FROM records WHERE code = ?", code))
        if broken := self._failed or not read:
            mark = (
                "INSERT INTO records "
                "SELECT ?1, coalesce(max(number), 0) + 1, -1, x'' FROM records WHERE code = ?1"
            )
            self._new.execute(mark, (code,))
        return broken

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        self._failed = False
        try:
            yield from self._old.execute(query, values)
        except (sqlite3.Error, UnicodeError):
            self._failed = True
