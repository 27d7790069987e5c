"""The kinds of file that commands write, each with the test by which one is known again.

The tests must go on accepting what earlier releases wrote.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from spellstack import SpellstackError
from spellstack.cardfile.jsontext.jsonfile import JsonFile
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


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_START)


def _is_replay(path: Path) -> object:
    return _start(path).lstrip().startswith(b"{") and replay_file.read(path)


def _is_bench_run(path: Path) -> object:
    from spellstack_tools.bench import results

    return results.read(path)


def _is_plot(path: Path) -> bool:
    data = _start(path)
    is_picture = data.startswith((b"<?xml", b"\x89PNG", b"%PDF"))
    return is_picture and b"Matplotlib v" in data and b"Cost against depth" in data


def _is_schema(path: Path) -> bool:
    from spellstack_tools.authoring.schema import SIGNATURE

    value = JsonFile("", read_text(path)).value
    return isinstance(value, dict) and str(value.get("$comment")).startswith(SIGNATURE)


def _is_reference(path: Path) -> bool:
    from spellstack_tools.authoring.reference import TITLE

    return read_text(path).startswith(TITLE)


def _is_sheet(path: Path) -> bool:
    from spellstack_tools.authoring.sheet.reader import Sheet

    return Sheet(path).is_exported


def _page(body: bytes) -> Callable[[Path], object]:
    pattern = rb"<!doctype html>\n.*default-src 'none'.*</head>\n<body>\n" + body
    return lambda path: re.match(pattern, _start(path), re.DOTALL)


def _table(header: bytes) -> Callable[[Path], object]:
    """One to which somebody has added a column is theirs."""
    return lambda path: re.match(
        rb"(?:\xef\xbb\xbf)?%b\r?\n" % header, _start(path).replace(b'"', b"")
    )


NEW = Kind("", lambda _: False)  # For what people go on to edit, which nothing replaces.
REPLAY = Kind("a replay", _is_replay)
BENCH_RUN = Kind("a saved run of bench", _is_bench_run)
PLOT = Kind("a plot by bench", _is_plot)
SCHEMA = Kind("a schema by cards schema", _is_schema)
REFERENCE = Kind("a reference by cards schema", _is_reference)
SHEET = Kind("a sheet by cards export", _is_sheet)
ARENA_PAGE = Kind("an arena's page", _page(rb"<h1>Spellstack arena</h1>"))
PLAYTEST_PAGE = Kind("a playtest's page", _page(rb"<h1>Spellstack playtest</h1>"))
CARD_PAGE = Kind("a page of cards", _page(rb'<section class="page">'))
STANDINGS = Kind(
    "an arena's standings",
    _table(
        b"bot,deck,games,wins,draws,losses,forfeits,concessions,"
        b"score,score_low,score_high,elo,elo_low,elo_high,choices,ms_per_choice"
    ),
)
GAMES = Kind(
    "an arena's table of games",
    _table(
        rb"game,winner,first,reason,detail,turns,"
        rb"(?:p\d+_(?:bot|deck|choices|seconds),)+seed,digest"
    ),
)
PLAYTEST_TABLE = Kind(
    "a playtest's table",
    _table(rb"kind,deck,name,value,copies,.*,seldom_played,games,score,[\w,]*,verdict"),
)
