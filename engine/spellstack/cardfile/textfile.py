"""The one place where a person's file becomes text."""

import re
from pathlib import Path

from spellstack.cardfile.problems import CardFileError, Problem

MAX_BYTES = 16 * 1024 * 1024

# With a second code page among these, a short file could be taken for the wrong one.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]|$")


def read_text(path: Path) -> str:
    return decode(path)[0]


def decode(path: Path) -> tuple[str, str]:
    """The text, whose lines end in "\\n", and its encoding as Python names it."""
    import chardet  # It takes 50 ms, which a game of built-in cards does not need.

    data = read_bytes(path)
    encoding = chardet.detect(
        data, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    if encoding is None:
        control = next(_CONTROL.finditer(data)).start()
        raise _not_text(path, data[:control], "is not text, or has a control character here")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(encoding)), encoding
    except UnicodeDecodeError as error:
        why = "is not UTF-8, UTF-16 or Windows-1252 here: save the file as UTF-8"
        raise _not_text(path, error.object[: error.start], why) from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(path, f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise refusal(path, f"is larger than the limit of {MAX_BYTES // 2**20} MiB")
    return data


def refusal(file: Path | str, why: str) -> CardFileError:
    return CardFileError([Problem(str(file), f"this file {why}")])


def _not_text(path: Path, before: bytes, why: str) -> CardFileError:
    line, column = before.count(b"\n") + 1, len(before) - before.rfind(b"\n")
    return CardFileError([Problem(str(path), f"this file {why}", line, column)])
