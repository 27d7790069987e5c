"""A process that plays several games at once has only one set of global variables for them all.

So each game gets a `random` module of its own, and a bot that changes its own globals is noticed.
"""

import gc
import random
import sys
from collections.abc import Callable
from functools import lru_cache
from operator import is_
from pathlib import Path
from types import FunctionType, ModuleType

MOST_OBJECTS = 5_000  # With more, looking for a change would take longer than a game.
CACHE = type(lru_cache(int))


class ModuleRandom:
    """Makes the functions of the `random` module draw from whatever `generator` gives."""

    def __init__(self) -> None:
        first = random.Random()
        self.generator: Callable[[], random.Random] = lambda: first
        for name in random.__all__:
            if isinstance(getattr(getattr(random, name), "__self__", None), random.Random):
                setattr(random, name, self._forward(name))

    def _forward(self, name: str) -> Callable[..., object]:
        def call(*args: object, **keywords: object) -> object:
            return getattr(self.generator(), name)(*args, **keywords)

        return call


class GlobalsWatcher:
    """Watches all that a bot's file, and the modules beside it, can reach. It cannot see into
    objects that are written in C, such as a NumPy array."""

    def __init__(self, bot: Path) -> None:
        self._folder = bot.resolve().parent
        self._modules = {name for name, module in sys.modules.items() if self._is_own(module)}
        self._before = self._reachable()

    def has_changed(self) -> bool:
        """True also if there is too much to tell."""
        now = self._reachable()
        is_same = len(now) == len(self._before) and all(map(is_, now, self._before))
        return len(now) > MOST_OBJECTS or not is_same

    def _is_own(self, module: ModuleType) -> bool:
        """Those beside the bot, but not the packages of an environment in its folder."""
        if not isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str):
            return False
        top = self._folder / module.__name__.partition(".")[0]
        path = Path(file).absolute()
        return path.is_relative_to(top) or path.resolve().parent == self._folder

    def _reachable(self) -> list[object]:
        found: list[object] = [sys.modules.get(name) for name in self._modules]
        seen: set[int] = set()
        for each in found:  # It grows as we go.
            if id(each) not in seen and len(found) <= MOST_OBJECTS:
                seen.add(id(each))
                found += self._parts(each)
        return found

    def _parts(self, value: object) -> list[object]:
        if isinstance(value, ModuleType):
            is_own = value.__name__ in self._modules
            return [v for name, v in vars(value).items() if name[:2] != "__"] if is_own else []
        if isinstance(value, type | FunctionType) and value.__module__ not in self._modules:
            return []
        if isinstance(value, FunctionType):
            return [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if isinstance(value, CACHE):  # What it holds changes no answer.
            return [value.__wrapped__]
        return gc.get_referents(value)
