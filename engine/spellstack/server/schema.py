"""The journal's files and SQL tables. This is a stored format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from spellstack.kernel.errors import FormatError
from spellstack.kernel.versions import check_format

VERSION = 1
APPLICATION = 0x53504C53  # "SPLS"
FILE = "journal.sqlite"
WAL = f"{FILE}-wal"
COUNT_FILE = "journal.count"  # The number of commits again, to show if the journal loses some.

# A repair counts on this order, which gives each SQL table the same first page in every journal.
TABLES = f"""
CREATE TABLE live (code TEXT PRIMARY KEY);
CREATE TABLE records (
    code TEXT, number INTEGER, checksum INTEGER NOT NULL, body BLOB NOT NULL,
    PRIMARY KEY (code, number)
) WITHOUT ROWID;
CREATE TABLE seats (
    key BLOB PRIMARY KEY, code TEXT NOT NULL, seat INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX seats_by_code ON seats (code);
CREATE TABLE finished (
    id INTEGER PRIMARY KEY, code TEXT UNIQUE NOT NULL, ended REAL NOT NULL,
    ending BLOB NOT NULL, replay BLOB NOT NULL
);
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {VERSION};
"""
# A journal need not have this one until it is opened.
COMMITS = "CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, count INTEGER NOT NULL)"
READ_COMMITS = "SELECT count FROM commits"
WRITE_COMMITS = "INSERT OR REPLACE INTO commits VALUES (1, ?)"


@contextmanager
def new_journal(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty one, in place of any file there. It is whole, and on the disk, after the block."""
    # It will hold seeds. SQLite gives its other files the same permissions.
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {TABLES} {COMMITS};")
        yield database
        database.commit()


def check_identity(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise FormatError(f"{path} is a database, but not a Spellstack journal")
    check_format(str(path), database.execute("PRAGMA user_version").fetchone()[0], VERSION)
