"""The SQLite file from which a server restores its games after a restart.

Writes gather in memory until `commit`, which the gRPC layer calls before it sends anything. So one
transaction covers every game that moved meanwhile, and no client sees a move that could be lost.
"""

import asyncio
import gzip
import logging
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import msgspec

from spellstack.kernel.errors import FormatError
from spellstack.replay.file import compress
from spellstack.server.database import Database, Write, is_damaged, is_locked
from spellstack.server.errors import ApiError, Reason
from spellstack.server.records import Ending, JournalRecord

log = logging.getLogger(__name__)

VALUES_PER_STATEMENT = 128
LOCK_TRIES = 200  # Another program's lock is waited out for about five seconds.
LOCK_PAUSE = 0.025

_ADD_RECORD = "INSERT INTO records VALUES (?, ?, ?, ?)"
_OLDEST = "FROM finished WHERE id <= (SELECT max(id) FROM finished) - ?"
_CLEAR_RECORDS = "DELETE FROM records WHERE code = ?"
_CLEAR_OLDEST = (f"DELETE FROM seats WHERE code IN (SELECT code {_OLDEST})", f"DELETE {_OLDEST}")
_UNREADABLE = (sqlite3.Error, zlib.error, msgspec.DecodeError, UnicodeError, TypeError)

_encode = msgspec.json.Encoder().encode
_decode_record = msgspec.json.Decoder(JournalRecord).decode


class Journal:
    """With no folder it lives in memory. With `sync`, a commit outlasts a power cut too."""

    def __init__(self, folder: Path | None = None, sync: bool = True) -> None:
        self.failure: str | None = None  # Why the last commit failed.
        self._is_locked = False
        self._pending: list[Write] = []
        with ExitStack() as held:
            self._db = Database(folder, sync, held)
            self.losses = self._db.losses
            live = self._db.read("SELECT code FROM live ORDER BY rowid")
            self.unfinished = [code for (code,) in live]
            self._held = held.pop_all()

    def close(self) -> None:
        with self._held, suppress(ApiError):  # It is logged, and no client saw what is lost.
            self.commit()

    # Writing

    def append(self, code: str, number: int, record: JournalRecord) -> None:
        """A table's records count from 0."""
        if number == 0:
            self._write("INSERT INTO live VALUES (?)", code)
        body = _encode(record)
        row = (code, number, _checksum(code, number, body), body)
        statement, values = self._pending[-1] if self._pending else ("", ())
        # Records share a statement, which costs more than a row does.
        if statement.startswith(_ADD_RECORD) and len(values) < VALUES_PER_STATEMENT:
            self._pending[-1] = (f"{statement}, (?, ?, ?, ?)", values + row)
        else:
            self._write(_ADD_RECORD, *row)

    def add_seat(self, key: bytes, code: str, seat: int) -> None:
        self._write("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", key, code, seat)

    def finish(self, code: str, ending: Ending, replay: bytes, keep: int) -> None:
        """Replaces a table's records with its replay, and forgets all but the last `keep` replays.

        `replay` is the file, gzipped.
        """
        packed = compress(_encode(ending)), replay
        self._write("INSERT INTO finished VALUES (NULL, ?, ?, ?, ?)", code, time.time(), *packed)
        self._write(_CLEAR_RECORDS, code)
        self.deactivate(code)
        for statement in _CLEAR_OLDEST:
            self._write(statement, keep)

    def deactivate(self, code: str) -> None:
        """The table will not be restored. Any records that it has are left as they are."""
        self._write("DELETE FROM live WHERE code = ?", code)

    def _write(self, statement: str, *values: object) -> None:
        self._pending.append((statement, values))

    def commit(self) -> None:
        """If this fails, all that was written stays pending, and it can be tried again."""
        if not self._pending:
            return
        try:
            self._db.commit(self._pending)
        except sqlite3.Error as error:
            needed = [w for w in self._pending if w[0] not in (_CLEAR_RECORDS, *_CLEAR_OLDEST)]
            if is_damaged(error) and needed != self._pending:
                # Old rows that cannot be cleared away do no harm.
                log.error("journal has a damaged page; a restart will repair it")
                self._pending = needed
                self.commit()
                return
            failure, self._is_locked = _explain(error), is_locked(error)
            if failure != self.failure:
                log.error("journal cannot be written; games are paused", extra={"cause": failure})
            self.failure = failure
            raise ApiError(Reason.UNAVAILABLE, failure) from None
        self._pending.clear()
        if self.failure:
            self.failure = None
            log.info("journal can be written again")

    async def commit_with_retry(self) -> None:
        """Waits for another program to release its lock, without blocking the event loop."""
        for tries_left in reversed(range(LOCK_TRIES)):
            try:
                self.commit()
                return
            except ApiError:
                if not (self._is_locked and tries_left):
                    raise
            await asyncio.sleep(LOCK_PAUSE)

    # Reading

    def records(self, code: str) -> Iterator[JournalRecord]:
        """A table's records in order. Raises FormatError at the first that is damaged or lost."""
        query = "SELECT checksum, body FROM records WHERE code = ? ORDER BY number"
        number = 0
        try:
            rows = self._db.read(query, code)
            for number, (checksum, body) in enumerate(rows):
                if checksum != _checksum(code, number, body):
                    raise FormatError(f"record {number} of its journal is damaged or missing")
                yield _decode_record(body)
        except _UNREADABLE as error:
            raise FormatError(f"record {number} of its journal cannot be read: {error}") from None

    def keys(self, code: str) -> list[tuple[bytes, int]]:
        return self._read("SELECT key, seat FROM seats WHERE code = ?", code)

    def seat(self, key: bytes) -> tuple[str, int] | None:
        """The code and the seat that belong to a token's hash."""
        self.commit()
        rows = self._read("SELECT code, seat FROM seats WHERE key = ?", key)
        return rows[0] if rows else None

    def finished(self, code: str) -> tuple[Ending, bytes] | None:
        """A finished game's ending, and its replay file."""
        self.commit()
        if not (rows := self._read("SELECT ending, replay FROM finished WHERE code = ?", code)):
            return None
        try:
            ending, replay = map(gzip.decompress, rows[0])
            return msgspec.json.decode(ending, type=Ending), replay
        except (*_UNREADABLE, gzip.BadGzipFile, EOFError):
            raise damaged(code) from None

    def _read(self, query: str, value: object) -> list[Any]:
        try:
            return self._db.read(query, value)
        except sqlite3.Error as error:
            raise ApiError(Reason.DAMAGED, f"the server cannot read its journal: {error}") from None


def damaged(code: str) -> ApiError:
    return ApiError(Reason.DAMAGED, f"the server's record of table {code} is damaged")


def _explain(error: sqlite3.Error) -> str:
    if is_locked(error):
        cause = "another program has locked it. Every game is paused until that lets go"
    elif is_damaged(error):
        cause = "it is damaged. Every game is paused until a restart repairs it"
    else:
        cause = f"{error}. Every game is paused, and goes on once it can"
    return f"the server cannot write its journal: {cause}"


def _checksum(code: str, number: int, body: bytes) -> int:
    return zlib.crc32(f"{code} {number}".encode() + body)
