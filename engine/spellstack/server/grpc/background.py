"""A server in a thread of its own, for a program that has other things to do."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Self, TypeVar

from spellstack.server.card_registry import CardRegistry
from spellstack.server.grpc.access_control import Access
from spellstack.server.grpc.service import Service, serving
from spellstack.server.table_manager import TableManager

T = TypeVar("T")


class BackgroundServer:
    """While it runs, touch the manager and its tables only through `call`."""

    def __init__(
        self,
        manager: TableManager,
        access: Access | None = None,
        registry: CardRegistry | None = None,
    ) -> None:
        self.manager = manager
        self._serving = serving(manager, access, registry)
        self._started: Future[Service] = Future()
        self._stop = asyncio.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        self.service = self._started.result()
        self.address = self.service.address
        return self

    def __exit__(self, *exception: object) -> None:
        self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()
        self.manager.journal.close()

    def call(self, work: Callable[[], T]) -> T:
        async def on_the_loop() -> T:
            return work()

        return asyncio.run_coroutine_threadsafe(on_the_loop(), self.loop).result()

    async def _serve(self) -> None:
        self.loop = asyncio.get_running_loop()
        try:
            async with self._serving as service:
                self._started.set_result(service)
                await self._stop.wait()
        except Exception as error:
            if self._started.done():
                raise
            self._started.set_exception(error)
