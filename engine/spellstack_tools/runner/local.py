"""`--local`: a Python bot gets the same bytes as over gRPC, through its worker's channel."""

from collections.abc import Iterator
from time import monotonic

from google.protobuf.message import DecodeError

from spellstack.server.errors import ApiError
from spellstack.server.grpc import encoder
from spellstack.server.table import Table
from spellstack.server.updates import Listener, Update
from spellstack_tools.runner.loader import ILLEGAL_ANSWER
from spellstack_tools.runner.supervisor import PythonSupervisor
from spellstack_tools.runner.timeouts import answer_seconds
from spellstack_tools.runner.worker import NOTICES, SAMPLE
from spellstack_wire.v1.play_pb2 import Command


class LocalConnection(Listener):
    """Carries one seat's notices to its worker, and its commands back."""

    def __init__(self, table: Table, seat: int, bot: PythonSupervisor) -> None:
        self.seconds = 0.0  # Spent on its answers.
        self._table = table
        self._seat = seat
        self._bot = bot
        self._timeout = answer_seconds(table)
        self._encoder = encoder.UpdateEncoder(0, deltas=True)
        self._unsent: list[Iterator[bytes]] = [
            encoder.joined(0, table.game, table.code, table.settings.clock, seat, "")
        ]

    def send(self, update: Update) -> None:
        self._unsent.append(map(self._encoder.notice, [*(update.earlier or ()), update]))

    def drop(self, why: str) -> None:
        raise AssertionError(why)  # Nobody else can take the seat.

    def exchange(self) -> None:
        """Asks the open question and applies the reply, or else forfeits the seat."""
        reply = self._ask()
        try:
            if reply:
                self._apply(Command.FromString(reply[1:]))
        except (ApiError, DecodeError) as error:
            self._bot.fail(ILLEGAL_ANSWER, f"the server refused: {error}")
        if self._bot.failure:
            self._table.concede(self._seat, self._bot.failure)
        elif not reply:
            self._table.time_out()

    def _ask(self) -> bytes:
        unsent, self._unsent = self._unsent, []
        message = b"".join([NOTICES, *(notice for notices in unsent for notice in notices)])
        start = monotonic()
        self._bot.send(message)
        while (reply := self._bot.receive(start + self._timeout - monotonic())) == SAMPLE:
            if monotonic() > start + self._timeout:
                return b""
            self._bot.send(self._table.recording.state.determinize(self._seat, 0).dumps())
        if reply:
            self.seconds += monotonic() - start
        return reply

    def _apply(self, command: Command) -> None:
        if command.HasField("concede"):
            self._table.concede(self._seat)
        elif command.HasField("cancel"):
            self._table.cancel(self._seat, command.cancel.question)
        else:
            self._table.answer(self._seat, command.answer.question, command.answer.option)
