"""Saves a command's output, and never over a file that is not of that output's kind."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import NamedTuple

from spellstack import SetupError
from spellstack_tools.files import atomic
from spellstack_tools.files.file_kinds import Kind, may_replace


class Output(NamedTuple):
    path: Path
    kind: Kind
    data: bytes


def check(*outputs: tuple[Path | None, Kind], inputs: Iterable[Path | None] = ()) -> None:
    """Before the work begins, refuses what `save` would, and a file that has two purposes."""
    taken = {os.path.realpath(path) for path in inputs if path}
    for path, kind in outputs:
        if path is None:
            continue
        with _saving(path):
            if atomic.is_stream(path):
                continue
            if (real := os.path.realpath(path)) in taken:
                raise SetupError(f"{path} is named for two purposes")
            taken.add(real)
            with atomic.staged(path, b""):
                _check_kind(path, kind)


def save(path: Path, kind: Kind, data: bytes) -> None:
    save_all([Output(path, kind, data)])


def save_all(outputs: Iterable[Output]) -> None:
    """No file is replaced until all have been written out in full, and checked."""
    temporaries: list[tuple[Path, Kind, Path]] = []
    with ExitStack() as held:
        for path, kind, data in outputs:
            with _saving(path):
                if atomic.is_stream(path):
                    atomic.write_stream(path, data)
                else:
                    temporaries.append((path, kind, held.enter_context(atomic.staged(path, data))))
        for path, kind, _ in temporaries:
            with _saving(path):
                _check_kind(path, kind)
        for path, _, temporary in temporaries:
            with _saving(path):
                atomic.commit(temporary, path)


def save_results(*outputs: Output) -> None:
    """For work that is kept nowhere else. What cannot go to its place gets another name."""
    failures = []
    for output in outputs:
        try:
            save(*output)
        except SetupError as error:
            spare = _rescue(output)
            failures.append(f"{error}. It was saved as {spare} instead" if spare else str(error))
    if failures:
        raise SetupError("\n".join(failures))


def make_folder(folder: Path) -> None:
    """Refuses one in which nothing could be saved."""
    try:
        atomic.make_folder(folder)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise SetupError(f"cannot save in {folder}: {error.strerror}") from None


def check_folder(folder: Path) -> None:
    """Refuses what `make_folder` would, and makes nothing."""
    make_folder(next(each for each in (folder, *folder.parents) if os.path.lexists(each)))


def _check_kind(path: Path, kind: Kind) -> None:
    if not may_replace(path, kind):
        what = f"is not {kind.name}" if kind.name else "is left as it is"
        raise SetupError(f"{path} is there already, and {what}: name another file")


def _rescue(output: Output) -> Path | None:
    """Saves it as the first of game-2.json, game-3.json and so on that is free."""
    path = output.path
    beside = [] if atomic.is_stream(path) else [path.parent]
    for folder in (*beside, Path(gettempdir())):
        with suppress(OSError):
            names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(2))
            spare = next(name for name in names if not os.path.lexists(name))
            atomic.write(spare, output.data, atomic.PRIVATE)
            return spare
    return None


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SetupError(f"cannot save to {path}: {error.strerror}") from None
