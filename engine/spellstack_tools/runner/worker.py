"""What runs in a Python bot's own process. A `PythonSupervisor` is the other end.

The worker is a client that joins with a lasting token, on as many handles as it may have games at
once, until it is told that there are no more. So it holds only its own views.
"""

import faulthandler
import gc
import os
import random
import signal
import sys
from bdb import BdbQuit
from collections.abc import Callable
from functools import cache, partial
from time import monotonic

from msgspec import Struct

from spellstack_clients.bots import READS_SCORES
from spellstack_clients.sdk import Choose, Client, ClientError, Question, Result, Server, View
from spellstack_clients.sdk.answers import BadAnswer
from spellstack_clients.sdk.connection import LASTING_TOKEN_VARIABLE
from spellstack_clients.sdk.game_loop import MOVED_ON
from spellstack_clients.sdk.stream import Stream
from spellstack_tools.runner.bot_globals import GlobalsWatcher
from spellstack_tools.runner.loader import forfeit_reason, load, print_error
from spellstack_tools.runner.local_stream import LocalStream
from spellstack_tools.runner.module_random import ModuleRandom
from spellstack_tools.runner.output import label_output
from spellstack_tools.runner.status import IDLE, Status, status_in
from spellstack_wire.v1.play_pb2 import Refusal

PRINT_STACK = signal.SIGUSR1
NO_TERMINAL = "A bot has no terminal here. For a debugger, run it with 'spellstack bot'."
MOST_MICROSECONDS = 2**32 - 1


class Orders(Struct, frozen=True):
    """From the supervisor."""

    at_once: int
    watches_globals: bool
    labels_output: bool
    # The descriptors that it inherits:
    status: int
    sockets: tuple[int, ...]  # With `--local`, in place of gRPC.


def main(bot: str, orders: Orders) -> None:
    """Returns when there are no more games."""
    for fd in (orders.status, *orders.sockets):
        os.set_inheritable(fd, False)
    gc.freeze()  # Exiting is then quicker. Any later, and the bot's files would not be flushed.
    status = status_in(orders.status)
    faulthandler.enable(orders.status, all_threads=False)
    # Every thread's stack, as any may get the signal.
    faulthandler.register(PRINT_STACK, orders.status, chain=True)
    if orders.labels_output:
        label_output(status)
    try:
        module_random = ModuleRandom()
        choose = load(bot)
        watcher = GlobalsWatcher() if orders.watches_globals else None
        with BotWorker(orders, status, module_random, watcher, bot == READS_SCORES) as worker:
            worker.run(choose)
        return
    except SystemExit as leaving:
        if isinstance(leaving.code, int | None):
            os._exit(leaving.code or 0)
        print(leaving.code, file=sys.stderr)
    except Exception as error:
        print_error(bot, error)
        if isinstance(error, BdbQuit):
            print(NO_TERMINAL, file=sys.stderr)
        sys.stderr.flush()
        status.failure = forfeit_reason(error).encode()[: Status.failure.size]
    os._exit(1)  # Or a thread of the bot's could keep the process alive.


class BotWorker(Client):
    def __init__(
        self,
        orders: Orders,
        status: Status,
        module_random: ModuleRandom,
        watcher: GlobalsWatcher | None,
        scores: bool,
    ) -> None:
        self._orders = orders
        self._status = status
        self._module_random = module_random
        self._generators: dict[int, Callable[[], random.Random]] = {}  # By handle.
        self._watcher = watcher
        self._is_first_game = True
        super().__init__(Server("this machine") if orders.sockets else None, scores=scores)

    def _connect(self) -> Stream:
        sockets = self._orders.sockets
        return LocalStream(self._server, *sockets) if sockets else super()._connect()

    def run(self, choose: Choose) -> None:
        token = os.environ[LASTING_TOKEN_VARIABLE]
        for _ in range(self._orders.at_once):
            self.join(token)
        try:
            for message in self:
                if isinstance(message, Question):
                    self._answer(choose, message)
                elif isinstance(message, Result):
                    self._is_first_game &= not self._generators.pop(message.handle, None)
                    self._watch_globals()
                    self.join(token)
        finally:
            self._watch_globals()  # If it has failed, that may be why.

    def _refused(self, handle: int, refusal: Refusal) -> Result | None:
        try:
            return super()._refused(handle, refusal)
        except BadAnswer:  # Such as a CANCEL with nothing to take back.
            self._status.since, self._status.handle = monotonic(), handle
            raise

    def _answer(self, choose: Choose, question: Question) -> None:
        handle, status = question.handle, self._status
        if handle not in self._generators:  # Seeded anew, so that the game repeats.
            self._generators[handle] = cache(partial(_generator, question.view))
        self._module_random.generator = self._generators[handle]
        status.since = start = monotonic()
        status.handle = handle
        try:
            choice = choose(question)
        except ClientError as error:
            if error.status != MOVED_ON:  # A sample was refused, as the game has moved on.
                raise
            status.handle = IDLE
            return
        microseconds = min(int((monotonic() - start) * 1e6) + 1, MOST_MICROSECONDS)
        reply = self._reply(question, choice, microseconds)
        status.handle = IDLE
        if self._is_first_game:
            self._watch_globals()
        self._stream.send(reply)

    def _watch_globals(self) -> None:
        """After each answer would cost too much, except in the first game, which it plays alone."""
        if self._watcher and (name := self._watcher.stateful_global()):
            self._status.stateful_global = name.encode()[: Status.stateful_global.size]
            self._watcher = None


def _generator(first_view: View) -> random.Random:
    return random.Random(f"the module {first_view!r}")
