"""Collects what a bot prints, in bounded memory however much that is."""

import os
import threading
from contextlib import suppress
from multiprocessing.connection import wait

HEAD_BYTES = 2_000
TAIL_BYTES = 6_000  # A traceback comes last.
PIPE_BYTES = 2**20  # No pipe holds more, so one read has all that was written before it.


class Output:
    """Give `inlet` to a process. Closing this ends its thread, once that process has gone too."""

    def __init__(self) -> None:
        self._outlet, self.inlet = os.pipe()
        os.set_blocking(self._outlet, False)
        self._kept = bytearray()
        self._dropped = 0
        self._lock = threading.Lock()
        self._is_open = True
        threading.Thread(target=self._pump, daemon=True).start()

    def take(self) -> str:
        """All since the last call, with the middle left out if it is long."""
        self._drain()
        with self._lock:
            kept, dropped = self._kept, self._dropped
            self._kept, self._dropped = bytearray(), 0
        gap = f"\n[{dropped:,} bytes left out]\n".encode() if dropped else b""
        return (kept[:HEAD_BYTES] + gap + kept[HEAD_BYTES:]).decode(errors="replace").rstrip()

    def add(self, text: str) -> None:
        self._drain()
        with self._lock:
            self._kept += text.encode()

    def close(self) -> None:
        os.close(self.inlet)

    def _pump(self) -> None:
        while self._is_open:
            wait([self._outlet])
            self._drain()
        os.close(self._outlet)

    def _drain(self) -> None:
        with self._lock, suppress(BlockingIOError):
            data = os.read(self._outlet, PIPE_BYTES) if self._is_open else b""
            self._is_open = bool(data)
            self._kept += data
            if (excess := len(self._kept) - HEAD_BYTES - TAIL_BYTES) > 0:
                del self._kept[HEAD_BYTES : HEAD_BYTES + excess]
                self._dropped += excess
