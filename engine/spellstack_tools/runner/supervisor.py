"""Looks after one process of one bot: starts it, seats it, notices its failure and stops it.

`join` and a seat's `thinking` and `printed` run on the server's event loop. All else runs on the
thread that has leased the supervisor, and that thread waits while `join` runs.
"""

import threading
import time
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import partial

from spellstack import SetupError
from spellstack.server.accounts import Account
from spellstack.server.table import Table
from spellstack_clients.sdk.connection import LASTING_TOKEN_VARIABLE, variables_for
from spellstack_tools.runner import timeouts
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.host import Host
from spellstack_tools.runner.output import Destination, OutputBuffer
from spellstack_tools.runner.player import Player
from spellstack_tools.runner.process import BotProcess

USUAL_AT_ONCE = 64
GROWTH = 3  # More games at once, for each that a process has finished.
SECONDS_AT_ONCE = 4.0  # Of thinking, for all the games that a process has at once.


class BotSupervisor(Player):
    """What the bot prints goes to `output`, or else is kept for `leave`. Unless that is a
    descriptor, it is also kept with each choice, in the replay.

    `at_once` is the most games that it may have at a time. With None, we decide.
    """

    stateful_global = ""  # The name of a global variable that keeps it to one game at a time.
    _buffer: OutputBuffer

    def __init__(self, bot: Bot, host: Host, output: Destination, at_once: int | None) -> None:
        self.bot = bot
        self.process: BotProcess | None = None
        self._host = host
        self._output = output
        self.most_at_once = at_once or USUAL_AT_ONCE
        self._deals = 0  # A bit for each that its process has seen.
        self._seats: dict[Table, int] = {}
        self._games = 0  # That its process has finished.
        self._seconds = 0.0  # That it thought in them.
        self._has_had_several = False  # At once.
        self._breaking = threading.Lock()

    def room(self) -> int:
        """It grows with the games that the process has survived, so that a failure wastes little.
        A slow bot gets few, since they would all end late, and it has little to gain."""
        fitting = (
            SECONDS_AT_ONCE * self._games / self._seconds if self._seconds else self.most_at_once
        )
        return max(min(GROWTH * self._games + 1, int(fitting), self.most_at_once), 1)

    def show(self, deal: int) -> None:
        self._deals |= 1 << deal

    def has_seen(self, deals: Iterable[int]) -> bool:
        """A user's bot could remember the cards. A built-in one keeps nothing between games."""
        return not self.bot.is_built_in and any(self._deals >> deal & 1 for deal in deals)

    def load(self) -> bool:
        """Waits until the bot can play, so that loading is on no clock. False if it has failed."""
        return not self.is_broken

    def join(self, table: Table, seat: int, token: str) -> None:
        self._seats[table] = seat
        self._has_had_several |= len(self._seats) > 1
        table.seats[seat].is_trusted = True
        table.seats[seat].thinking = partial(self._thinking, table)
        if not isinstance(self._output, int):
            table.seats[seat].printed = partial(self._printed, table)
        if self.is_broken and not self._games:  # As it loaded.
            self.culprit = table

    def dismiss(self) -> bool:
        """Tells a process that waits for games that there are no more. False if it does not."""
        if not (self.process and self._account.has_connected) or self.is_broken or self._seats:
            return False
        self._host.call(self._account.close)
        return True

    def stop(self) -> str:
        """Ends the process, if it has one, and returns its last output. One that waits for games
        gets time to exit by itself, and so to write out its files."""
        if self.process and self.dismiss():
            self.process.wait(timeouts.EXIT_SECONDS)
        return self._kill()

    @abstractmethod
    def _thinking(self, table: Table) -> float:
        """The seconds that count against a question that has been open for all its time."""

    @abstractmethod
    def _printed(self, table: Table) -> str:
        """What it printed over the question that it has just answered, as far as we can tell."""

    def _start(
        self, variables: dict[str, str], arguments: Sequence[str] = (), fds: Sequence[int] = ()
    ) -> None:
        self._games, self._seconds = 0, 0.0
        echo = None if isinstance(self._output, int) else self._output
        self._buffer = OutputBuffer(echo, has_labels=self.bot.is_python)
        self._has_connected = threading.Event()
        self._account = Account(single=False)
        self._account.on_first_connect = self._has_connected.set
        self._token = self._host.open_account(self._account)
        variables |= variables_for(self._host.connection) | {LASTING_TOKEN_VARIABLE: self._token}
        output = self._output if isinstance(self._output, int) else self._buffer.write_fd
        try:
            self.process = BotProcess(self.bot, variables, output, arguments, fds)
        except SetupError:
            self._release()
            raise

    def _wait_for_connection(self, seconds: float) -> bool:
        """Until it joins with its lasting token, or exits."""
        deadline = time.monotonic() + seconds
        while self.process and self.process.wait(0) is None and time.monotonic() < deadline:
            if self._has_connected.wait(timeouts.POLL_SECONDS / 4):
                return True
        return False

    def _unseat(self, table: Table) -> None:
        self._games += 1
        self._seconds += table.seats[self._seats.pop(table)].seconds_spent

    def _only_game(self) -> Table | None:
        """The game that a failure must be in, if there is no doubt. A process that fails before
        it takes its next seat has failed in none."""
        for table, seat in () if self._has_had_several else self._seats.copy().items():
            if table.seats[seat].name or not self._games:
                return table
        return None

    def _break(self, failure: str, culprit: Table | None) -> None:
        """Only its first failure counts."""
        with self._breaking:
            if not self.is_broken:
                self.failure, self.culprit = failure, culprit
                self.is_broken = True

    def _kill(self) -> str:
        process, self.process = self.process, None
        if not process:
            return ""
        process.kill()
        output = self._buffer.take()
        self._release()
        return output

    def _release(self) -> None:
        self._host.forget_account(self._token)
        self._buffer.close()
