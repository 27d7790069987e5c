"""Queues the notices for one client, and sends them in batches."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from time import perf_counter

from spellstack.server.grpc import chunks, encoder
from spellstack.server.journal import Journal
from spellstack.server.limits import LONG_SECONDS, yield_to_loop
from spellstack_wire.v1 import play_pb2 as wire

BATCH_BYTES = 64 * 1024
LINGER_SECONDS = 0.001
LINGER_NOTICES = 32
BACKLOG = 4_096  # Notices.

Write = Callable[[bytes], Awaitable[None]]


class Outbox:
    """While it is full, we read no commands from its client, and send its seats no updates."""

    def __init__(self, journal: Journal, max_bytes: int) -> None:
        self.games = 0  # That its client plays or watches.
        self.full = False
        self._journal = journal
        self._room = max_bytes
        self._waiting: deque[bytes | tuple[Iterator[bytes], int]] = deque()
        self._deferred: dict[Callable[[], None], None] = {}  # An ordered set.
        self._has_notices = asyncio.Event()
        self._has_room = asyncio.Event()
        self._closed = False

    @property
    def is_overflowing(self) -> bool:
        return self._room <= 0

    def put(self, notice: wire.Notice) -> None:
        self.put_encoded(encoder.encode_notice(notice))

    def put_encoded(self, notice: bytes) -> None:
        self._add(notice, len(notice))

    def put_lazily(self, notices: Iterator[bytes], size: int = 0) -> None:
        """They are made as they are sent. `size` is about the memory that they hold until then."""
        self._add((notices, size), size)

    def _add(self, item: bytes | tuple[Iterator[bytes], int], size: int) -> None:
        if not self._waiting:
            self._has_notices.set()
        self._waiting.append(item)
        self._room -= size
        self.full = self._room <= 0 or len(self._waiting) >= BACKLOG

    def call_when_there_is_room(self, callback: Callable[[], None]) -> None:
        self._deferred[callback] = None

    async def wait_for_room(self) -> None:
        while self.full:
            self._has_room.clear()
            await self._has_room.wait()

    def close(self) -> None:
        self._closed = True
        self._has_notices.set()

    async def send(self, write: Write) -> None:
        """Runs until the outbox is closed and empty."""
        while self._waiting or not self._closed:
            if not self._waiting:
                self._has_notices.clear()
                await self._has_notices.wait()
                continue
            await self._linger()
            start = perf_counter()
            if notices := self._next_batch():
                if perf_counter() - start > LONG_SECONDS:
                    await yield_to_loop(start)
                await self._journal.commit_with_retry()  # No client sees what could be lost.
                await write(b"".join(notices))

    async def _linger(self) -> None:
        """A client with many games waits a moment for more notices, as long as they keep coming.

        A message costs as much as several answers, and small batches never merge by themselves.
        """
        gathered, wanted = 0, min(self.games // 2, LINGER_NOTICES)
        while gathered < len(self._waiting) < wanted:
            gathered = len(self._waiting)
            await asyncio.sleep(LINGER_SECONDS)

    def _next_batch(self) -> list[bytes]:
        notices: list[bytes] = []
        size = 0
        while self._waiting and size < BATCH_BYTES:
            item = self._waiting[0]
            if isinstance(item, bytes):
                notice = item
                self._room += len(self._waiting.popleft())
            elif not (notice := next(item[0], b"")):
                self._room += item[1]
                self._waiting.popleft()
                continue
            if len(notice) > chunks.MAX_BYTES:
                self._waiting.appendleft((chunks.in_pieces(notice), 0))
            else:
                notices.append(notice)
                size += len(notice)
        self.full = self._room <= 0 or len(self._waiting) >= BACKLOG
        while self._deferred and not self.full:
            del self._deferred[callback := next(iter(self._deferred))]
            callback()
        self._has_room.set()
        return notices
