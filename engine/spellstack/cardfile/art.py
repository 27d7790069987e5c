"""Reads the pictures that a card file names. Only an author's tools do, and never a game."""

import os
import re
from collections.abc import Container, Iterator
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.metadata import metadata_of
from spellstack.cardfile.problems import Problem
from spellstack.effects.syntax.shapes import CardError
from spellstack.text import nearest, normal, quoted

MAX_BYTES = 4 * 2**20

# How each begins and ends. SVG is not among them, since it can hold scripts and links.
_FORMATS = {
    "image/png": rb"\x89PNG\r\n\x1a\n\0\0\0\rIHDR.*IEND\xaeB`\x82",
    "image/jpeg": rb"\xff\xd8\xff(?>.*?\xff\xda).*\xff\xd9",
    "image/gif": rb"GIF8[79]a.{7}.*\0;\Z",
    "image/webp": rb"RIFF(....)WEBPVP8[ LX]",
}


class Image(NamedTuple):
    media_type: str
    data: bytes


def art_in(
    file: CardFile, catalogue: Catalogue, ids: Container[str]
) -> Iterator[tuple[str, Image | Problem]]:
    """For each of those cards that is in the file and names a picture, its id and what is there."""
    for path, raw in () if file.holds_copies else file.entries("cards"):
        has_art = isinstance(raw, dict) and "art" in raw
        entry = catalogue.cards.get(normal(str(raw.get("id")))) if has_art else None
        if entry is None or entry.card.id not in ids or entry.raw != raw:
            continue
        card_type = catalogue.vocabulary.types[entry.card.info.type]
        if name := metadata_of(raw, card_type).get("art"):
            try:
                yield entry.card.id, _read(Path(file.name).parent, name)
            except CardError as error:
                yield entry.card.id, file.problem((*path, "art"), f"{quoted(name)} {error.message}")


def _read(folder: Path, name: str) -> Image:
    path = Path(os.path.realpath(folder.joinpath(*PureWindowsPath(name).parts)))
    if not path.is_relative_to(os.path.realpath(folder)):
        raise CardError((), "is a link to something outside the card file's folder")
    try:
        if not path.is_file():  # To open a pipe would wait for ever.
            raise CardError((), f"is no file in the card file's folder{_suggestion(path)}")
        with path.open("rb") as opened:
            data = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise CardError((), f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise CardError((), f"is larger than the limit of {MAX_BYTES // 2**20} MiB for a picture")
    for media_type, pattern in _FORMATS.items():
        found = re.match(pattern, data, re.DOTALL)
        # A WebP file has no mark at its end, but states its length.
        if found and all(
            int.from_bytes(size, "little") + 8 <= len(data) for size in found.groups()
        ):
            return Image(media_type, data)
    raise CardError((), "is not a whole PNG, JPEG, GIF or WebP image")


def _suggestion(missing: Path) -> str:
    beside = missing.parent.iterdir() if missing.parent.is_dir() else ()
    names = {path.name.lower(): path.name for path in beside if path != missing}
    near = nearest(missing.name.lower(), names)
    return f"; did you mean {quoted(names[near])}?" if near else ""
