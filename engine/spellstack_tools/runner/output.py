"""Collects what a bot prints, by game and by question, in bounded memory however much that is.

A Python bot labels each print with its game's handle. Output with no label, such as a command's or
a C library's, goes to the next game that prints or ends.

A game has one open question, and a bot prints before it answers. So when an answer arrives, all
that was printed over its question is in the pipe. Prints never travel with the answer, and so they
cannot reach somebody else's server.
"""

import io
import os
import re
import sys
import threading
from contextlib import suppress
from enum import Enum, auto
from multiprocessing.connection import wait
from typing import Any

from spellstack_clients.text.terminal import STDERR
from spellstack_tools.runner.status import IDLE, Status
from spellstack_wire.text import printable

HEAD_BYTES = 2_000
TAIL_BYTES = 6_000  # A traceback comes last.
PIPE_BYTES = 2**20  # No pipe holds more, so one read has all that was written before it.
MOST_GAMES = 2_000  # What a bot prints about a game that is over is never taken.
LABEL = b"\0\xff%d\0"
LABELS = re.compile(rb"\0\xff(-?\d{1,10})\0")


class Echo(Enum):
    """What goes on to standard error, in place of being kept for the end of its game."""

    ALL = auto()
    UNTIED = auto()  # What no choice takes, for a caller that shows the choices' notes there.


# A descriptor gets all that a bot prints, and none of it is kept.
Destination = int | Echo | None


class _LabelledFile(io.FileIO):
    status: Status
    pipe: int  # For the labels, even if the bot sends its output elsewhere.

    def write(self, data: Any) -> int:
        # The labels go by themselves, since a pipe never splits a short write.
        os.write(self.pipe, LABEL % (handle := self.status.handle))
        if handle != IDLE:
            self.status.has_printed = True
        written = super().write(data)
        os.write(self.pipe, LABEL % IDLE)
        return written


def label_output(status: Status) -> None:
    """In a Python bot's process."""
    pipe = os.dup(sys.stdout.fileno())
    for name in ("stdout", "stderr"):
        old = getattr(sys, name)
        file = _LabelledFile(old.fileno(), "w", closefd=False)
        file.status, file.pipe = status, pipe
        setattr(sys, name, io.TextIOWrapper(file, old.encoding, old.errors, write_through=True))


class _Text:
    """Its middle is left out if it is long."""

    def __init__(self) -> None:
        self._bytes = bytearray()
        self._dropped = 0

    def add(self, data: bytes | bytearray) -> None:
        self._bytes += data
        if (excess := len(self._bytes) - HEAD_BYTES - TAIL_BYTES) > 0:
            del self._bytes[HEAD_BYTES : HEAD_BYTES + excess]
            self._dropped += excess

    def extend(self, other: "_Text") -> None:
        self.add(other._bytes)
        self._dropped += other._dropped

    def __str__(self) -> str:
        gap = f"\n[{self._dropped:,} bytes left out]\n".encode() if self._dropped else b""
        whole = self._bytes[:HEAD_BYTES] + gap + self._bytes[HEAD_BYTES:]
        return whole.decode(errors="replace").rstrip()


class OutputBuffer:
    """Give `write_fd` to a process. Once this is closed and that has gone, its thread ends.

    Without `has_labels`, the process is taken to have one game, whose handle is IDLE.
    """

    def __init__(self, echo: Echo | None = None, has_labels: bool = True) -> None:
        self._echo, self._has_labels = echo, has_labels
        self._read_fd, self.write_fd = os.pipe()
        os.set_blocking(self._read_fd, False)
        self._games: dict[int, _Text] = {}  # By handle.
        self._questions: dict[int, _Text] = {}  # The same, since that game's last answer.
        self._handle = IDLE  # Of the game that is printing.
        self._lock = threading.Lock()
        self._is_open = True
        threading.Thread(target=self._read_until_closed, daemon=True).start()

    def take(self, handle: int = IDLE, with_unlabelled: bool = True) -> str:
        """All that has come for that game."""
        self._drain()
        with self._lock:
            self._untie(handle)
            if with_unlabelled:
                self._text(handle)
            elif handle == IDLE:
                return ""
            return str(self._games.pop(handle, ""))

    def take_question(self, handle: int) -> str:
        """What has come for that game since this was last called. `take` still has it too."""
        self._drain()
        with self._lock:
            return str(self._questions.pop(handle, ""))

    def close(self) -> None:
        with self._lock:
            for handle in [*self._questions]:
                self._untie(handle)
        os.close(self.write_fd)

    def _add(self, data: bytes) -> None:
        is_tied = self._handle != IDLE or not self._has_labels
        if is_tied:
            self._questions.setdefault(self._handle, _Text()).add(data)
            if len(self._questions) > MOST_GAMES:
                self._untie(next(iter(self._questions)))
        if self._echo is None:
            self._text(self._handle).add(data)
        elif self._echo is Echo.ALL or not is_tied:
            _echo(data)

    def _untie(self, handle: int) -> None:
        """No answer will come for what that game has printed since its last."""
        if (text := self._questions.pop(handle, None)) and self._echo is Echo.UNTIED:
            _echo(f"{printable(str(text).expandtabs())}\n".encode())

    def _text(self, handle: int) -> _Text:
        text = self._games.setdefault(handle, _Text())
        if handle != IDLE and IDLE in self._games:
            text.extend(self._games.pop(IDLE))
        if len(self._games) > MOST_GAMES:
            del self._games[next(iter(self._games))]
        return text

    def _read_until_closed(self) -> None:
        while self._is_open:
            wait([self._read_fd])
            self._drain()
        os.close(self._read_fd)

    def _drain(self) -> None:
        with self._lock, suppress(BlockingIOError):
            data = os.read(self._read_fd, PIPE_BYTES) if self._is_open else b""
            self._is_open = bool(data)
            for at, part in enumerate(LABELS.split(data)):
                if at % 2:
                    self._handle = int(part)
                elif part:
                    self._add(part)


def _echo(data: bytes) -> None:
    with suppress(OSError):  # Its reader has gone, which must not cost the bot its game.
        while data:
            data = data[os.write(STDERR, data) :]
