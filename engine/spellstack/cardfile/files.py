"""A card file: any of cards, keywords, decks and scenarios, for one game."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError, Problem
from spellstack.effects import shapes
from spellstack.effects.shapes import CardError, Path, Shape, normal, quoted

FORMAT = 1
OUTLINE = f'{{"format": {FORMAT}, "cards": [...], "decks": [...]}}'

SECTIONS = {"cards": "card", "keywords": "keyword", "decks": "deck", "scenarios": "scenario"}
SHAPE = Shape(
    {
        "format": shapes.Field(int, f"the format's version, {FORMAT}"),
        "game": shapes.WORD.optional(),
        "about": shapes.TEXT.optional(),
        "$schema": shapes.ANYTHING.optional(),
        **{section: shapes.LIST.optional() for section in SECTIONS},
    }
)

NOT_CARDS = (".schema.json", ".replay.json")  # What our own tools leave among card files.

Paths = Iterable[str | PathLike[str]]


class CardFile:
    """A file whose outline is sound. Its entries are checked by whoever reads them."""

    def __init__(self, source: JsonFile) -> None:
        self.source = source
        self.name = source.name
        value = source.value
        version = value.get("format") if isinstance(value, dict) else None
        try:
            if type(version) is int and version != FORMAT:
                raise CardError(("format",), _other_format(version))
            if not isinstance(value, dict) or "id" in value:
                raise CardError((), f"a card file is an object such as {OUTLINE}")
            SHAPE.check(value, ())
        except CardError as error:
            raise CardFileError([source.problem(error.path, error.message)]) from None
        self.game: str | None = normal(value["game"]) if "game" in value else None

    @classmethod
    def read(cls, path: FilePath) -> "CardFile":
        return cls(JsonFile.read(path))

    def entries(self, section: str) -> Iterator[tuple[Path, Any]]:
        for index, raw in enumerate(self.source.value.get(section, [])):
            yield (section, index), raw

    def problem(self, path: Path, message: str, offset: int | None = None) -> Problem:
        """Names the card, deck, keyword or scenario that the path leads into."""
        if len(path) < 2 or path[0] not in SECTIONS or not isinstance(path[1], int):
            return self.source.problem(path, message, offset)
        section, index = str(path[0]), path[1]
        entries = self.source.value[section]
        raw = entries[index] if index < len(entries) else None
        label = raw.get("id", raw.get("name")) if isinstance(raw, dict) else None
        if not isinstance(label, str) or not label:
            label = f"#{index + 1}"
        label = label[: shapes.MAX_TEXT]
        return self.source.problem(path, message, offset, 2, card=label, kind=SECTIONS[section])

    def repeated_keys(self) -> list[Problem]:
        return [
            self.problem(path, f"the key {quoted(path[-1])} comes twice", offset)
            for path, offset in self.source.repeated()
        ]


def _other_format(version: int) -> str:
    advice = ": a newer Spellstack wrote it" if version > FORMAT else ""
    return f"this file has format {version}, and this Spellstack reads format {FORMAT}{advice}"


def find_files(paths: Paths) -> list[FilePath]:
    """The given files, and the .json files under the given folders, each once."""
    found: dict[FilePath, FilePath] = {}
    for given in map(FilePath, [paths] if isinstance(paths, str | PathLike) else paths):
        inside = _json_files(given) if given.is_dir() else [given]
        if not inside:
            raise CardFileError([Problem(str(given), "this folder holds no .json files")])
        for path in inside:
            found.setdefault(path.resolve(), path)
    return list(found.values())


def _json_files(folder: FilePath) -> list[FilePath]:
    return sorted(
        path
        for path in folder.rglob("*.[jJ][sS][oO][nN]")
        if path.is_file()
        and not path.name.endswith(NOT_CARDS)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
