"""The server's time, and each table's deadline in it."""

from __future__ import annotations

import math
from time import monotonic
from typing import final

from sortedcontainers import SortedList

TICK = 0.05
LONGEST_TICK = 0.5


@final
class Scheduler:
    """Time that stands still while the server does, so that no seat pays for a stall or Ctrl-Z."""

    def __init__(self) -> None:
        self._time = 0.0
        self._ticked = monotonic()
        self._deadlines: dict[str, float] = {}
        # When to look at each table. That may be early, since nearly every answer postpones
        # a deadline, and this spares the sorted list those changes.
        self._alarms: dict[str, float] = {}
        self._order: SortedList[tuple[float, str]] = SortedList()

    def now(self) -> float:
        return self._time + min(monotonic() - self._ticked, LONGEST_TICK)

    def tick(self, paused: bool = False) -> None:
        if not paused:
            self._time = self.now()
        self._ticked = monotonic()

    def set(self, code: str, deadline: float) -> None:
        """Replaces a table's deadline. Infinity is none."""
        if not self._alarms.get(code, math.inf) <= deadline < math.inf:
            self._set_alarm(code, deadline)
        if deadline < math.inf:
            self._deadlines[code] = deadline
        else:
            self._deadlines.pop(code, None)

    def take_overdue(self) -> str | None:
        while self._order and self._order[0][0] <= self._time:
            alarm, code = self._order[0]
            if self._deadlines[code] == alarm:
                self.set(code, math.inf)
                return code
            self._set_alarm(code, self._deadlines[code])
        return None

    def _set_alarm(self, code: str, time: float) -> None:
        if code in self._alarms:
            self._order.remove((self._alarms.pop(code), code))
        if time < math.inf:
            self._alarms[code] = time
            self._order.add((time, code))
