"""What a BOT argument names: a built-in bot, a Python file or a command."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from spellstack import SetupError
from spellstack_clients import bots
from spellstack_clients.sdk import Choose, ClientError
from spellstack_tools.runner import loader

DEFAULT_BOT = "greedy"


@dataclass(frozen=True)
class Bot:
    name: str
    command: tuple[str, ...]
    is_python: bool = False  # A built-in bot or a Python file, which a `BotWorker` can load.
    folder: Path = Path()  # Where it runs, and where its name's paths start.

    @property
    def is_built_in(self) -> bool:
        return self.is_python and not self.name.endswith(".py")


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
        raise SetupError(f"{name} cannot be run: it is not a file{_suggestion(name, folder)}")
    if words and "\0" not in name and _can_run(words[0], folder):
        return Bot(name, tuple(words), folder=folder)
    advice = _suggestion(name, folder)
    if len(words) == 1 and name.endswith(".py"):
        raise SetupError(f"there is no bot file {name}{advice}")
    raise SetupError(
        f"{name!r} is not a built-in bot ({', '.join(bots.BUILT_IN)}), a Python file, "
        f"or a command that can be run{advice}"
    )


def find_bots(names: Sequence[str], seats: int) -> list[Bot]:
    """A bot for each of that many seats."""
    if len(names) > seats:
        raise SetupError(f"{len(names)} bots were given, but this game has room for {seats}")
    return [*map(find_bot, [*names, *[DEFAULT_BOT] * (seats - len(names))])]


def load_in_process(bot: Bot, seed: int = 0) -> Choose:
    """A Python bot's `choose`. Raises SetupError, once its author has been shown why."""
    try:
        return loader.load(bot.name, seed)
    except ClientError as error:
        raise SetupError(f"{bot.name}: {error}") from None
    except (Exception, SystemExit) as error:
        loader.print_error(bot.name, error)
        raise SetupError(f"cannot load {bot.name}: {type(error).__name__}: {error}") from None


def _suggestion(name: str, folder: Path) -> str:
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
