"""Notices when card files are saved, added or removed."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from spellstack import CardFileError
from spellstack.cardfile.files import find_files

POLL_SECONDS = 0.2
MOST_NAMED = 3

Stamps = dict[str, tuple[int, ...]]


def saves(paths: Sequence[str | Path]) -> Iterator[list[str]]:
    """Yields at once, and then the names of what has changed, once it has stopped changing."""
    reported = _stamps(paths)
    yield []
    latest = reported
    while True:
        time.sleep(POLL_SECONDS)
        earlier, latest = latest, _stamps(paths)
        if latest == earlier != reported:
            names = sorted(n for n in {*latest, *reported} if latest.get(n) != reported.get(n))
            reported = latest
            yield names if len(names) <= MOST_NAMED else [f"{len(names)} files"]


def _stamps(paths: Sequence[str | Path]) -> Stamps:
    stamps: Stamps = {}
    for path in paths:
        with suppress(CardFileError, OSError):  # The next check says what is wrong.
            for file in find_files([path]):
                stat = file.stat()
                # An editor may put another file in its place, with the same size and time.
                stamps[str(file)] = stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    return stamps
