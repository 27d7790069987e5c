"""Our end of a Python bot's lasting process. `spellstack_tools/runner/worker.py` is the other."""

import math
import re
import select
import socket
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection

from spellstack_tools.runner.output import Output
from spellstack_tools.runner.processes import EXIT_SECONDS, Bot, BotProcess
from spellstack_tools.runner.worker import FAILED, SHOW_STACK

LONGEST_MESSAGE = 2**16
LONGEST_POLL = 1e6  # Seconds: more would overflow.
STACK_SECONDS = 0.5
# In the stack that a crash or a hang prints, what is of no use to the bot's author.
OUR_FILES = r".*/(spellstack_clients/.*|grpc/.*|threading\.py)|<frozen runpy>"
OUR_FRAMES = re.compile(
    rf'^(  File "({OUR_FILES})", line \d+ in |Extension modules: |\n?(Current t|T)hread 0x).*\n?',
    re.MULTILINE,
)


class Failed(Exception):
    """A bot has forfeited. The message says what it did, as in "raised KeyError"."""


class Resident:
    """`output` gets the stack of a crash or a hang, and all that is printed and not `shown`."""

    def __init__(self, bot: Bot, variables: Mapping[str, str], shown: int | None = None) -> None:
        self.output = Output()
        ours, theirs = socket.socketpair()
        self._line = Connection(ours.detach())
        self._poll = select.poll()
        self._poll.register(self._line, select.POLLIN)
        with theirs:
            kept = (theirs.fileno(), self.output.inlet)
            bot = replace(bot, command=(*bot.command, *map(str, kept)))
            inlet = self.output.inlet if shown is None else shown
            self._process = BotProcess(bot, variables, inlet, kept)

    def send(self, message: bytes) -> None:
        with suppress(OSError):  # The next `receive` says what became of it.
            self._line.send_bytes(message)

    def receive(self, seconds: float) -> bytes | None:
        """Its next message, or None if none comes in time. Raises Failed."""
        if not self._poll.poll(math.ceil(min(max(seconds, 0), LONGEST_POLL) * 1000)):
            return None
        try:
            message = self._line.recv_bytes(LONGEST_MESSAGE)
        except (EOFError, OSError):
            raise Failed(self._process.ending(EXIT_SECONDS) or "cut its line") from None
        if message.startswith(FAILED):
            raise Failed(message[1:].decode(errors="replace"))
        return message

    def show_stack(self) -> None:
        """Has it print where it is stuck, and end."""
        self.output.add("Where it was, most recent call first:\n")
        self._process.signal(SHOW_STACK)
        self._process.ending(STACK_SECONDS)

    def stop(self, patience: float) -> str:
        """Gives its last output. It has `patience` seconds to end by itself."""
        if patience:
            self._line.close()
            self._process.ending(patience)
        self._process.stop()
        self._line.close()
        output = OUR_FRAMES.sub("", self.output.take()).rstrip()
        self.output.close()
        return output
