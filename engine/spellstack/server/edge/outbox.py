"""The notices that wait for one client, and their sending in batches."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sized

from spellstack.server.edge import encode
from spellstack.server.journal import Journal
from spellstack_wire.v1 import play_pb2 as wire

BATCH_BYTES = 64 * 1024
LINGER_SECONDS = 0.001
LINGER_NOTICES = 64
BACKLOG = 4_096  # With this many notices unsent, we stop reading the client's commands.
BACKLOG_EVENTS = 50_000  # Likewise.

Write = Callable[[bytes], Awaitable[None]]


class Outbox:
    def __init__(self, journal: Journal, handles: Sized) -> None:
        self._handles = handles
        self.watched_bytes = 0  # Unsent, of the games that the client only watches.
        self._journal = journal
        # Lazy, so that a long run of events is encoded a batch at a time.
        self._waiting: deque[tuple[Iterator[bytes], int]] = deque()
        self._events = 0
        self._has_news = asyncio.Event()
        self._has_room = asyncio.Event()
        self._closed = False

    @property
    def full(self) -> bool:
        return len(self._waiting) >= BACKLOG or self._events >= BACKLOG_EVENTS

    def put(self, notice: wire.Notice) -> None:
        self.put_all(iter((encode.alone(notice),)))

    def put_all(self, notices: Iterator[bytes], events: int = 0) -> None:
        self._waiting.append((notices, events))
        self._events += events
        self._has_news.set()

    def put_watched(self, notices: Iterator[bytes]) -> None:
        """No game waits for a spectator, so these can pile up: they are counted."""
        for notice in notices:
            self.watched_bytes += len(notice)
            self.put_all(self._uncount(notice))

    def _uncount(self, notice: bytes) -> Iterator[bytes]:
        self.watched_bytes -= len(notice)
        yield notice

    async def wait_for_room(self) -> None:
        while self.full:
            self._has_room.clear()
            await self._has_room.wait()

    def close(self) -> None:
        self._closed = True
        self._has_news.set()

    async def send(self, write: Write) -> None:
        """Runs until the outbox is closed and empty."""
        while self._waiting or not self._closed:
            if not self._waiting:
                self._has_news.clear()
                await self._has_news.wait()
                continue
            await self._linger()
            if notices := self._next_batch():
                await self._journal.commit_patiently()  # Nobody hears of what could be undone.
                await write(b"".join(notices))

    async def _linger(self) -> None:
        """A client with many games waits a moment for more news, as long as more keeps coming.

        A message costs as much as several answers, and small batches never merge by themselves.
        """
        gathered, wanted = 0, min(len(self._handles) // 4, LINGER_NOTICES)
        while gathered < len(self._waiting) < wanted:
            gathered = len(self._waiting)
            await asyncio.sleep(LINGER_SECONDS)

    def _next_batch(self) -> list[bytes]:
        notices: list[bytes] = []
        size = 0
        while self._waiting and size < BATCH_BYTES:
            notice = next(self._waiting[0][0], None)
            if notice is None:
                self._events -= self._waiting.popleft()[1]
            else:
                notices.append(notice)
                size += len(notice)
        self._has_room.set()
        return notices
