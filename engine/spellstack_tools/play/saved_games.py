"""The games that a person has left and may come back to: a folder for each."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from platformdirs import user_state_path

from spellstack import FormatError, SetupError
from spellstack.kernel.versions import check_format
from spellstack_tools.files import atomic

VERSION = 1
FILE = "seat.json"


class SavedBot(msgspec.Struct, frozen=True):
    name: str
    folder: str  # Where its name's paths start.
    token: str


class SeatFile(msgspec.Struct, frozen=True, kw_only=True):
    """Either a server has the game, or the journal beside this file does."""

    format: int = VERSION
    game: str
    about: str
    token: str
    address: str = ""
    key: str = ""
    tls: str = ""
    bots: dict[int, SavedBot] = {}
    save: str = ""  # Where its replay is to go.
    timeout: float | None = None  # For the bots. None is no limit.


class SavedGame(NamedTuple):
    folder: Path
    file: SeatFile
    left_at: float


class _Header(msgspec.Struct):
    format: int


@contextmanager
def new_folder() -> Iterator[Path | None]:
    """Only its owner can read it, as it will hold secrets. None if nothing can be saved.

    It is deleted again unless a seat file has been written in it."""
    folder = None
    with suppress(OSError):
        atomic.make_folder(_home())
        made = Path(tempfile.mkdtemp(prefix="", dir=_home()))
        atomic.sync_folder(_home())
        folder = made
    try:
        yield folder
    finally:
        if not is_saved(folder):
            delete(folder)


def is_saved(folder: Path | None) -> bool:
    return folder is not None and (folder / FILE).exists()


def write(folder: Path, file: SeatFile) -> bool:
    try:
        atomic.write(folder / FILE, msgspec.json.encode(file), atomic.PRIVATE)
    except OSError:
        return False
    return True


def delete(folder: Path | None) -> None:
    if folder:
        shutil.rmtree(folder, ignore_errors=True)


def set_aside(folder: Path) -> None:
    """It is offered no more, but nothing in it is lost."""
    with suppress(OSError):
        (folder / FILE).rename(folder / f"{FILE}.old")


def save_last_replay(replay: bytes) -> Path | None:
    """In place of the one before."""
    with suppress(OSError):
        atomic.write(path := _home().parent / "last-game.json", replay, atomic.PRIVATE)
        return path
    return None


def listed() -> list[SavedGame]:
    """The latest first. Those that cannot be read are left as they are."""
    games = []
    for path in _files():
        with suppress(FormatError):
            games.append(_read(path))
    return games


def latest() -> SavedGame:
    for path in _files():
        return _read(path)
    raise SetupError("you have no unfinished game")


def _files() -> list[Path]:
    with suppress(OSError):
        return sorted(_home().glob(f"*/{FILE}"), key=os.path.getmtime, reverse=True)
    return []


def _read(path: Path) -> SavedGame:
    try:
        data = path.read_bytes()
        check_format(str(path), msgspec.json.decode(data, type=_Header).format, VERSION)
        file = msgspec.json.decode(data, type=SeatFile)
        return SavedGame(path.parent, file, path.stat().st_mtime)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise FormatError(f"cannot read the unfinished game {path}: {error}") from None


def _home() -> Path:
    return user_state_path("spellstack") / "games"
