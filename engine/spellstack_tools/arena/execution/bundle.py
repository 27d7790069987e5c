"""Takes a plan to another machine, with the files of its bots. Its cards are pinned in it."""

import os
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from spellstack import SetupError
from spellstack_tools.arena.entrants.sources import python_files, read
from spellstack_tools.arena.plan import Entrant, Plan

MOST_BYTES = 64 * 2**20


class Bundle(NamedTuple):
    plan: Plan
    files: dict[str, tuple[bytes, int]]  # The content and mode of each, by its whole path.

    def unpack(self, root: Path) -> Plan:
        """Files lie under `root` as they lay under /, so that paths between them still hold."""
        for path, (content, mode) in self.files.items():
            (file := _under(root, path)).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            file.chmod(mode)
        moved = [
            replace(each, folder=str(_under(root, each.folder))) for each in self.plan.entrants
        ]
        for entrant in moved:
            Path(entrant.folder).mkdir(parents=True, exist_ok=True)
        return replace(self.plan, entrants=tuple(moved))


def make_bundle(plan: Plan, extras: Sequence[Path]) -> Bundle:
    """`extras` are more files and folders, such as a bot's data."""
    paths = [path for each in plan.entrants for path in python_files(each.bot, Path(each.folder))]
    for extra in extras:
        if not (extra.is_dir() or extra.is_file()):
            raise SetupError(f"there is no file or folder {extra} to ship")
    files, size = {}, 0
    for path in filter(Path.is_file, chain(paths, extras, *(each.rglob("*") for each in extras))):
        if (size := size + path.stat().st_size) > MOST_BYTES:
            limit = f"{MOST_BYTES // 2**20} MiB"
            raise SetupError(f"with {path}, the files to ship pass the limit of {limit}")
        files[os.path.abspath(path)] = read(path), path.stat().st_mode & 0o700 | 0o600  # noqa: PTH100
    return Bundle(replace(plan, entrants=tuple(map(_resolved, plan.entrants))), files)


def _resolved(entrant: Entrant) -> Entrant:
    if not entrant.fingerprint:
        return entrant
    file = Path(entrant.folder, entrant.bot).resolve()
    return replace(entrant, bot=os.path.relpath(file, entrant.folder))


def _under(root: Path, path: str) -> Path:
    return root / os.path.normpath(path).lstrip("/")
