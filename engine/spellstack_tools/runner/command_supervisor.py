"""Looks after the processes of a bot that is a command."""

import math
import time

from spellstack import SetupError
from spellstack.server.table import Table
from spellstack_clients.sdk.connection import TOKEN_VARIABLE
from spellstack_tools.runner import timeouts
from spellstack_tools.runner.process import describe_exit
from spellstack_tools.runner.status import IDLE
from spellstack_tools.runner.supervisor import BotSupervisor


class CommandSupervisor(BotSupervisor):
    """Starts a command with its first seat's token in the environment. The process is kept for
    more games only if it asks for them, by joining with its lasting token."""

    exit_status: int | None = None  # If it had exited by itself, soon after its game.

    def room(self) -> int:
        asked_for = len(self._seats) + len(self._account.waiting) if self.process else 0
        return min(super().room(), max(asked_for, 1))

    def join(self, table: Table, seat: int, token: str) -> None:
        super().join(table, seat, token)
        self._join_seconds = timeouts.answer_seconds(table) + timeouts.JOIN_SECONDS
        self._deadline = time.monotonic() + self._join_seconds
        try:
            if not self.process:
                self._start({TOKEN_VARIABLE: token})
        except SetupError as error:
            self._break(f"did not start ({error})", table)
        else:
            self._account.assign_seat(table, seat, token)

    def poll(self) -> None:
        seats = [table.seats[seat] for table, seat in self._seats.items() if table.is_open]
        # While its stream is open, the last commands of one that has exited may be on their way.
        if self.is_broken or not self.process or all(seat.listener for seat in seats):
            return
        has_joined = all(seat.name for seat in seats)
        if (exit_status := self.process.wait(0)) is not None:
            self.never_joined = not (has_joined or self._games)
            failure = describe_exit(exit_status) + " before it joined" * self.never_joined
            self._break(failure, self._only_game())
        elif not has_joined and time.monotonic() > self._deadline:
            self._break(f"had not joined after {self._join_seconds:g} s", self._only_game())

    def leave(self, table: Table, forfeited: bool) -> str:
        if forfeited:
            self._break("", table)
        self._unseat(table)
        if not self.process or (self.is_broken and self.culprit is not table):
            return ""  # Its last output goes with its failure.
        if not self.is_broken and (self._seats or self._wait_for_connection(timeouts.EXIT_SECONDS)):
            return self._buffer.take()
        self.exit_status = self.process.wait(0)
        return self._kill()

    def _printed(self, table: Table) -> str:
        """We cannot see which of several games it prints about."""
        return "" if self._has_had_several or not self.process else self._buffer.take_question(IDLE)

    def _thinking(self, table: Table) -> float:
        """We cannot see which of several games it is slow in, so they are all played again."""
        if self._has_had_several:
            self._break(f"gave no answer in {timeouts.answer_seconds(table):g} s", None)
            return 0.0
        self._break("", table)
        return math.inf
