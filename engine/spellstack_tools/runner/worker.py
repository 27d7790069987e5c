"""A Python bot's own process, which plays game after game.

It is either handed a seat's token and plays over gRPC, or handed the very notices that gRPC would
have brought. So it holds only its own view, and plays the same both ways.
"""

import faulthandler
import os
import signal
import sys
from bdb import BdbQuit
from multiprocessing.connection import Connection

from spellstack_clients.sdk import Choose, Client, Question, decode
from spellstack_clients.sdk.answers import command_for
from spellstack_clients.sdk.game_tracker import Follower
from spellstack_clients.sdk.runner import results
from spellstack_tools.runner.bot_loader import deed_of, explain, load, repeatable
from spellstack_wire.v1.play_pb2 import Join

# A message is one of these bytes, and then its body. To the bot:
SEAT = b"T"  # A token. The reply is READY, once that game is over.
NOTICES = b"N"  # A PlayResponse that ends in a question. The reply is a COMMAND.
# From the bot:
READY = b"R"
COMMAND = b"C"
SAMPLE = b"S"  # The reply is a saved state, with no byte before it.
FAILED = b"F"  # What it did, as in "raised KeyError". Its process then ends.

SHOW_STACK = signal.SIGUSR1
NO_TERMINAL = "A bot has no terminal here. For a debugger, run it with 'spellstack bot'."


def reside(bot: str, line_descriptor: int, stacks_descriptor: int) -> None:
    """Returns when the line is closed between games."""
    for descriptor in (line_descriptor, stacks_descriptor):
        os.set_inheritable(descriptor, False)
    line = Connection(line_descriptor)
    faulthandler.enable(stacks_descriptor, all_threads=False)
    # Every thread's stack, as any may get the signal.
    faulthandler.register(SHOW_STACK, stacks_descriptor, chain=True)
    try:
        _Resident(repeatable(load(bot)), line).run()
        return
    except SystemExit as leaving:
        if not isinstance(leaving.code, int | None):
            print(leaving.code, file=sys.stderr)
        os._exit(leaving.code or 0 if isinstance(leaving.code, int | None) else 1)
    except Exception as error:
        explain(bot, error)
        if isinstance(error, BdbQuit):
            print(NO_TERMINAL, file=sys.stderr)
        sys.stderr.flush()
        line.send_bytes(FAILED + deed_of(error).encode())
    os._exit(1)  # Or a thread of the bot's could keep the process alive.


class _Resident:
    def __init__(self, choose: Choose, line: Connection) -> None:
        self._choose = choose
        self._line = line
        self._client: Client | None = None

    def run(self) -> None:
        self._line.send_bytes(READY)
        while message := self._next_message():
            self._line.send_bytes((self._sit if message[:1] == SEAT else self._answer)(message[1:]))
        if self._client:
            self._client.close()

    def _next_message(self) -> bytes:
        try:
            return self._line.recv_bytes()
        except (EOFError, ConnectionError):
            return b""

    def _sit(self, token: bytes) -> bytes:
        self._client = self._client or Client()
        self._client.join(token.decode())
        list(results(self._choose, self._client))
        return READY

    def _answer(self, notices: bytes) -> bytes:
        for notice in decode.notices(notices):
            if notice.joined:
                self._follower = Follower(0, Join(), self._fetch_sample)
                self._follower.arrive(notice.joined)
            elif notice.update:
                question = self._follower.read(notice.update)
        assert isinstance(question, Question)
        self._follower.reply = command_for(question, self._choose(question))
        return COMMAND + self._follower.reply.SerializeToString()

    def _fetch_sample(self, _token: str, _question: int) -> bytes:
        self._line.send_bytes(SAMPLE)
        return self._line.recv_bytes()
