"""Progress on standard error. It shows only on a terminal, and is gone at the end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.constrain import Constrain
from rich.live import Live
from rich.progress import BarColumn, Progress, TimeRemainingColumn

from spellstack_clients.text.terminal import warn
from spellstack_tools.output.console import console_for
from spellstack_wire.text import printable


class _Display(Progress):
    def get_renderable(self) -> Constrain:
        """It leaves room for the ^C that a terminal echoes, or the bar would stay on the screen."""
        return Constrain(super().get_renderable(), console_for(sys.stderr).width - 3)


class ProgressBar:
    """Without a `unit` it shows no count."""

    def __init__(self, total: int, unit: str, done: int = 0, left: str = "left") -> None:
        self._bar = _Display(
            "{task.percentage:3.0f}%",
            BarColumn(bar_width=None),
            f"{{task.completed:,}} of {total:,} {unit}," if unit else "",
            TimeRemainingColumn(compact=True),
            left + "{task.description}",
            console=console_for(sys.stderr),
            transient=True,
            refresh_per_second=4,
            speed_estimate_period=600,  # Seconds. One game can take minutes.
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=total, completed=done)
        self.is_shown = self._bar.console.is_terminal
        if self.is_shown:
            self._bar.start()

    def update(self, advance: int = 1, note: str = "") -> None:
        self._bar.update(self._task, advance=advance, description=note and f", {note}")

    def expect(self, left: int) -> None:
        """For work whose size shows only as it goes on."""
        task = self._bar.tasks[0]
        task.total = task.completed + max(left, 1)  # `update` would forget the speed.
        task.finished_time = None

    def say(self, text: str) -> None:
        """Prints above the bar."""
        if self.is_shown:
            self._bar.console.print(printable(text), soft_wrap=True)
        else:
            warn(text)

    def close(self) -> None:
        self._bar.live.stop()


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets its text. Unlike a bar, it has no thread to disturb a timing."""
    with Live(console=console_for(sys.stderr), auto_refresh=False, transient=True) as live:
        yield lambda text: live.update(text, refresh=True)
