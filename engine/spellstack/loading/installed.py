"""Games that other packages offer by an entry point. A broken one harms no other."""

import traceback
from functools import cache
from typing import TYPE_CHECKING

from spellstack.kernel.errors import SetupError, SpellstackError
from spellstack.text import normal

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "spellstack.games"


class BrokenGame(SetupError):
    """A game is installed, and cannot be used."""

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(name, fault)  # Both, so that it survives pickling.

    def __str__(self) -> str:
        return f'the installed game "{self.args[0]}" is broken: {self.args[1]}'


def entry_points() -> dict[str, list["EntryPoint"]]:
    from importlib import metadata  # Slow to import, and seldom needed.

    found: dict[str, list[EntryPoint]] = {}
    for entry in metadata.entry_points(group=GROUP):
        found.setdefault(normal(entry.name), []).append(entry)
    return found


def load(name: str, entries: list["EntryPoint"]) -> object:
    """What the entry points of one name lead to."""
    targets = sorted({entry.value for entry in entries})
    if len(targets) > 1:
        raise BrokenGame(name, f"{' and '.join(targets)} both claim its name: uninstall one")
    loaded = _attempt(targets[0])
    if isinstance(loaded, BaseException):
        raise BrokenGame(name, f"loading {targets[0]} raised {describe(loaded)}") from loaded
    return loaded


@cache
def _attempt(target: str) -> object:
    """Python forgets a failed import, and a server would run it again for every client."""
    from importlib.metadata import EntryPoint

    if not EntryPoint.pattern.match(target):
        return ValueError('an entry point is written as "package:NAME"')
    try:
        return EntryPoint("", target, GROUP).load()
    except (Exception, SystemExit) as error:
        return error


def describe(error: BaseException) -> str:
    """An error in words. One that is not ours names the last outside line that led to it."""
    if isinstance(error, SpellstackError):
        return str(error)
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        module = frame.f_globals.get("__name__", "spellstack")  # Compiled code has no name.
        if module.partition(".")[0] not in ("spellstack", "importlib"):
            place = f" (in {module}, line {line})"
    return f"{type(error).__name__}: {error}{place}"
