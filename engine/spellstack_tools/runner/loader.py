"""Loads a built-in bot or a Python file into this process, and describes its errors."""

import importlib
import random
import sys
import traceback
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from spellstack_clients import bots
from spellstack_clients.bots import built_in
from spellstack_clients.sdk import Choose, ClientError
from spellstack_clients.sdk.answers import BadAnswer
from spellstack_clients.text.terminal import warn

MODULE_NAME = "spellstack_bot"
ILLEGAL_ANSWER = "gave an illegal answer"
OUR_MODULES = ("__main__", "spellstack_tools.", "spellstack_clients.sdk")


class NotABot(ClientError):
    """A file that has no `choose`."""


def load(bot: str, seed: int = 0) -> Choose:
    random.seed(seed)
    if found := built_in(bot):
        name, settings = found
        return partial(importlib.import_module(f"{bots.__name__}.{name}").choose, **settings)
    # Under its own name, if that is free, a process that it spawns can import it.
    name = Path(bot).resolve().stem
    is_free = name.isidentifier() and name not in sys.modules and not _is_installed(name, bot)
    sys.path.insert(0, str(Path(bot).resolve().parent))  # For the modules beside it.
    module = ModuleType(name if is_free else MODULE_NAME)
    sys.modules[module.__name__] = module
    module.__file__ = bot
    exec(compile(Path(bot).read_bytes(), bot, "exec"), vars(module))
    choose: Choose | None = getattr(module, "choose", None)
    if not callable(choose):
        raise NotABot("a bot's file must define a function choose(question)")
    return choose


def _is_installed(name: str, bot: str) -> bool:
    spec = find_spec(name)
    return spec is not None and Path(spec.origin or "").resolve() != Path(bot).resolve()


def forfeit_reason(error: BaseException) -> str:
    """What a bot did, as a phrase to follow its name: "raised KeyError"."""
    if isinstance(error, NotABot):
        return "defined no choose()"
    return ILLEGAL_ANSWER if isinstance(error, BadAnswer) else f"raised {type(error).__name__}"


def print_error(bot: str, error: BaseException) -> None:
    """Shows a bot's author what went wrong."""
    if isinstance(error, ClientError):
        warn(f"{bot}: {error}")
        return
    # The author needs their own frames, and not ours above them.
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__name__", "").startswith(OUR_MODULES):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
