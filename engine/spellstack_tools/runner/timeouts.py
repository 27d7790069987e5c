"""Every limit on a bot's time.

A slow answer is timed out by its table: `MatchRunner.open_table` sets the limit, `Table.time_out`
forfeits the seat, and the bot's supervisor then kills its process. Only `spellstack bot` differs:
its table is on another's server, and a Python bot runs in our process, so an `Alarm` interrupts it.
"""

import math
import signal
from types import FrameType

from spellstack.server.table import Table
from spellstack_clients.sdk import Choose, Option, Question
from spellstack_clients.sdk.connection import LONGEST_TIMER

LOAD_SECONDS = 120.0  # For a Python bot's imports, and any model that it reads.
JOIN_SECONDS = 10.0  # For a command to join its game, on top of the time for one answer.
EXIT_SECONDS = 2.0  # For a bot to finish writing after its game, or to print where it is stuck.
MOST_TIMEOUTS = 3  # In a row, in `spellstack bot`. During each, its other games time out too.


def answer_seconds(table: Table) -> float:
    return table.settings.clock.choice_seconds or math.inf


class TimedOut(BaseException):
    """Not an Exception, which a bot might catch."""


class Alarm:
    """Times out a bot that runs in our main thread, with SIGALRM."""

    _seconds = math.inf  # For the call that is under way.

    def call(self, choose: Choose, question: Question, seconds: float) -> Option:
        """Raises TimedOut."""
        signal.signal(signal.SIGALRM, _interrupt)
        try:
            self._seconds = seconds
            self.restart()
            return choose(question)
        finally:
            self._seconds = math.inf
            self.restart()

    def restart(self, extra: float = 0) -> None:
        """Gives the call that is under way all its time again, and `extra` seconds."""
        seconds = max(self._seconds + extra, 0.001)
        signal.setitimer(signal.ITIMER_REAL, seconds if seconds < LONGEST_TIMER else 0)


def _interrupt(_number: int, _frame: FrameType | None) -> None:
    raise TimedOut
