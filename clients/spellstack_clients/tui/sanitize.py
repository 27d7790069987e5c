"""Escapes the control characters in all that comes from a server or a file.

Markup needs no such care: text reaches the screen only as `Text`, which is never parsed.
"""

from functools import lru_cache
from typing import Any, TypeVar

from msgspec import Struct

from spellstack_clients.sdk import Board, CardInfo
from spellstack_wire.text import printable

T = TypeVar("T")


def sanitize(value: T) -> T:
    """A copy of an SDK value, with control characters spelled out. Only rules text keeps lines."""
    cleaned: T = _clean(value)
    return cleaned


def _clean(value: Any, has_lines: bool = False) -> Any:
    if isinstance(value, str):
        if value.isprintable():
            return value
        return printable(value) if has_lines else printable(value).replace("\n", " ")
    if isinstance(value, tuple):
        return tuple(map(_clean, value))
    if isinstance(value, dict):
        return {_clean(key): _clean(each) for key, each in value.items()}
    if isinstance(value, Board):
        return _clean_board(value)
    return _clean_fields(value) if isinstance(value, Struct) else value


def _clean_fields(value: Struct) -> Any:
    prose = ("text", "generated_text") if isinstance(value, CardInfo) else ()
    names = value.__struct_fields__
    return type(value)(*(_clean(getattr(value, n), n in prose) for n in names))


_clean_board = lru_cache(maxsize=4)(_clean_fields)  # It is large, and seldom changes.
