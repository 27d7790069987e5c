"""Keeps Python bots' processes from game to game, and never shows one the same deal twice."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from spellstack_clients.sdk import Server
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.supervisor import BotSupervisor, CommandSupervisor, PythonSupervisor

MOST_IDLE = 32  # More are stopped, or a large field would fill the memory.


class _Entry(NamedTuple):
    key: Hashable
    supervisor: BotSupervisor
    deals: int  # A bit for each that its process has seen.


class BotPool:
    """Any thread may use it. Its bots reach `server`, and print to the descriptor `output`."""

    def __init__(self, server: Server | None, output: int | None) -> None:
        self._server = server
        self._output = output
        self._lock = threading.Lock()
        self._idle: list[_Entry] = []

    @contextmanager
    def lease(
        self, bot: Bot | Callable[[], Bot], key: Hashable = None, deal: int = 0
    ) -> Iterator[BotSupervisor]:
        """A supervisor for one game, whose seed `deal` numbers. It is an idle one with that `key`
        if possible. `bot` may be a function, which is called only if a new one is needed."""
        _, supervisor, deals = self._take(key, deal) or self._start(key, bot)
        is_kept = False
        try:
            yield supervisor
            with self._lock:
                # The keys come round in turn, so stopping the longest idle would stop them all.
                if is_kept := bool(supervisor.process) and len(self._idle) < MOST_IDLE:
                    self._idle.append(_Entry(key, supervisor, deals | 1 << deal))
        finally:
            if not is_kept:
                supervisor.stop()

    def stop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for entry in idle:
            entry.supervisor.stop()

    def _start(self, key: Hashable, bot: Bot | Callable[[], Bot]) -> _Entry:
        bot = bot() if callable(bot) else bot
        kind = PythonSupervisor if bot.is_python else CommandSupervisor
        return _Entry(key, kind(bot, self._server, self._output), 0)

    def _take(self, key: Hashable, deal: int) -> _Entry | None:
        with self._lock:
            if not (entry := next((each for each in self._idle if each.key == key), None)):
                return None
            self._idle.remove(entry)
        # A user's bot could remember the cards. A built-in one keeps nothing between games.
        if entry.deals >> deal & 1 and entry.supervisor.bot.name.endswith(".py"):
            entry.supervisor.stop()
            return None
        return entry
