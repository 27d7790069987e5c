"""Keeps Python bots' processes from game to game, and never shows one the same deal twice."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

from spellstack_clients.sdk import Server
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.supervisor import BotSupervisor, CommandSupervisor, PythonSupervisor

MOST_IDLE = 32  # More are stopped, or a large field would fill the memory.


class BotPool:
    """Any thread may use it. Its bots reach `server`, and print to the descriptor `output`."""

    def __init__(self, server: Server | None, output: int | None) -> None:
        self._server = server
        self._output = output
        self._lock = threading.Lock()
        self._idle: dict[BotSupervisor, Hashable] = {}  # Each with its key.

    @contextmanager
    def lease(
        self, bot: Bot | Callable[[], Bot], key: Hashable = None, deal: int = 0
    ) -> Iterator[BotSupervisor]:
        """A supervisor for one game, whose seed `deal` numbers. It is an idle one with that `key`
        if possible. `bot` may be a function, which is called only if a new one is needed."""
        if not (supervisor := self._take(key, deal)):
            bot = bot() if callable(bot) else bot
            kind = PythonSupervisor if bot.is_python else CommandSupervisor
            supervisor = kind(bot, self._server, self._output)
        supervisor.deals |= 1 << deal
        is_kept = False
        try:
            yield supervisor
            with self._lock:
                # The keys come round in turn, so stopping the longest idle would stop them all.
                if is_kept := bool(supervisor.process) and len(self._idle) < MOST_IDLE:
                    self._idle[supervisor] = key
        finally:
            if not is_kept:
                supervisor.stop()

    def stop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, {}
        for supervisor in idle:
            supervisor.stop()

    def _take(self, key: Hashable, deal: int) -> BotSupervisor | None:
        with self._lock:
            if not (found := next((each for each, its in self._idle.items() if its == key), None)):
                return None
            del self._idle[found]
        # A user's bot could remember the cards. A built-in one keeps nothing between games.
        if found.deals >> deal & 1 and found.bot.name.endswith(".py"):
            found.stop()
            return None
        return found
