"""How a slow bot is timed out.

The limit on one answer is `--timeout`, which a table has as its clock. When a question has been
open for that long, the table asks the bot's supervisor how much of that was thinking about it, and
not waiting behind other games. If all of it was, the seat forfeits and the process is killed.
`spellstack bot` plays on somebody else's server and runs a Python bot in our own process, so there
an `Alarm` interrupts it.
"""

import math
import signal
from types import FrameType

from spellstack.server.table import Table
from spellstack_clients.sdk import Choose, Option, Question
from spellstack_clients.sdk.connection import LONGEST_TIMER

POLL_SECONDS = 0.02
LOAD_SECONDS = 120.0  # For a Python bot's imports, and any model that it reads.
JOIN_SECONDS = 10.0  # For a command to join its game, on top of the time for one answer.
EXIT_SECONDS = 2.0  # For a bot to finish writing after its game, or to print where it is stuck.
# In a row, in `spellstack bot`. During each, its other games run out of time too.
MOST_TIMEOUTS = 3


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
