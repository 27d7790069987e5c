"""Keeps bots' processes from game to game, and never shows one the same deal twice."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.command_supervisor import CommandSupervisor
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.output import Destination
from spellstack_tools.runner.python_supervisor import PythonSupervisor
from spellstack_tools.runner.supervisor import BotSupervisor

MOST_IDLE = 32  # More are stopped, or a large field would fill the memory.


class Demotion(NamedTuple):
    """Why a bot gets one game at a time from now on."""

    bot: str
    stateful_global: str  # It keeps notes in that variable. Or else:
    failure: str  # It failed, in we know not which game.
    output: str


class BotPool:
    """Any thread may use it. For `output` and `at_once`, see `BotSupervisor`."""

    def __init__(self, host: Host, output: Destination, at_once: int | None) -> None:
        # When it is full. If all the bots come round in turn, it is best to keep those that it has.
        self.stops_oldest = False
        self._host = host
        self._output = output
        self._at_once = at_once
        self._lock = threading.Lock()
        self._idle: dict[BotSupervisor, Hashable] = {}  # Each with its key, the oldest first.
        self._demoted: set[Bot] = set()
        self._demotions: list[Demotion] = []  # That nobody has been told of.

    @contextmanager
    def lease(
        self, bot: Bot | Callable[[], Bot], key: Hashable = None, deals: Collection[int] = ()
    ) -> Iterator[BotSupervisor]:
        """A supervisor for some games, whose seeds `deals` numbers. It is an idle one with that
        `key` if possible. `bot` may be a function, which is called only if a new one is needed.

        Call `show` for each of those deals as its game begins.
        """
        if not (supervisor := self._take(key, deals)):
            bot = bot() if callable(bot) else bot
            kind = PythonSupervisor if bot.is_python else CommandSupervisor
            at_once = 1 if bot in self._demoted else self._at_once
            supervisor = kind(bot, self._host, self._output, at_once)
        elif supervisor.bot in self._demoted:
            supervisor.most_at_once = 1
        try:
            yield supervisor
        except BaseException:
            supervisor.stop()
            raise
        self._give_back(supervisor, key)

    def take_demotions(self) -> list[Demotion]:
        with self._lock:
            demotions, self._demotions = self._demotions, []
        return demotions

    def stop_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, {}
        for supervisor in idle:
            supervisor.dismiss()  # So that they all exit together.
        for supervisor in idle:
            supervisor.stop()

    def _take(self, key: Hashable, deals: Collection[int]) -> BotSupervisor | None:
        with self._lock:
            if not (found := next((each for each, its in self._idle.items() if its == key), None)):
                return None
            del self._idle[found]
        if found.has_seen(deals) or not (found.process and found.process.wait(0) is None):
            found.stop()
            return None
        return found

    def _give_back(self, supervisor: BotSupervisor, key: Hashable) -> None:
        bot, variable = supervisor.bot, supervisor.stateful_global
        output, spare = supervisor.stop() if supervisor.is_broken else "", None
        is_unexplained = supervisor.is_broken and not supervisor.culprit
        with self._lock:
            if is_unexplained or (variable and bot not in self._demoted):
                self._demoted.add(bot)
                failure = supervisor.failure or "took too long"
                self._demotions.append(Demotion(bot.name, variable, failure, output))
            if supervisor.process:
                self._idle[supervisor] = key
            if len(self._idle) > MOST_IDLE:
                del self._idle[spare := next(iter(self._idle)) if self.stops_oldest else supervisor]
        if spare:
            spare.stop()
