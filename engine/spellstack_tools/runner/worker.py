"""What runs in a Python bot's own process, game after game. `supervisor.py` is the other end.

The worker is either sent a seat's token and plays over gRPC, or sent the very notices that gRPC
would have brought. So it holds only its own view, and plays the same both ways.
"""

import faulthandler
import os
import random
import signal
import sys
from bdb import BdbQuit
from contextlib import suppress
from multiprocessing.connection import Connection

from spellstack_clients.sdk import Choose, Client, Option, Question, decode
from spellstack_clients.sdk.answers import command_for
from spellstack_clients.sdk.game_loop import results
from spellstack_clients.sdk.game_tracker import GameTracker
from spellstack_tools.runner.loader import forfeit_reason, load, print_error
from spellstack_wire.v1.play_pb2 import Join

# A message is one of these bytes, and then its body. To the worker:
JOIN = b"J"  # A token. The reply is READY, once that game is over.
NOTICES = b"N"  # A PlayResponse that ends in a question. The reply is a COMMAND.
# From the worker:
READY = b"R"  # Also its first message, once the bot has loaded.
COMMAND = b"C"
SAMPLE = b"S"  # The reply is a saved state, with no byte before it.
FAILED = b"F"  # Why the bot forfeits, as in "raised KeyError". The process then ends.

PRINT_STACK = signal.SIGUSR1
NO_TERMINAL = "A bot has no terminal here. For a debugger, run it with 'spellstack bot'."


def main(bot: str, channel_fd: int, stacks_fd: int) -> None:
    """Returns when the supervisor closes the channel between games."""
    for fd in (channel_fd, stacks_fd):
        os.set_inheritable(fd, False)
    channel = Connection(channel_fd)
    faulthandler.enable(stacks_fd, all_threads=False)
    # Every thread's stack, as any may get the signal.
    faulthandler.register(PRINT_STACK, stacks_fd, chain=True)
    try:
        BotWorker(load(bot), channel).run()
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
        channel.send_bytes(FAILED + forfeit_reason(error).encode())
    os._exit(1)  # Or a thread of the bot's could keep the process alive.


class BotWorker:
    def __init__(self, choose: Choose, channel: Connection) -> None:
        self._bot = choose
        self._channel = channel
        self._client: Client | None = None
        self._game_random: random.Random | None = None

    def run(self) -> None:
        self._channel.send_bytes(READY)
        while message := self._receive():
            handle = self._play_game if message[:1] == JOIN else self._answer
            self._channel.send_bytes(handle(message[1:]))
        if self._client:
            self._client.close()

    def _receive(self) -> bytes:
        with suppress(EOFError, ConnectionError):
            return self._channel.recv_bytes()
        return b""

    def _choose(self, question: Question) -> Option:
        """Seeds the `random` module anew for each game, so that the game repeats."""
        if question.random is not self._game_random:
            self._game_random = question.random
            random.seed(f"the module {question.view!r}")
        return self._bot(question)

    def _play_game(self, token: bytes) -> bytes:
        self._client = self._client or Client()
        self._client.join(token.decode())
        list(results(self._choose, self._client))
        return READY

    def _answer(self, notices: bytes) -> bytes:
        for notice in decode.notices(notices):
            if notice.joined:
                self._tracker = GameTracker(0, Join(), self._fetch_sample)
                self._tracker.note_joined(notice.joined)
            elif notice.update:
                question = self._tracker.read(notice.update)
        assert isinstance(question, Question)
        self._tracker.reply = command_for(question, self._choose(question))
        return COMMAND + self._tracker.reply.SerializeToString()

    def _fetch_sample(self, _token: str, _question: int) -> bytes:
        self._channel.send_bytes(SAMPLE)
        return self._channel.recv_bytes()
