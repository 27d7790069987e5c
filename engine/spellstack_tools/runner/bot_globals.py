"""Notices a bot that keeps notes in its global variables, which games played at once would share.

In doubt it says that the bot does, since that only costs time.
"""

import dis
import gc
import io
import logging
import os
import random
import sys
import zlib
from collections import deque
from collections.abc import Iterator
from enum import Enum, EnumType
from functools import lru_cache
from operator import is_
from pathlib import PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

MOST_PARTS = 20_000  # With more, looking for a change would take too much of a game's time.
BYTES_PER_PART = 100  # Of an array, which take as long to check.
CACHE = type(lru_cache(int))
# They never change, or no answer depends on how they do.
HARMLESS = (str, bytes, int, float, type(None), Enum, EnumType, PurePath, io.IOBase)
LOGGING = (logging.Filterer, logging.LoggerAdapter)
OUR_PACKAGES = ("spellstack", "spellstack_clients", "spellstack_tools", "spellstack_wire")
STANDARD_LIBRARY = f"{PurePath(os.__file__).parent}{os.sep}"


class _Snapshot(NamedTuple):
    name: str  # Of the global variable through which the value was reached.
    value: object
    parts: list[object]
    checksum: int | None


class GlobalsWatcher:
    """Watches all that the bot's own modules can reach, which are those that no library holds.

    It cannot see a library's own globals, nor into most objects that are written in C.
    """

    def __init__(self) -> None:
        self._imported = len(sys.modules)
        self._modules = _own_modules()
        self._variables = {name: _variables(module) for name, module in self._modules.items()}
        self._snapshots: list[_Snapshot] = []
        self._suspect = self._take_snapshots()

    def stateful_global(self) -> str:
        """The name of one that has changed or is made to change, or holds too much to tell."""
        if self._suspect:
            return self._suspect
        if self._imported != len(sys.modules):
            self._imported = len(sys.modules)
            for name in _own_modules().keys() - self._modules.keys():
                return name  # We never saw it as it was before its first use.
        for module, before in self._variables.items():
            now = _variables(self._modules[module])
            for name in now.keys() | before.keys():
                if now.get(name, self) is not before.get(name, self):
                    return name
        for name, value, parts, checksum in self._snapshots:
            if checksum is not None and checksum != _checksum(value):
                return name
            if len(again := self._parts(value)) != len(parts) or not all(map(is_, again, parts)):
                return name
        return ""

    def _take_snapshots(self) -> str:
        """Stops at a global that is suspect from the start, and returns its name."""
        seen, size = set[int](), 0
        for name, top in (each for found in self._variables.values() for each in found.items()):
            if isinstance(top, list | dict | set | deque) and not top:
                return name  # It is there to be filled, though perhaps in few games.
            waiting = [top]
            while waiting:
                if id(value := waiting.pop()) in seen or isinstance(value, HARMLESS + LOGGING):
                    continue
                seen.add(id(value))
                if _changes_unseen(value):
                    return name
                if self._is_own_code(value) and (assigned := _assigned_global(value)):
                    return assigned
                parts, checksum = self._parts(value), _checksum(value)
                size += 1 + len(parts) + len(_bytes_of(value) or b"") // BYTES_PER_PART
                if size > MOST_PARTS:
                    return name
                self._snapshots.append(_Snapshot(name, value, parts, checksum))
                waiting += parts
        return ""

    def _is_own_code(self, value: object) -> bool:
        return isinstance(value, type | FunctionType) and value.__module__ in self._modules

    def _parts(self, value: object) -> list[object]:
        if isinstance(value, ModuleType | type | FunctionType) and not self._is_own_code(value):
            return []
        if isinstance(value, type):
            return [*_variables(value).values()]
        if isinstance(value, FunctionType):
            return [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if isinstance(value, CACHE):  # What it holds changes no answer.
            return [value.__wrapped__]
        # The collector leaves out a dict's keys if they are all strings.
        return gc.get_referents(value) + ([*value] if isinstance(value, dict) else [])


def _own_modules() -> dict[str, ModuleType]:
    def is_own(name: str, file: object) -> bool:
        if not isinstance(file, str) or name.partition(".")[0] in (*OUR_PACKAGES, "__main__"):
            return False
        is_installed = "/site-packages/" in file or "/dist-packages/" in file
        return file.endswith(".py") and not (is_installed or file.startswith(STANDARD_LIBRARY))

    modules = [each for each in sys.modules.copy().items() if type(each[1]) is ModuleType]
    return {name: each for name, each in modules if is_own(name, vars(each).get("__file__"))}


def _variables(owner: ModuleType | type) -> dict[str, object]:
    """Without those that Python keeps there for itself."""
    return {
        name: value
        for name, value in vars(owner).copy().items()
        if isinstance(value, FunctionType) or not name.startswith(("__", "_abc_"))
    }


def _changes_unseen(value: object) -> bool:
    is_from_numpy = str(type(value).__module__).startswith("numpy.random")
    return is_from_numpy or isinstance(value, random.Random | Iterator)


def _assigned_global(value: object) -> str:
    """One that a function has a `global` statement for, though it may seldom get there."""
    code = value.__code__ if isinstance(value, FunctionType) else value
    if not isinstance(code, CodeType):
        return ""
    steps = dis.get_instructions(code)
    assigned = (step.argval for step in steps if step.opname == "STORE_GLOBAL")
    return next(filter(None, (*assigned, *map(_assigned_global, code.co_consts))), "")


def _bytes_of(value: Any) -> memoryview | None:
    """Of an array."""
    try:
        view = memoryview(value)
        return view.cast("B") if view.c_contiguous else memoryview(view.tobytes())
    except (TypeError, ValueError, BufferError):
        return None


def _checksum(value: object) -> int | None:
    return None if (data := _bytes_of(value)) is None else zlib.crc32(data)
