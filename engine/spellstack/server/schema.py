"""The journal's files and SQL tables. This is a stored format."""

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from spellstack.kernel.errors import FormatError
from spellstack.kernel.versions import check_format

VERSION = 2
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
# A journal of format 1 gets these as it is opened. Together they count the commits: `recent` has a
# row for each since the last that `commits` counts.
COMMITS = """
CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS recent (
    id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, records BLOB NOT NULL
);
"""
READ_COMMITS = "SELECT count FROM commits WHERE id = 1 AND typeof(count) = 'integer'"
WRITE_COMMITS = "INSERT OR REPLACE INTO commits VALUES (1, ?)"
READ_RECENT = "SELECT * FROM recent ORDER BY id"
WRITE_RECORD = "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?)"

Row = tuple[str, int, int, bytes]  # Of `records`. A row of `recent` has a list of them.

_encode_rows = msgspec.msgpack.Encoder().encode
_decode_rows = msgspec.msgpack.Decoder(list[Row]).decode


@contextmanager
def new_journal(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty one, in place of any file there. It is whole, and on the disk, after the block."""
    # It will hold seeds. SQLite gives its other files the same permissions.
    os.close(os.open(path, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600))
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {TABLES} {COMMITS}")
        yield database
        database.commit()


def check_identity(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION:
        raise FormatError(f"{path} is a database, but not a Spellstack journal")
    check_format(str(path), database.execute("PRAGMA user_version").fetchone()[0], VERSION)


def recent_row(number: int, records: list[Row]) -> tuple[int, int, bytes]:
    body = _encode_rows(records)
    return number, zlib.crc32(body, number), body


def read_recent(rows: Iterable[Any], count: int) -> tuple[list[Row], int]:
    """The records of the commits after the first `count`, and the number of commits with those.

    It stops before a row that is damaged or missing, as later ones build on it.
    """
    records: list[Row] = []
    for number, checksum, body in rows:
        if number != count + 1 or type(body) is not bytes or checksum != zlib.crc32(body, number):
            break
        records += _decode_rows(body)
        count = number
    return records, count
