"""The results file: an SQLite database with the plan, and a row for each finished game."""

import fcntl
import math
import os
import sqlite3
import stat
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from spellstack import FormatError, SetupError
from spellstack.effects.syntax.english import with_article
from spellstack.kernel.versions import check_format
from spellstack.replay.file import Replay
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import FinishedGame, GameResult, unpack

VERSION = 2
SQLITE = b"SQLite format 3\0"
APPLICATION_BYTES = slice(68, 72)  # Of SQLite's header.
LONGEST_TYPED_SEED = 24  # Digits. Format 1 does not say who chose its seed, but ours have about 38.
SCHEMA = """
BEGIN;
CREATE TABLE plan (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE games (number INTEGER PRIMARY KEY, body TEXT NOT NULL);
CREATE TABLE replays (number INTEGER PRIMARY KEY, body BLOB NOT NULL);
PRAGMA application_id = {application};
PRAGMA user_version = {version};
COMMIT;
"""
CACHE_KIB = 256  # Rows are written once and read once, so more would only be memory.

P = TypeVar("P", bound=Plan)

_decode_game = msgspec.json.Decoder(GameResult).decode


def is_database(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(SQLITE)) == SQLITE
    return False


class Results(ExitStack):
    """Only one process at a time opens a file with `write`, which also creates it."""

    application = 0x53504C41  # "SPLA"
    version = VERSION
    owner = "arena"

    def __init__(self, path: Path, write: bool = False) -> None:
        super().__init__()
        self.path = path
        with ExitStack() as held, self._translating_errors():
            # It holds a competition's seeds, and SQLite gives its other files the same mode.
            access = os.O_RDWR | os.O_CREAT if write else os.O_RDONLY
            descriptor = os.open(path, access | os.O_NONBLOCK, 0o600)  # It may be a pipe.
            held.callback(os.close, descriptor)
            if write:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._check_header(descriptor)
            self._db = sqlite3.connect(path, isolation_level=None)
            held.callback(self._db.close)
            self._db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
            self._check_format(may_create=write)
            if write:
                self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
                held.callback(self._leave_wal_mode)
            self.enter_context(held.pop_all())

    def discard(self) -> None:
        self._leave_wal_mode()
        self.path.unlink(missing_ok=True)

    def plan(self) -> Plan:
        plan = self.plan_as(Plan)
        if self._value("PRAGMA user_version") == 1:
            return replace(plan, is_secret=len(plan.seed or "") > LONGEST_TYPED_SEED)
        return plan

    def plan_as(self, kind: type[P]) -> P:
        with self._translating_errors():
            for (body,) in self._db.execute("SELECT body FROM plan"):
                return msgspec.json.decode(body, type=kind)
        raise FormatError(f"{self.path} holds no run")

    def set_plan(self, plan: Plan) -> None:
        self._write(
            ("INSERT OR REPLACE INTO plan VALUES (1, ?)", _text(plan)),
            (f"PRAGMA user_version = {self.version}",),
        )

    def add(self, *games: FinishedGame) -> None:
        """All of them or none."""
        self._write(
            *(("INSERT INTO games VALUES (?, ?)", g.result.number, _text(g.result)) for g in games),
            *(("INSERT INTO replays VALUES (?, ?)", g.result.number, g.attachment) for g in games),
        )

    def drop_after(self, number: int) -> None:
        self._write(*((f"DELETE FROM {t} WHERE number > ?", number) for t in ("games", "replays")))

    def count(self, first: int = 1, last: float = math.inf) -> int:
        return int(
            self._value("SELECT count(*) FROM games WHERE number BETWEEN ? AND ?", first, last)
        )

    def game(self, number: int) -> GameResult | None:
        body = self._value("SELECT body FROM games WHERE number = ?", number)
        with self._translating_errors():
            return None if body is None else _decode_game(body)

    def games(self) -> Iterator[GameResult]:
        with self._translating_errors():
            for (body,) in self._db.execute("SELECT body FROM games ORDER BY number"):
                yield _decode_game(body)

    def rotations(self, length: int) -> Iterator[list[GameResult]]:
        """Those of which all the games are finished."""
        for _, games in groupby(self.games(), lambda game: (game.number - 1) // length):
            if len(rotation := list(games)) == length:
                yield rotation

    def check_released(self, plan: Plan) -> None:
        if plan.is_competition and (left := plan.games - self.count()):
            raise SetupError(
                f"a competition's replays and seeds are withheld until its end, "
                f"and {left} of its {plan.games} games are still to be played"
            )

    def replay(self, plan: Plan, number: int) -> Replay:
        packed = self.attachment(number)
        with self._translating_errors(FormatError):
            return unpack(packed, plan.setup(plan.lineup(number).decks))

    def attachment(self, number: int) -> bytes:
        if (body := self._value("SELECT body FROM replays WHERE number = ?", number)) is None:
            raise SetupError(f"{self.path} has no game {number}: it holds {self.count()}, from 1")
        return bytes(body)

    def _value(self, query: str, *values: object) -> Any:
        """The one value that a query gives, or None."""
        with self._translating_errors():
            row = self._db.execute(query, values).fetchone()
        return row and row[0]

    def _write(self, *statements: tuple[Any, ...]) -> None:
        with self._translating_errors(), self._db:
            self._db.execute("BEGIN")
            for statement, *values in statements:
                self._db.execute(statement, values)

    def _check_header(self, descriptor: int) -> None:
        """Before SQLite sees the file, as it writes into any database that was left in mid-use."""
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise self._not_results()
        header = os.read(descriptor, APPLICATION_BYTES.stop)
        application = int.from_bytes(header[APPLICATION_BYTES])
        if header and not (header.startswith(SQLITE) and application == self.application):
            raise self._not_results()

    def _check_format(self, may_create: bool) -> None:
        if may_create and not self._db.execute("SELECT 1 FROM sqlite_master").fetchall():
            self._db.executescript(
                SCHEMA.format(application=self.application, version=self.version)
            )
        if self._value("PRAGMA application_id") != self.application:
            raise self._not_results()
        check_format(str(self.path), self._value("PRAGMA user_version"), self.version)

    def _not_results(self) -> FormatError:
        return FormatError(f"{self.path} is not {with_article(self.owner)}'s results file")

    def _leave_wal_mode(self) -> None:
        """Leaves one plain file, which opens from a read-only folder too."""
        with suppress(sqlite3.Error):  # Somebody is reading it.
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")

    @contextmanager
    def _translating_errors(self, also: type[Exception] = sqlite3.Error) -> Iterator[None]:
        try:
            yield
        except BlockingIOError:  # From the lock.
            raise SetupError(f"another {self.owner} is running on {self.path}") from None
        except OSError as error:
            raise SetupError(f"cannot open {self.path}: {error.strerror}") from None
        except sqlite3.OperationalError as error:
            raise SetupError(f"cannot use {self.path}: {error}") from None
        except (sqlite3.Error, msgspec.DecodeError, zlib.error, UnicodeError, also) as error:
            raise FormatError(f"{self.path} is damaged: {error}") from None


def _text(value: object) -> str:
    return msgspec.json.encode(value).decode()
