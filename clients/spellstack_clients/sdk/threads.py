"""Joins the threads that gRPC starts for a streaming call.

They are daemons, so Python's exit stops them wherever they are. If one then holds its call's lock,
the call's finalizer waits for that lock, and the process never ends.
"""

import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

JOIN_SECONDS = 2.0  # Ctrl-C may have left a thread waiting for a lock of ours.


class CallThreads:
    """For the calls on one channel."""

    def __init__(self) -> None:
        self._expected = 0
        self._found: SimpleQueue[threading.Thread] = SimpleQueue()

    def note_sender(self, requests: Iterator[T]) -> Iterator[T]:
        """Gives the requests to make the call with."""

        def noted() -> Iterator[T]:
            self._found.put(threading.current_thread())
            yield from requests

        self._expected += 1
        return noted()

    def note_receiver(self, call: Any) -> None:
        self._expected += 1
        call.add_done_callback(lambda _: self._found.put(threading.current_thread()))

    def join(self) -> None:
        """Call it once the channel is closed."""
        expected, self._expected = self._expected, 0
        with suppress(Empty):
            for _ in range(expected):
                thread = self._found.get(timeout=JOIN_SECONDS)
                if thread is not threading.current_thread():
                    thread.join(JOIN_SECONDS)
