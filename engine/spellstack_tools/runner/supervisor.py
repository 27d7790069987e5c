"""Looks after one process of one bot: starts it, seats it, notices its failure and stops it."""

import math
import re
import select
import socket
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from multiprocessing.connection import Connection

from spellstack import SetupError
from spellstack.server.table import Table
from spellstack_clients.sdk.connection import TOKEN_VARIABLE, Server, variables_for
from spellstack_tools.runner import timeouts, worker
from spellstack_tools.runner.bot import Bot
from spellstack_tools.runner.output import OutputBuffer
from spellstack_tools.runner.process import BotProcess, describe_exit

NOT_JOINED = "before it joined"
LONGEST_MESSAGE = 2**16
LONGEST_POLL = 1e6  # Seconds: more would overflow.
# In the stack that a crash or a hang prints, what is of no use to the bot's author.
OUR_FILES = r".*/(spellstack_(clients|tools)/.*|grpc/.*|threading\.py)|<frozen runpy>"
OUR_FRAMES = re.compile(
    rf'^(  File "({OUR_FILES})", line \d+ in |Extension modules: |\n?(Current t|T)hread 0x).*\n?',
    re.MULTILINE,
)


class Player(ABC):
    """Whoever a `MatchRunner` seats in a game."""

    failure = ""  # Why it forfeits, as in "raised KeyError". Empty while it can play on.
    never_joined = False  # Its command exited without joining.

    @abstractmethod
    def join(self, table: Table, seat: int, token: str) -> None: ...

    def poll(self) -> str:
        """Brings `failure` up to date without waiting, and returns it."""
        return self.failure

    def leave(self, forfeited: bool) -> str:
        """Called when the game is over. Returns what it printed."""
        return ""


class BotSupervisor(Player):
    """What the bot prints goes to the descriptor `output`, or else is kept for `leave`."""

    def __init__(self, bot: Bot, server: Server | None, output: int | None) -> None:
        self.bot = bot
        self.process: BotProcess | None = None
        self.deals = 0  # A bit for each that its process has seen.
        self._variables = variables_for(server) if server else {}
        self._output = output

    def load(self) -> bool:
        """Waits until the bot can play, so that loading is on no clock. False if it has failed."""
        return not self.failure

    def stop(self) -> str:
        """Ends the process, if it has one, and returns its last output."""
        process, self.process = self.process, None
        if not process:
            return ""
        process.kill()
        output = self._buffer.take()
        self._buffer.close()
        return output

    def _start(self, variables: dict[str, str], channel: int | None = None) -> BotProcess:
        self._buffer = OutputBuffer()
        output = self._buffer.write_fd if self._output is None else self._output
        # A worker's stack goes to the buffer in any case, to be shown with its forfeit.
        fds = () if channel is None else (channel, self._buffer.write_fd)
        try:
            self.process = BotProcess(self.bot, self._variables | variables, output, fds)
        except SetupError:
            self._buffer.close()
            raise
        return self.process


class PythonSupervisor(BotSupervisor):
    """Starts a `BotWorker` at once. Its process stays for the next game, unless it forfeits."""

    def __init__(self, bot: Bot, server: Server | None, output: int | None) -> None:
        super().__init__(bot, server, output)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self._start({}, theirs.fileno())
            self._channel = Connection(ours.detach())
        self._poll = select.poll()
        self._poll.register(self._channel, select.POLLIN)
        self._is_busy = True  # It owes us a message.

    def send(self, message: bytes) -> None:
        self._is_busy = True
        with suppress(OSError):  # The next `receive` finds out what became of it.
            self._channel.send_bytes(message)

    def receive(self, seconds: float) -> bytes:
        """The message that it owes us. Empty if it has failed, or if none comes in time."""
        milliseconds = math.ceil(min(max(seconds, 0), LONGEST_POLL) * 1000)
        if self.failure or not (self._is_busy and self.process and self._poll.poll(milliseconds)):
            return b""
        try:
            message = self._channel.recv_bytes(LONGEST_MESSAGE)
        except (EOFError, OSError):
            status = self.process.wait(timeouts.EXIT_SECONDS)
            self.failure = "cut its line" if status is None else describe_exit(status)
            return b""
        if message.startswith(worker.FAILED):
            self.failure = message[1:].decode(errors="replace")
            return b""
        self._is_busy = False
        return message

    def fail(self, reason: str, details: str) -> None:
        self.failure = reason
        self._buffer.add(details)

    def load(self) -> bool:
        if self._is_busy and self.receive(timeouts.LOAD_SECONDS) != worker.READY:
            too_slow = f"had not loaded after {timeouts.LOAD_SECONDS:g} s"
            self.failure = f"{self.failure} as it loaded" if self.failure else too_slow
        return not self.failure

    def join(self, table: Table, seat: int, token: str) -> None:
        self.send(worker.JOIN + token.encode())

    def poll(self) -> str:
        self.receive(0)
        return self.failure

    def leave(self, forfeited: bool) -> str:
        if not forfeited:
            self.receive(timeouts.EXIT_SECONDS)
        if self.process and not self.failure:
            if not (forfeited or self._is_busy):
                return self._buffer.take()
            self._buffer.add("Where it was, most recent call first:\n")
            self.process.signal(worker.PRINT_STACK)
            self.process.wait(timeouts.EXIT_SECONDS)
        return self.stop()

    def stop(self) -> str:
        """An idle worker gets time to exit by itself, and so to write out its files."""
        if self.process and not (self._is_busy or self.failure):
            self._channel.close()
            self.process.wait(timeouts.EXIT_SECONDS)
        output = super().stop()
        self._channel.close()
        return OUR_FRAMES.sub("", output).rstrip()


class CommandSupervisor(BotSupervisor):
    """Starts a command for one game, with its seat's token in the environment."""

    exit_status: int | None = None  # If it had exited by itself, soon after its game.

    def start(self, token: str) -> BotProcess:
        return self._start({TOKEN_VARIABLE: token})

    def join(self, table: Table, seat: int, token: str) -> None:
        self._seat = table.seats[seat]
        self._join_seconds = timeouts.answer_seconds(table) + timeouts.JOIN_SECONDS
        self._deadline = time.monotonic() + self._join_seconds
        try:
            self.start(token)
        except SetupError as error:
            self.failure = f"did not start ({error})"

    def poll(self) -> str:
        if self.process and not self._seat.listener:
            if (status := self.process.wait(0)) is not None:
                self.never_joined = not self._seat.name
                self.failure = describe_exit(status) + f" {NOT_JOINED}" * self.never_joined
            elif not self._seat.name and time.monotonic() > self._deadline:
                self.failure = f"had not joined after {self._join_seconds:g} s"
        return self.failure

    def leave(self, forfeited: bool) -> str:
        if self.process:
            self.exit_status = self.process.wait(0 if forfeited else timeouts.EXIT_SECONDS)
        return self.stop()
