"""A bot's operating-system process, which never outlives ours."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress

from spellstack import SetupError
from spellstack_tools.runner.bot import Bot

# It leads the bot's process group and reads a pipe that only we hold. So however we end, by
# SIGKILL too, the pipe closes and it kills the group: the bot, and all that the bot started.
WATCHDOG = ["/bin/sh", "-c", "read -r _; kill -s KILL 0"]


class BotProcess:
    """All that it prints goes to `output`. It gets more `arguments`, and inherits `fds`."""

    def __init__(
        self,
        bot: Bot,
        variables: Mapping[str, str],
        output: int,
        arguments: Sequence[str] = (),
        fds: Sequence[int] = (),
    ) -> None:
        # A fixed hash seed keeps a Python bot's sets in one order, so that its games repeat.
        # Output that waited in a buffer would be kept with a later question than its own.
        environment = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", **os.environ, **variables}
        self._watchdog = subprocess.Popen(WATCHDOG, stdin=subprocess.PIPE, process_group=0)
        try:
            self._process = subprocess.Popen(
                [*bot.command, *arguments],
                cwd=bot.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=fds,
                process_group=self._watchdog.pid,
            )
        except OSError as error:
            self._watchdog.communicate()
            raise SetupError(f"cannot start the bot {bot.name!r}: {error.strerror}") from None

    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    def wait(self, seconds: float) -> int | None:
        """Its exit status, or None if it still runs after that long."""
        if not seconds:
            return self._process.poll()
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # The group has already gone.
            os.killpg(self._watchdog.pid, signal.SIGKILL)
        self._process.kill()  # In case it left the group.
        self._process.wait()
        self._watchdog.communicate()


def describe_exit(status: int) -> str:
    if status < 0:
        return f"was killed by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"
