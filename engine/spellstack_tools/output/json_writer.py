"""The one JSON layout, as a person writes a card file: what is short stays on one line."""

import json
import re
from collections.abc import Iterator
from typing import Any

WIDTH = 100

_INDENT = "  "
_NOT_ASCII = re.compile("[^\n -~]")
_HEADING = ("id", "name", "type", "subtypes", "keywords")
_PROSE = ("about", "flavor", "reminder", "text")
_ENTRY_DEPTH = 2  # The file, its lists and their entries are always spread out.


def pretty(value: Any, ensure_ascii: bool = False) -> str:
    """The text of a whole file, with its last newline.

    `ensure_ascii` is for standard output: what is printed is then still the file in any locale, and
    cannot steer a terminal.
    """
    text = f"{_laid_out(value, 0, 0)}\n"
    return _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text) if ensure_ascii else text


def _laid_out(value: Any, depth: int, lead: int) -> str:
    """`lead` is the width of the key before it."""
    flat, margin = json.dumps(value, ensure_ascii=False), _INDENT * depth
    fits = depth > _ENTRY_DEPTH and len(margin) + lead + len(flat) < WIDTH
    if fits or not value or not isinstance(value, dict | list | tuple):
        return flat
    lines: list[str] = []
    previous = None
    for text, family in _members(value, depth + 1):
        if family and family == previous and len(f"{margin}{_INDENT}{lines[-1]}, {text}") < WIDTH:
            lines[-1] += f", {text}"
        else:
            lines.append(text)
        previous = family
    body = ",\n".join(f"{margin}{_INDENT}{line}" for line in lines)
    return f"{flat[0]}\n{body}\n{margin}{flat[-1]}"


def _members(value: Any, depth: int) -> Iterator[tuple[str, str | None]]:
    """The text of each, and its family. Neighbours of one family share a line."""
    if isinstance(value, dict):
        for key, inner in value.items():
            lead = f"{json.dumps(key, ensure_ascii=False)}: "
            text = lead + _laid_out(inner, depth, len(lead))
            yield text, None if depth == 1 or "\n" in text else _family(key, inner)
    else:
        are_words = all(isinstance(item, int | str) and " " not in str(item) for item in value)
        yield from ((_laid_out(item, depth, 0), "word" if are_words else None) for item in value)


def _family(key: str, value: Any) -> str | None:
    if key in _HEADING:
        return "heading"
    if isinstance(value, dict):
        return "detail" if any(type(inner) is int for inner in value.values()) else None
    return None if key in _PROSE or isinstance(value, list | tuple) else "detail"
