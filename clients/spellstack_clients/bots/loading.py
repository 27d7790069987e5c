"""Loads a built-in bot or a Python file, and runs it in this process."""

import importlib
import random
import sys
import traceback
from functools import partial
from pathlib import Path
from types import ModuleType

from spellstack_clients.bots import built_in
from spellstack_clients.cli.terminal import warn
from spellstack_clients.sdk import Choose, ClientError

MODULE_NAME = "spellstack_bot"
OUR_MODULES = (
    "__main__",
    __name__,
    "spellstack_clients.bots.resident",
    "spellstack_clients.sdk",
    "spellstack_clients.cli",
)


def load(bot: str, seed: int = 0) -> Choose:
    random.seed(seed)  # So that a game repeats even if the bot forgets to use question.random.
    if ours := built_in(bot):
        name, settings = ours
        return partial(importlib.import_module(f"{__package__}.{name}").choose, **settings)
    sys.path.insert(0, str(Path(bot).resolve().parent))  # For the modules beside it.
    module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)
    module.__file__ = bot
    exec(compile(Path(bot).read_bytes(), bot, "exec"), vars(module))
    choose: Choose | None = getattr(module, "choose", None)
    if not callable(choose):
        raise ClientError("a bot's file must define a function choose(question)")
    return choose


def explain(bot: str, error: BaseException) -> None:
    """Shows a bot's author what went wrong."""
    if isinstance(error, ClientError):
        warn(f"{bot}: {error}")
        return
    # The author needs their own frames, and not ours above them.
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(OUR_MODULES):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
