"""Finds the files that make up a Python bot: its own, and the modules beside it that it imports."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path

from spellstack import SetupError
from spellstack_tools.arena.plan import Entrant


def python_files(bot: str, folder: Path) -> list[Path]:
    """None for a built-in bot or a command."""
    main = folder / bot
    if not (bot.endswith(".py") and main.is_file()):
        return []
    home, found = main.resolve().parent, [main.resolve()]
    for file in found:
        for name in _imports(file):
            for module in [home / f"{name}.py", *sorted((home / name).rglob("*.py"))]:
                if module.is_file() and module not in found:
                    found.append(module)
    return found


def fingerprint(bot: str, folder: Path) -> str:
    digests = [hashlib.sha256(read(file)).digest() for file in python_files(bot, folder)]
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16] if digests else ""


def check_unchanged(entrant: Entrant) -> None:
    if entrant.fingerprint != fingerprint(entrant.bot, Path(entrant.folder)):
        raise SetupError(
            f"{entrant.name} has changed or gone since this run began, and its results would be "
            "a mixture: put it back to resume, or start a new run in another file"
        )


def read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise SetupError(f"cannot read {file}: {error.strerror}") from None


def _imports(file: Path) -> Iterator[str]:
    try:
        tree = ast.parse(read(file))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # Loading it will say so.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
