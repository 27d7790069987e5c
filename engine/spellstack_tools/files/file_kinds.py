"""Kinds of file, each with the test by which a command knows its own earlier output.

Most kinds are defined beside their writers. A test must go on accepting what earlier releases
wrote.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from spellstack import SpellstackError
from spellstack.cardfile.textfile import read_text
from spellstack.replay import file as replay_file

_START = 2**22  # Bytes: enough for a whole plot.


class Kind(NamedTuple):
    name: str
    matches: Callable[[Path], object]  # To raise a SpellstackError is to say no.


def may_replace(path: Path, kind: Kind) -> bool:
    """Whether the path has nothing, an empty file, or a file of that kind."""
    try:
        return not (path.exists() and path.stat().st_size) or bool(kind.matches(path))
    except SpellstackError:
        return False


def unchanged(text: str) -> Kind:
    """For a file that a command reads and then updates, while an editor may save it."""
    return Kind("as it was a moment ago", lambda path: read_text(path) == text)


def first_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_START)


def _is_replay(path: Path) -> object:
    return first_bytes(path).lstrip().startswith(b"{") and replay_file.read(path)


def page(name: str, body: bytes) -> Kind:
    """One of our HTML pages, whose body starts so."""
    pattern = rb"<!doctype html>\n.*default-src 'none'.*</head>\n<body>\n" + body
    return Kind(name, lambda path: re.match(pattern, first_bytes(path), re.DOTALL))


def table(name: str, header: bytes) -> Kind:
    """A CSV with just that header. One with a column added is somebody's own work."""
    pattern = rb"(?:\xef\xbb\xbf)?%b\r?\n" % header
    return Kind(name, lambda path: re.match(pattern, first_bytes(path).replace(b'"', b"")))


NEW = Kind("", lambda _: False)  # For what people go on to edit, which nothing replaces.
REPLAY = Kind("a replay", _is_replay)
