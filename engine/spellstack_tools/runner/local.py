"""Sees a game through without gRPC: each bot gets the same bytes, through a socket."""

import math
from collections.abc import Iterator, Sequence
from time import monotonic

from google.protobuf.message import DecodeError

from spellstack.server.errors import ApiError
from spellstack.server.grpc import encoder
from spellstack.server.table import Table
from spellstack.server.updates import Listener, Update
from spellstack_tools.runner.bot_loader import ILLEGAL
from spellstack_tools.runner.players import PythonPlayer
from spellstack_tools.runner.referee import forfeits_at, put_out
from spellstack_tools.runner.worker import NOTICES, SAMPLE
from spellstack_tools.runner.worker_handle import Failed
from spellstack_wire.v1.play_pb2 import Command


def play_local(table: Table, players: Sequence[PythonPlayer]) -> dict[int, str]:
    troubles = put_out(table, {n: why for n, p in enumerate(players) if (why := p.trouble())})
    lines = [_Line(table, seat, player) for seat, player in enumerate(players)]
    for seat, line in enumerate(lines):
        table.sit(seat, line)
    while table.stage != "finished":
        if (asked := table.asked) is None:
            table.work()
        elif why := lines[asked].relay():
            troubles |= put_out(table, {asked: why})
    for each, line in zip(table.seats, lines, strict=True):
        each.seconds_spent = line.seconds  # With no event loop, the table's clock stands still.
    return forfeits_at(table, troubles)


class _Line(Listener):
    """Carries a seat's notices to its process, and its commands back."""

    def __init__(self, table: Table, seat: int, player: PythonPlayer) -> None:
        self.seconds = 0.0
        self._table = table
        self._seat = seat
        self._player = player
        self._encoder = encoder.UpdateEncoder(0, deltas=True)
        self._unsent: list[Iterator[bytes]] = [
            encoder.joined(0, table.game, table.code, table.settings.clock, seat, "")
        ]

    def send(self, update: Update) -> None:
        self._unsent.append(map(self._encoder.notice, [*(update.earlier or ()), update]))

    def drop(self, why: str) -> None:
        raise AssertionError(why)  # Nobody else can take the seat.

    def relay(self) -> str:
        """Puts the open question, and carries out the reply. Or says what went wrong."""
        timeout = self._table.settings.clock.choice_seconds or math.inf
        try:
            if (reply := self._ask(timeout)) is None:
                return f"gave no answer in {timeout:g} s"
            self._carry_out(Command.FromString(reply[1:]))
        except Failed as failure:
            self._player.fail(str(failure))
            return str(failure)
        except (ApiError, DecodeError) as error:
            self._player.fail(ILLEGAL, f"the server refused: {error}")
            return ILLEGAL
        return ""

    def _ask(self, timeout: float) -> bytes | None:
        resident, unsent, self._unsent = self._player.start(), self._unsent, []
        message = b"".join([NOTICES, *(notice for notices in unsent for notice in notices)])
        start = monotonic()
        resident.send(message)
        while (reply := resident.receive(start + timeout - monotonic())) == SAMPLE:
            if monotonic() > start + timeout:
                return None
            resident.send(self._table.recording.state.determinize(self._seat, 0).dumps())
        if reply is not None:
            self.seconds += monotonic() - start
        return reply

    def _carry_out(self, command: Command) -> None:
        if command.HasField("concede"):
            self._table.concede(self._seat)
        elif command.HasField("cancel"):
            self._table.cancel(self._seat, command.cancel.question)
        else:
            self._table.answer(self._seat, command.answer.question, command.answer.option)
