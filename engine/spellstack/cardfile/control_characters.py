"""Finds the control characters in text that comes in, so that it can be refused."""

from collections.abc import Container, Iterator
from typing import Any

from spellstack.effects.syntax.shapes import CardError, Path
from spellstack_wire.text import CONTROL, CONTROL_IN_PROSE, one_line

PROSE_KEYS = ("about", "flavor", "reminder", "text")  # Their text may have line breaks and tabs.

_NAMES = {"\t": "a tab", "\n": "a line break"}


def why_refused(what: str, text: str, is_prose: bool = False) -> str:
    """Empty if the text has no control character."""
    if not (found := (CONTROL_IN_PROSE if is_prose else CONTROL).search(text)):
        return ""
    name = _NAMES.get(found[0], f"the control character U+{ord(found[0]):04X}")
    return f"this {what} has {name} at character {found.start() + 1}: remove it"


def control_errors(
    value: Any, prose_keys: Container[str] = PROSE_KEYS, path: Path = ()
) -> Iterator[CardError]:
    """One for each key and string of a JSON value that has a control character."""
    if isinstance(value, str):
        is_meta = path[:1] == ("cards",) and path[2:3] == ("meta",)
        if why := why_refused("text", value, is_meta or (bool(path) and path[-1] in prose_keys)):
            yield CardError(path, why)
    elif isinstance(value, list):
        for at, item in enumerate(value):
            yield from control_errors(item, prose_keys, (*path, at))
    elif isinstance(value, dict):
        for key, item in value.items():
            if why := why_refused("key", key):
                yield CardError((*path, key), why)
            yield from control_errors(item, prose_keys, (*path, key))


def spelled_out(value: Any, key: str = "") -> Any:
    """A copy of a JSON value in which each text that would be refused is escaped."""
    if isinstance(value, str):
        return one_line(value) if why_refused("text", value, key in PROSE_KEYS) else value
    if isinstance(value, list):
        return [spelled_out(item) for item in value]
    if isinstance(value, dict):
        return {one_line(name): spelled_out(item, name) for name, item in value.items()}
    return value
