"""Starts each bot in a process of its own, and makes sure that it does not outlive us."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from spellstack import SetupError
from spellstack_clients import bots
from spellstack_clients.sdk.connection import TOKEN_VARIABLE, Server, variables_for
from spellstack_clients.text.terminal import STDERR

# It leads the bot's process group and reads a pipe that only we hold. So however we end, by
# SIGKILL too, the pipe closes and it kills the group: the bot, and all that the bot started.
GUARD = ["/bin/sh", "-c", "read -r _; kill -s KILL 0"]
START_UP_SECONDS = 10.0  # For joining, on top of the time for one answer.
EXIT_SECONDS = 2.0  # For a bot to finish writing, after its game.


@dataclass(frozen=True)
class Bot:
    name: str
    command: tuple[str, ...]
    is_python: bool = False  # Then `Resident` runs the command, or we load the bot ourselves.
    folder: Path = Path()  # Where it runs, and where its name's paths start.


def find_bot(name: str, folder: Path = Path()) -> Bot:
    """Reads a BOT argument: a built-in name, or else the path of a file, or else a command."""
    path = folder.absolute() / name
    is_file = os.path.isfile(path)  # noqa: PTH113
    try:
        is_built_in = bots.built_in(name) is not None
    except ValueError as error:
        if not is_file:
            raise SetupError(f"{name}: {error}") from None
        is_built_in = False
    if is_built_in or (is_file and name.endswith(".py")):
        return Bot(name, (sys.executable, "-P", "-u", "-m", __package__, name), True, folder)
    if is_file and os.access(path, os.X_OK):
        return Bot(name, (str(path),), folder=folder)
    if is_file:
        raise SetupError(f"the file {name} cannot be run: it is neither executable nor a .py file")
    try:
        words = shlex.split(name)
    except ValueError as error:
        raise SetupError(f"cannot read the bot command {name!r}: {error}") from None
    if words not in ([], [name]) and os.path.lexists(path):
        raise SetupError(f"{name} cannot be run: it is not a file{_nearest(name, folder)}")
    if words and "\0" not in name and _can_run(words[0], folder):
        return Bot(name, tuple(words), folder=folder)
    advice = _nearest(name, folder)
    if len(words) == 1 and name.endswith(".py"):
        raise SetupError(f"there is no bot file {name}{advice}")
    raise SetupError(
        f"{name!r} is not a built-in bot ({', '.join(bots.BUILT_IN)}), a Python file, "
        f"or a command that can be run{advice}"
    )


def _nearest(name: str, folder: Path) -> str:
    """The bot that a mistyped name may have meant."""
    near: list[str] = []
    with suppress(OSError, ValueError):
        is_folder = bool(name) and (folder / name).is_dir()
        home = Path(name) if is_folder else Path(name).parent
        files = sorted(str(home / file.name) for file in (folder / home).glob("*.py"))
        near = files if is_folder else get_close_matches(name, [*bots.BUILT_IN, *files])
    return f"; did you mean {near[0]}?" if near else ""


def _can_run(program: str, folder: Path) -> bool:
    return bool(shutil.which(str(folder.absolute() / program) if "/" in program else program))


def seat_variables(server: Server, token: str) -> dict[str, str]:
    return variables_for(server) | {TOKEN_VARIABLE: token}


class BotProcess:
    """All that it prints goes to `output`, as standard output is for our own results."""

    def __init__(
        self, bot: Bot, variables: Mapping[str, str], output: int = STDERR, keep: Sequence[int] = ()
    ) -> None:
        # A fixed hash seed keeps a Python bot's sets in one order, so that its games repeat.
        environment = {"PYTHONHASHSEED": "0", **os.environ, **variables}
        self._guard = subprocess.Popen(GUARD, stdin=subprocess.PIPE, process_group=0)
        try:
            self._process = subprocess.Popen(
                bot.command,
                cwd=bot.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=keep,
                process_group=self._guard.pid,
            )
        except OSError as error:
            self._guard.communicate()
            raise SetupError(f"cannot start the bot {bot.name!r}: {error.strerror}") from None

    def signal(self, number: int) -> None:
        self._process.send_signal(number)

    def ending(self, patience: float = 0) -> str | None:
        """How the process ended, or None if it still runs after that many seconds."""
        try:
            status = self._process.wait(patience)
        except subprocess.TimeoutExpired:
            return None
        if status < 0:
            return f"was killed by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def stop(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # The group has already gone.
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._process.kill()  # In case it left the group.
        self._process.wait()
        self._guard.communicate()
