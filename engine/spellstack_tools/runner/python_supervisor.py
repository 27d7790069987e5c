"""Looks after the process of a Python bot, which runs a `BotWorker`."""

import re
import time
from contextlib import ExitStack
from functools import partial

import msgspec

from spellstack.server.table import Table
from spellstack_tools.runner import timeouts, worker
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.output import TAIL_BYTES, Destination
from spellstack_tools.runner.process import describe_exit
from spellstack_tools.runner.status import IDLE, StatusFile
from spellstack_tools.runner.supervisor import BotSupervisor

# In the stack that a crash or a hang prints, what is of no use to the bot's author.
OUR_FILES = r".*/(spellstack_(clients|tools)/.*|grpc/.*|threading\.py)|<frozen runpy>"
OUR_FRAMES = re.compile(
    rf'^(  File "({OUR_FILES})", line \d+ in |Extension modules: |\n?(Current t|T)hread 0x).*\n?',
    re.MULTILINE,
)


class PythonSupervisor(BotSupervisor):
    """Starts its process at once. That stays for more games, unless it forfeits."""

    def __init__(self, bot: Bot, host: Host, output: Destination, at_once: int | None) -> None:
        super().__init__(bot, host, output, at_once)
        self._handles: dict[Table, int] = {}  # The worker's, for each of its games.
        self._progress: tuple[float, float] | None = None  # Its `since`, and when we saw that.
        self._file = StatusFile()
        self._status = self._file.status
        with ExitStack() as held:
            ends = host.open_sockets() if host.is_local else []
            sockets = tuple(held.enter_context(end).fileno() for end in ends)
            orders = worker.Orders(
                at_once=self.most_at_once,
                watches_globals=not (at_once or bot.is_built_in),
                labels_output=not isinstance(output, int),
                status=self._file.fd,
                sockets=sockets,
            )
            self._start({}, [msgspec.json.encode(orders).decode()], [self._file.fd, *sockets])

    def room(self) -> int:
        return 1 if self._status.stateful_global else super().room()

    def load(self) -> bool:
        if not (self._has_connected.is_set() or self._wait_for_connection(timeouts.LOAD_SECONDS)):
            self.poll()
            too_slow = f"had not loaded after {timeouts.LOAD_SECONDS:g} s"
            self.failure = f"{self.failure} as it loaded" if self.failure else too_slow
            self.is_broken = True
        return not self.is_broken

    def join(self, table: Table, seat: int, token: str) -> None:
        if not self._seats:
            self._progress = None
        super().join(table, seat, token)
        self._account.assign_seat(table, seat, token, partial(self._handles.__setitem__, table))

    def poll(self) -> None:
        if self.is_broken or not self.process:
            return
        exit_status = self.process.wait(0)
        self._check_globals()  # First, as it may have failed by mixing up its games.
        if exit_status is not None:
            failure = self._status.failure.decode(errors="replace") or describe_exit(exit_status)
            self._break(failure, self._current_table() or self._only_game())
        elif seconds := self._seconds_stuck():
            self._break(f"gave no answer in {seconds:g} s", self._only_game())

    def leave(self, table: Table, forfeited: bool) -> str:
        if forfeited:
            self._break("", table)
        self._wait_for_answer(table)
        self._check_globals()
        self._unseat(table)
        handle, is_culprit = self._handles.pop(table, IDLE), self.culprit is table
        # What has no label may be the last words of a process that has failed in another game.
        output = self._buffer.take(handle, with_unlabelled=is_culprit or not self.is_broken)
        return f"{output}\n{self._kill()}".strip("\n") if is_culprit else output

    def _check_globals(self) -> None:
        """If it shows only now that the bot keeps notes there, its games may have shared them."""
        if name := self._status.stateful_global:
            self.stateful_global = name.decode(errors="replace")
            if self._has_had_several:
                self.has_mixed_games = True
                self._break("", None)

    def _wait_for_answer(self, table: Table) -> None:
        """It may still be thinking about a game that another seat has ended."""
        deadline = time.monotonic() + timeouts.EXIT_SECONDS
        while not self.is_broken and self._status.handle == self._handles.get(table):
            time.sleep(timeouts.POLL_SECONDS)
            self.poll()
            if time.monotonic() > deadline:
                self._break("", table)

    def _current_table(self) -> Table | None:
        handle = self._status.handle
        return next((table for table, its in self._handles.copy().items() if its == handle), None)

    def _thinking(self, table: Table) -> float:
        if self.is_broken or self._status.handle != self._handles.get(table):
            return 0.0
        seconds: float = time.monotonic() - self._status.since
        if seconds >= timeouts.answer_seconds(table):
            self._break("", table)
        return seconds

    def _printed(self, table: Table) -> str:
        if not self._status.has_printed:  # Reading the pipe would slow every answer.
            return ""
        return self._buffer.take_question(self._handles.get(table, IDLE))

    def _seconds_stuck(self) -> float:
        """The limit that it has passed, if it has begun no answer although it has work to do."""
        now, since = self._host.manager.scheduler.now(), self._status.since
        seats = self._seats.copy().items()
        work = next((t for t, n in seats if t.asked == n or not t.seats[n].listener), None)
        if not (work and self._progress and self._progress[0] == since):
            self._progress = (since, now)
            return 0.0
        limit = timeouts.answer_seconds(work)
        return limit if now - self._progress[1] > limit + timeouts.JOIN_SECONDS else 0.0

    def _kill(self) -> str:
        """What it returns ends with the stack of a process that has crashed or is stuck."""
        if not self.process:
            return ""
        heading = ""
        if self.is_broken and self.process.wait(0) is None:
            heading = "Where it was, most recent call first:\n"
            self.process.signal(worker.PRINT_STACK)
            self.process.wait(timeouts.EXIT_SECONDS)
        output, stack = super()._kill(), OUR_FRAMES.sub("", self._file.read_and_close())
        return f"{output}\n{heading}{stack[:TAIL_BYTES]}".strip("\n")
