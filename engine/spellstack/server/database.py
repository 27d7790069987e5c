"""Opens the journal's SQLite file, commits to it, and detects lost commits.

The table `records` keeps each game's records together, so adding one for each of many games would
write as many pages. So a commit only appends one row to `recent`, and now and then the rows are
sorted into `records`. By then, many of their games are over.
"""

import fcntl
import os
import shlex
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from spellstack.kernel.errors import FormatError, SetupError
from spellstack.server import schema
from spellstack.server.repair import new_damage_folder, repair
from spellstack.server.schema import COUNT_FILE, FILE, WAL, Row

PAGES_PER_CHECKPOINT = 4_000  # Each commit writes a page, and a checkpoint waits for the disk.
MOST_RECENT = 4_096  # Records. Sorting them holds the server up for some milliseconds.
# Failures that a repair would not mend.
DISK_ERRORS = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)

Write = tuple[str, tuple[Any, ...]]  # A statement, and its values.


class FolderInUse(SetupError):
    pass


class Database:
    """Closing `held` closes it and unlocks the folder."""

    def __init__(self, folder: Path, sync: bool, held: ExitStack) -> None:
        self.losses: list[str] = []  # What was found to be damaged or missing, for people.
        self._commits = 0
        self._sorted = 0  # Of those commits.
        self._recent: list[Row] = []  # The records of the others.
        with _translate_errors(folder):
            _lock(folder, held)
            self._open(folder, held)
            if not self._load():
                self._connection.close()
                self.losses.append(f"{folder / FILE} was damaged. {repair(folder)}")
                self._open(folder, held)
                self._load()
            self._connection.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = {PAGES_PER_CHECKPOINT};
                PRAGMA synchronous = {"FULL" if sync else "NORMAL"}; PRAGMA fullfsync = {sync:d};"""
            )
            self._check_count(folder, held)
            self._connection.execute("PRAGMA busy_timeout = 0")  # The event loop must never wait.

    def read(self, query: str, *values: object) -> list[Any]:
        return self._connection.execute(query, values).fetchall()

    def commit(self, writes: Sequence[Write], records: list[Row]) -> None:
        """All of them, or none."""
        if len(self._recent) + self._commits - self._sorted >= MOST_RECENT:
            self.sort_recent()
        row = schema.recent_row(self._commits + 1, records)
        with self._connection:
            if writes:
                self._connection.execute("BEGIN")
            for statement, values in writes:
                self._connection.execute(statement, values)
            self._connection.execute("INSERT INTO recent VALUES (?, ?, ?)", row)
        self._commits += 1
        self._recent += records
        self._write_count()

    def sort_recent(self) -> None:
        if self._sorted == self._commits:
            return
        with self._connection:
            self._connection.execute("BEGIN")
            live = {code for (code,) in self.read("SELECT code FROM live")}
            records = sorted(row for row in self._recent if row[0] in live)
            self._connection.executemany(schema.WRITE_RECORD, records)
            self._connection.execute("DELETE FROM recent")
            self._connection.execute(schema.WRITE_COMMITS, (self._commits,))
        self._sorted, self._recent = self._commits, []

    def _open(self, folder: Path, held: ExitStack) -> None:
        path = folder / FILE
        if not path.exists() and not (folder / WAL).exists():
            # Made under another name, so that an empty journal can only be a damaged one.
            with schema.new_journal(draft := folder / "journal.new"):
                pass
            draft.rename(path)
        if not path.exists() or not path.stat().st_size:
            raise sqlite3.DatabaseError("it is empty" if path.exists() else "only its WAL is there")
        self._connection = _connect(path, held)
        self.read("SELECT * FROM sqlite_master")  # So that damage is not taken for a foreign file.
        schema.check_identity(self._connection, path)

    def _load(self) -> bool:
        """Reads the commits that are not yet sorted. False if the file needs a repair."""
        try:
            if self.read("PRAGMA quick_check(1)") != [("ok",)]:
                return False
            tables = {name for (name,) in self.read("SELECT name FROM sqlite_master")}
            counts = self.read(schema.READ_COMMITS) if "commits" in tables else []
            rows = self.read(schema.READ_RECENT) if "recent" in tables else []
            self._sorted = counts[0][0] if counts else 0
            self._recent, self._commits = schema.read_recent(rows, self._sorted)
            return self._commits == self._sorted + len(rows)
        except (sqlite3.DatabaseError, UnicodeError) as error:
            if is_locked(error):
                raise
            return False

    def _check_count(self, folder: Path, held: ExitStack) -> None:
        """SQLite takes a truncated or corrupt WAL for one that ends there, and says nothing."""
        self._count_file = os.open(folder / COUNT_FILE, os.O_CREAT | os.O_RDWR, 0o600)
        held.callback(os.close, self._count_file)
        written = os.read(self._count_file, 32).strip()
        wal = folder / WAL
        remains = wal.read_bytes() if wal.exists() else b""  # Our first write would overwrite it.
        self._connection.executescript(schema.COMMITS)
        if self.read("PRAGMA user_version") != [(schema.VERSION,)]:
            self._connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        self.sort_recent()
        if written.isdigit() and (lost := int(written) - self._commits) > 0:
            loss = (
                f"{folder / FILE} has lost the last {lost} of its {int(written)} commits, so "
                "games have been rolled back. It or its WAL was cut, spoilt or replaced."
            )
            if remains:
                (kept := new_damage_folder(folder) / WAL).write_bytes(remains)
                loss += f" The WAL is kept as {kept}."
            self.losses.append(loss)
        self._write_count()

    def _write_count(self) -> None:
        # Never synced: a count that is behind the journal's raises no alarm.
        with suppress(OSError):
            os.pwrite(self._count_file, b"%020d\n" % self._commits, 0)


def repair_folder(folder: Path) -> str:
    """Returns a report for the user."""
    if not ((folder / FILE).exists() or (folder / WAL).exists()):
        raise SetupError(f"there is no {FILE} in {folder}")
    with ExitStack() as held, _translate_errors(folder, name_repair=False):
        _lock(folder, held)
        return repair(folder)


def is_locked(error: Exception) -> bool:
    return _code(error) == sqlite3.SQLITE_BUSY


def is_damaged(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits refine it.


def _connect(path: Path, held: ExitStack) -> sqlite3.Connection:
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    held.callback(connection.close)
    return connection


def _lock(folder: Path, held: ExitStack) -> None:
    """The lock goes with the process, however that ends."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = held.enter_context((folder / "lock").open("a"))
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise FolderInUse(f"another server is using the folder {folder}") from None


@contextmanager
def _translate_errors(folder: Path, name_repair: bool = True) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot use the folder {folder}: {error.strerror}") from None
    except (sqlite3.Error, UnicodeError) as error:
        what = f"cannot open the journal {folder / FILE}"
        if is_locked(error):
            raise SetupError(f"{what}: another program has locked it") from None
        if _code(error) in DISK_ERRORS or not name_repair:
            raise SetupError(f"{what}: {error}") from None
        command = shlex.join(["spellstack", "serve", "--data", str(folder), "--repair"])
        advice = f"Put a backup in its place, or save all that can be read with: {command}"
        raise FormatError(f"{what}: {error}. {advice}") from None
