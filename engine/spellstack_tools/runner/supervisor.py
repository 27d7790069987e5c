"""Looks after one process of one bot: starts it, seats it, notices its failure and stops it."""

import math
import re
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import Any

import msgspec

from spellstack import SetupError
from spellstack.server.accounts import Account
from spellstack.server.table import Table
from spellstack_clients.sdk.connection import LASTING_TOKEN_VARIABLE, TOKEN_VARIABLE, variables_for
from spellstack_tools.runner import status, timeouts, worker
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.output import OutputBuffer
from spellstack_tools.runner.player import Player
from spellstack_tools.runner.process import BotProcess, describe_exit
from spellstack_tools.runner.status import IDLE

USUAL_AT_ONCE = 64
GROWTH = 3
NOT_JOINED = "before it joined"
# In the stack that a crash or a hang prints, what is of no use to the bot's author.
OUR_FILES = r".*/(spellstack_(clients|tools)/.*|grpc/.*|threading\.py)|<frozen runpy>"
OUR_FRAMES = re.compile(
    rf'^(  File "({OUR_FILES})", line \d+ in |Extension modules: |\n?(Current t|T)hread 0x).*\n?',
    re.MULTILINE,
)


class BotSupervisor(Player):
    """What the bot prints goes to the descriptor `output`, or else is kept for `leave`.

    `at_once` is the most games that it may have at a time. With None, we decide.
    """

    _buffer: OutputBuffer

    def __init__(self, bot: Bot, host: Host, output: int | None, at_once: int | None) -> None:
        self.bot = bot
        self.process: BotProcess | None = None
        self._deals = 0  # A bit for each that its process has seen.
        self._host = host
        self._output = output
        self._at_once = at_once
        self._seats: dict[Table, int] = {}
        self._games = 0  # That its process has finished.
        self._has_had_several = False  # At once.

    def room(self) -> int:
        """It grows with the games that it has survived, so that a failure wastes little."""
        return min(GROWTH * self._games + 1, self._at_once or USUAL_AT_ONCE)

    def show(self, deal: int) -> None:
        self._deals |= 1 << deal

    def has_seen(self, deals: Iterable[int]) -> bool:
        """A user's bot could remember the cards. A built-in one keeps nothing between games."""
        is_built_in = self.bot.is_python and not self.bot.name.endswith(".py")
        return not is_built_in and any(self._deals >> deal & 1 for deal in deals)

    def load(self) -> bool:
        """Waits until the bot can play, so that loading is on no clock. False if it has failed."""
        return not self.is_broken

    def join(self, table: Table, seat: int, token: str) -> None:
        self._seats[table] = seat
        self._has_had_several |= len(self._seats) > 1
        table.seats[seat].is_trusted = True
        if self.is_broken and not self._games:  # As it loaded.
            self.culprit = table

    def stop(self) -> str:
        """Ends the process, if it has one, and returns its last output. One that waits for games
        is told that there are no more, and gets time to exit and so to write out its files."""
        if self.process and self._account.has_connected and not (self.is_broken or self._seats):
            self._host.call(self._account.close)
            self.process.wait(timeouts.EXIT_SECONDS)
        return self._kill(IDLE)

    def _start(self, variables: dict[str, str], *extras: Any) -> None:
        """`_buffer` must be open. `extras` are for the `BotProcess`."""
        self._has_connected = threading.Event()
        self._account = Account(single=False)
        self._account.on_first_connect = self._has_connected.set
        self._token = self._host.open_account(self._account)
        variables |= variables_for(self._host.connection) | {LASTING_TOKEN_VARIABLE: self._token}
        output = self._buffer.write_fd if self._output is None else self._output
        try:
            self.process = BotProcess(self.bot, variables, output, *extras)
        except SetupError:
            self._host.forget_account(self._token)
            self._buffer.close()
            raise

    def _wait_for_connection(self, seconds: float) -> bool:
        """Until it joins with its lasting token, or exits."""
        deadline = time.monotonic() + seconds
        while self.process and self.process.wait(0) is None and time.monotonic() < deadline:
            if self._has_connected.wait(timeouts.POLL_SECONDS / 4):
                return True
        return False

    def _break(self, failure: str, culprit: Table | None = None) -> None:
        if self.is_broken:
            return
        if not (culprit or self._has_had_several):
            culprit = next(iter(self._seats), None)
        self.failure, self.culprit, self.is_broken = failure, culprit, True

    def _kill(self, handle: int) -> str:
        process, self.process = self.process, None
        if not process:
            return ""
        process.kill()
        self._host.forget_account(self._token)
        output = self._buffer.take(handle)
        self._buffer.close()
        return OUR_FRAMES.sub("", output).rstrip()


class PythonSupervisor(BotSupervisor):
    """Starts a `BotWorker` at once. Its process stays for more games, unless it forfeits."""

    def __init__(self, bot: Bot, host: Host, output: int | None, at_once: int | None) -> None:
        super().__init__(bot, host, output, at_once)
        self._handles: dict[Table, int] = {}  # The worker's, for each of its games.
        self._answering = (0.0, 0.0)  # The worker's `since`, and when we last saw it keep up.
        self._buffer = OutputBuffer()
        with TemporaryFile() as shared, ExitStack() as held:
            shared.truncate(status.SIZE)
            self._status = status.status_in(shared.fileno())
            self._status.handle = IDLE
            ends = host.open_sockets() if host.is_local else []
            sockets = tuple(held.enter_context(end).fileno() for end in ends)
            # Its stack goes to the buffer in any case, to be shown with its forfeit.
            fds = (shared.fileno(), self._buffer.write_fd)
            orders = worker.Orders(at_once or USUAL_AT_ONCE, output is None, *fds, sockets)
            self._start({}, [msgspec.json.encode(orders).decode()], [*fds, *sockets])

    def room(self) -> int:
        return 1 if self._status.changes_globals and not self._at_once else super().room()

    def load(self) -> bool:
        if not (self._has_connected.is_set() or self._wait_for_connection(timeouts.LOAD_SECONDS)):
            self.poll()
            too_slow = f"had not loaded after {timeouts.LOAD_SECONDS:g} s"
            self.failure = f"{self.failure} as it loaded" if self.failure else too_slow
            self.is_broken = True
        return not self.is_broken

    def join(self, table: Table, seat: int, token: str) -> None:
        super().join(table, seat, token)
        table.seats[seat].thinking = partial(self._thinking, table)
        self._account.assign_seat(table, seat, token, partial(self._handles.__setitem__, table))

    def poll(self) -> None:
        if self.is_broken or not self.process:
            return
        if (exit_status := self.process.wait(0)) is not None:
            failure = self._status.failure.decode(errors="replace")
            self._break(failure or describe_exit(exit_status), self._current_table())
        elif seconds := self._seconds_stuck():
            self._break(f"gave no answer in {seconds:g} s")

    def leave(self, table: Table, forfeited: bool) -> str:
        deadline = time.monotonic() + timeouts.EXIT_SECONDS
        while self._current_table() is table and not (forfeited or self.is_broken):
            time.sleep(timeouts.POLL_SECONDS)
            self.poll()
            if time.monotonic() > deadline:
                self._break("", table)
        del self._seats[table]
        handle = self._handles.pop(table, IDLE)
        self._games += 1
        if not (self.process and (forfeited or self.culprit is table)):
            return self._buffer.take(handle)
        self._break("", table)
        if self.process.wait(0) is None:
            self._buffer.add("Where it was, most recent call first:\n")
            self.process.signal(worker.PRINT_STACK)
            self.process.wait(timeouts.EXIT_SECONDS)
        return self._kill(handle)

    def _current_table(self) -> Table | None:
        handle = self._status.handle
        return next((table for table, its in self._handles.copy().items() if its == handle), None)

    def _thinking(self, table: Table) -> float:
        """For its table, whose question has been open for longer than an answer may take."""
        if self.is_broken or self._status.handle != self._handles.get(table):
            return 0.0
        seconds: float = time.monotonic() - self._status.since
        if seconds >= timeouts.answer_seconds(table):
            self._break("", table)
        return seconds

    def _seconds_stuck(self) -> float:
        """The limit that it has passed, if it has begun no answer although it has work to do."""
        now, since = self._host.manager.scheduler.now(), self._status.since
        seats = self._seats.copy().items()
        work = next((t for t, n in seats if t.asked == n or not t.seats[n].listener), None)
        if not work or since != self._answering[0]:
            self._answering = (since, now)
            return 0.0
        limit = timeouts.answer_seconds(work)
        return limit if now - self._answering[1] > limit + timeouts.JOIN_SECONDS else 0.0


class CommandSupervisor(BotSupervisor):
    """Starts a command with its first seat's token in the environment. The process is kept for
    more games only if it asks for them, by joining with its lasting token."""

    exit_status: int | None = None  # If it had exited by itself, soon after its game.

    def room(self) -> int:
        if not self.process:
            return 1
        return max(min(super().room(), len(self._seats) + len(self._account.waiting)), 1)

    def join(self, table: Table, seat: int, token: str) -> None:
        super().join(table, seat, token)
        table.seats[seat].thinking = partial(self._thinking, table)
        self._join_seconds = timeouts.answer_seconds(table) + timeouts.JOIN_SECONDS
        self._deadline = time.monotonic() + self._join_seconds
        if self.process:
            self._account.assign_seat(table, seat, token)
            return
        self._buffer, self._games = OutputBuffer(), 0
        try:
            self._start({TOKEN_VARIABLE: token})
        except SetupError as error:
            self._break(f"did not start ({error})")

    def poll(self) -> None:
        seats = [table.seats[seat] for table, seat in self._seats.copy().items() if table.is_open]
        if self.is_broken or not self.process or all(seat.listener for seat in seats):
            return
        has_joined = all(seat.name for seat in seats)
        if (exit_status := self.process.wait(0)) is not None:
            self.never_joined = not (has_joined or self._games)
            self._break(describe_exit(exit_status) + f" {NOT_JOINED}" * self.never_joined)
        elif not has_joined and time.monotonic() > self._deadline:
            self._break(f"had not joined after {self._join_seconds:g} s")

    def leave(self, table: Table, forfeited: bool) -> str:
        del self._seats[table]
        self._games += 1
        if forfeited:
            self._break("", table)
        if not self.process:
            return ""
        if self._seats or (not self.is_broken and self._wait_for_connection(timeouts.EXIT_SECONDS)):
            return self._buffer.take()
        self.exit_status = self.process.wait(0)
        return self._kill(IDLE)

    def _thinking(self, table: Table) -> float:
        """We cannot see which of several games it is slow in, so they are all played again."""
        self._break("")
        return math.inf if self.culprit is table else 0.0
