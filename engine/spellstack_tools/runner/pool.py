"""Keeps Python bots' processes from game to game, and never shows one the same deal twice."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager

from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.supervisor import BotSupervisor, CommandSupervisor, PythonSupervisor

MOST_IDLE = 32  # More are stopped, or a large field would fill the memory.


class BotPool:
    """Any thread may use it. For `output` and `at_once`, see `BotSupervisor`."""

    def __init__(self, host: Host, output: int | None, at_once: int | None) -> None:
        self._host = host
        self._output = output
        self._at_once = at_once
        self._lock = threading.Lock()
        self._idle: dict[BotSupervisor, Hashable] = {}  # Each with its key, the oldest first.
        # The bots that failed with several games at once, in we know not which. They get one at
        # a time from then on.
        self._unexplained: set[Bot] = set()

    @contextmanager
    def lease(
        self, bot: Bot | Callable[[], Bot], key: Hashable = None, deals: Iterable[int] = ()
    ) -> Iterator[BotSupervisor]:
        """A supervisor for some games, whose seeds `deals` numbers. It is an idle one with that
        `key` if possible. `bot` may be a function, which is called only if a new one is needed.

        Call `show` for each of those deals as its game begins.
        """
        if not (supervisor := self._take(key, deals)):
            bot = bot() if callable(bot) else bot
            kind = PythonSupervisor if bot.is_python else CommandSupervisor
            at_once = 1 if bot in self._unexplained else self._at_once
            supervisor = kind(bot, self._host, self._output, at_once)
        unwanted: BotSupervisor | None = supervisor
        try:
            yield supervisor
            with self._lock:
                if supervisor.is_broken and not supervisor.culprit:
                    self._unexplained.add(supervisor.bot)
                if supervisor.process and not supervisor.is_broken:
                    self._idle[supervisor], unwanted = key, None
                if len(self._idle) > MOST_IDLE:
                    del self._idle[unwanted := next(iter(self._idle))]
        finally:
            if unwanted:
                unwanted.stop()

    def stop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, {}
        for supervisor in idle:
            supervisor.stop()

    def _take(self, key: Hashable, deals: Iterable[int]) -> BotSupervisor | None:
        with self._lock:
            if not (found := next((each for each, its in self._idle.items() if its == key), None)):
                return None
            del self._idle[found]
        if found.has_seen(deals) or not (found.process and found.process.wait(0) is None):
            found.stop()
            return None
        return found
