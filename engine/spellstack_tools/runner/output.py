"""Collects what a bot prints, in bounded memory however much that is."""

import os
import threading
from contextlib import suppress
from multiprocessing.connection import wait

HEAD_BYTES = 2_000
TAIL_BYTES = 6_000  # A traceback comes last.
PIPE_BYTES = 2**20  # No pipe holds more, so one read has all that was written before it.


class OutputBuffer:
    """Give `write_fd` to a process. Once this is closed and that has gone, its thread ends."""

    def __init__(self) -> None:
        self._read_fd, self.write_fd = os.pipe()
        os.set_blocking(self._read_fd, False)
        self._buffer = bytearray()
        self._dropped = 0
        self._lock = threading.Lock()
        self._is_open = True
        threading.Thread(target=self._read_until_closed, daemon=True).start()

    def take(self) -> str:
        """All since the last call, with the middle left out if it is long."""
        self._drain()
        with self._lock:
            text, dropped = self._buffer, self._dropped
            self._buffer, self._dropped = bytearray(), 0
        gap = f"\n[{dropped:,} bytes left out]\n".encode() if dropped else b""
        return (text[:HEAD_BYTES] + gap + text[HEAD_BYTES:]).decode(errors="replace").rstrip()

    def add(self, text: str) -> None:
        self._drain()
        with self._lock:
            self._buffer += text.encode()

    def close(self) -> None:
        os.close(self.write_fd)

    def _read_until_closed(self) -> None:
        while self._is_open:
            wait([self._read_fd])
            self._drain()
        os.close(self._read_fd)

    def _drain(self) -> None:
        with self._lock, suppress(BlockingIOError):
            data = os.read(self._read_fd, PIPE_BYTES) if self._is_open else b""
            self._is_open = bool(data)
            self._buffer += data
            if (excess := len(self._buffer) - HEAD_BYTES - TAIL_BYTES) > 0:
                del self._buffer[HEAD_BYTES : HEAD_BYTES + excess]
                self._dropped += excess
