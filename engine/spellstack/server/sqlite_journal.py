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
from spellstack.replay.file import Replay
from spellstack.replay.packed import PackedReplay, is_packed
from spellstack.replay.packs import compress, decompress
from spellstack.server.database import Database, Write, is_damaged, is_locked
from spellstack.server.errors import ApiError, Reason
from spellstack.server.journal import Journal, damaged
from spellstack.server.records import Ending, JournalRecord
from spellstack.server.schema import Row

log = logging.getLogger(__name__)

LOCK_TRIES = 200  # Another program's lock is waited out for about five seconds.
LOCK_PAUSE = 0.025

_OLDEST = "FROM finished WHERE id <= (SELECT max(id) FROM finished) - ?"
_DEACTIVATE = "DELETE FROM live WHERE code = ?"
_CLEAR_RECORDS = "DELETE FROM records WHERE code = ?"
_CLEAR_OLDEST = (f"DELETE FROM seats WHERE code IN (SELECT code {_OLDEST})", f"DELETE {_OLDEST}")
_UNREADABLE = (sqlite3.Error, zlib.error, msgspec.DecodeError, UnicodeError, TypeError)

_encode = msgspec.json.Encoder().encode
_decode_record = msgspec.json.Decoder(JournalRecord).decode


class SqliteJournal(Journal):
    """With `sync`, a commit outlasts a power cut too."""

    keeps_records = True

    def __init__(self, folder: Path, sync: bool = True) -> None:
        super().__init__()
        self._is_locked = False
        self._pending: list[Write] = []
        self._rows: list[Row] = []  # The records that are pending.
        with ExitStack() as held:
            self._db = Database(folder, sync, held)
            self.losses = self._db.losses
            live = self._db.read("SELECT code FROM live ORDER BY rowid")
            self.unfinished = [code for (code,) in live]
            self._held = held.pop_all()

    def close(self) -> None:
        # If the commit fails, that is logged, and no client saw what is lost.
        with self._held, suppress(ApiError, sqlite3.Error):
            self.commit()
            self._db.sort_recent()

    # Writing

    def append(self, code: str, number: int, record: JournalRecord) -> None:
        if number == 0:
            self._write("INSERT INTO live VALUES (?)", code)
        body = _encode(record)
        self._rows.append((code, number, _checksum(code, number, body), body))

    def add_seat(self, key: bytes, code: str, seat: int) -> None:
        self._write("INSERT OR REPLACE INTO seats VALUES (?, ?, ?)", key, code, seat)

    def finish(self, code: str, ending: Ending, replay: PackedReplay, keep: int) -> None:
        packed = compress(_encode(ending)), replay.to_bytes()
        self._write("INSERT INTO finished VALUES (NULL, ?, ?, ?, ?)", code, time.time(), *packed)
        self._write(_CLEAR_RECORDS, code)
        self._write(_DEACTIVATE, code)
        for statement in _CLEAR_OLDEST:
            self._write(statement, keep)

    def deactivate(self, code: str) -> None:
        with suppress(ApiError, sqlite3.Error):  # Sorting keeps only the records of live games.
            self.commit()
            self._db.sort_recent()
        self._write(_DEACTIVATE, code)

    def _write(self, statement: str, *values: object) -> None:
        self._pending.append((statement, values))

    def commit(self) -> None:
        if not (self._pending or self._rows):
            return
        try:
            self._db.commit(self._pending, self._rows)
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
        self._pending, self._rows = [], []
        if self.failure:
            self.failure = None
            log.info("journal can be written again")

    async def commit_with_retry(self) -> None:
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
        self.commit()
        rows = self._read("SELECT code, seat FROM seats WHERE key = ?", key)
        return rows[0] if rows else None

    def finished(self, code: str) -> tuple[Ending, PackedReplay] | None:
        self.commit()
        if not (rows := self._read("SELECT ending, replay FROM finished WHERE code = ?", code)):
            return None
        ending, replay = rows[0]
        try:
            if is_packed(replay):
                ending, replay = decompress(ending), PackedReplay.from_bytes(replay)
            else:
                ending, file = map(gzip.decompress, rows[0])
                replay = PackedReplay.of(msgspec.json.decode(file, type=Replay))
            return msgspec.json.decode(ending, type=Ending), replay
        except (*_UNREADABLE, FormatError, gzip.BadGzipFile, EOFError, AttributeError):
            raise damaged(code) from None

    def _read(self, query: str, value: object) -> list[Any]:
        try:
            return self._db.read(query, value)
        except sqlite3.Error as error:
            raise ApiError(Reason.DAMAGED, f"the server cannot read its journal: {error}") from None


def _explain(error: sqlite3.Error) -> str:
    if is_locked(error):
        cause = "another program has locked it. Every game is paused until that lets go"
    elif is_damaged(error):
        cause = "it is damaged. Every game is paused until a restart repairs it"
    else:
        cause = f"{error}. Every game is paused, and goes on once it can"
    return f"the server cannot write its journal: {cause}"


def _checksum(code: str, number: int, body: bytes) -> int:
    return zlib.crc32(body, zlib.crc32(f"{code} {number}".encode()))
