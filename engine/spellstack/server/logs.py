"""The server's log, as one JSON object to a line. JSON's escapes make users' text safe."""

import json
import logging
import os
import threading
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime

STDERR = 2
BACKLOG = 10_000  # Lines.
FLUSH_SECONDS = 2.0

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line, default=str)


class BackgroundLog(logging.Handler):
    """Writes from a thread of its own, so that a log that nobody reads holds up no game."""

    def __init__(self, descriptor: int, backlog: int = BACKLOG) -> None:
        super().__init__()
        self.setFormatter(JsonLines())
        self._descriptor = descriptor
        self._backlog = backlog
        self._lines: deque[str] = deque()  # The first stays until it is written.
        self._dropped = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._write_lines, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = self.format(record)
        except Exception:
            self.handleError(record)
            return
        with self._changed:
            if len(self._lines) < self._backlog:
                self._lines.append(line)
                self._changed.notify_all()
            else:
                self._dropped += 1

    def flush(self) -> None:
        """`logging` calls this at exit, which must not wait long for a reader."""
        with self._changed:
            self._changed.wait_for(lambda: not self._lines, FLUSH_SECONDS)

    def _write_lines(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
                data = f"{self._lines[0]}\n".encode()
            # Not through sys.stderr, whose lock Python needs in order to exit.
            with suppress(OSError):
                while data:
                    data = data[os.write(self._descriptor, data) :]
            with self._changed:
                self._lines.popleft()
                if self._dropped and len(self._lines) <= self._backlog // 2:
                    note = {"levelname": "WARNING", "msg": "log lines dropped"}
                    record = logging.makeLogRecord(note | {"lines": self._dropped})
                    self._lines.append(self.format(record))
                    self._dropped = 0
                self._changed.notify_all()


def log_to_stderr(level: str) -> None:
    logging.basicConfig(level=logging.WARNING, handlers=[BackgroundLog(STDERR)])
    logging.getLogger("spellstack").setLevel(level.upper())
    logging.raiseExceptions = False  # A log on a full disk must not make more noise.
