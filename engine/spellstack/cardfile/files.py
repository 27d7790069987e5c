"""A card file: any of cards, keywords, named effects, decks, scenarios and components."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path as FilePath
from typing import Any

from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError, Problem, capped, with_cause
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics, limited
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.versions import why_unreadable
from spellstack.text import MAX_TEXT, Budget, normal, quoted, sharing

FORMAT = 1
OUTLINE = f'{{"format": {FORMAT}, "cards": [...], "decks": [...]}}'

SECTIONS = {
    "cards": "card",
    "keywords": "keyword",
    "effects": "effect",
    "decks": "deck",
    "scenarios": "scenario",
}
COMPONENTS = "components"
_VERSION = shapes.Field(int, f"the format's version, {FORMAT}", part="format")
SHAPE = Shape(
    {
        "format": _VERSION.needed("The version of the file's format."),
        "game": shapes.WORD.of("game").optional(
            "The game. Without it, the one that the command is for."
        ),
        "about": shapes.TEXT.optional("A note for people."),
        "copies": shapes.FLAG.optional(
            "Its cards are copies, which give way to those of other files."
        ),
        "$schema": shapes.ANYTHING.optional("This schema, for editors. The engine ignores it."),
        "cards": shapes.LIST.of("card").optional(
            "Cards. One with the id of a built-in card replaces it."
        ),
        "keywords": shapes.LIST.of("own_keyword").optional(
            "Your own keywords, each a name for some abilities."
        ),
        "effects": shapes.LIST.of("own_effect").optional(
            "Your own verbs, each a name for some effects."
        ),
        "decks": shapes.LIST.of("deck").optional("Decks, of these cards and the built-in ones."),
        "scenarios": shapes.LIST.of("scenario").optional(
            "Tests, which `spellstack cards test` runs."
        ),
        COMPONENTS: shapes.OBJECT.of("components").optional(
            "What the game has besides cards, such as a map."
        ),
    }
)
_SUGGESTION_WORK = 500_000  # For the keys of one file.

NOT_CARDS = (".schema.json", ".replay.json")  # What our own tools leave among card files.

Paths = Iterable[str | PathLike[str]]


class CardFile:
    """A file whose outline is sound. Its entries are checked by whoever reads them.

    A `lenient` one need only be clear enough to read on in. What is wrong with it is its `errors`.
    A `stored` one holds the cards of a game that was played, which may have control characters.
    """

    def __init__(self, source: JsonFile, lenient: bool = False, stored: bool = False) -> None:
        self.source = source
        self._is_stored = stored
        self.name = source.name
        value = source.value
        version = value.get("format") if isinstance(value, dict) else None
        if type(version) is int and (why := why_unreadable("this file", version, FORMAT)):
            raise CardFileError([source.problem(("format",), why)])
        if not isinstance(value, dict) or "id" in value:
            raise CardFileError([source.problem((), f"a card file is an object such as {OUTLINE}")])
        self._diagnostics = diagnostics = Diagnostics()
        with sharing(Budget(_SUGGESTION_WORK)):
            self._outline: dict[str, Any] = diagnostics.check(SHAPE, value, ())
        self.errors = source.syntax_errors + self.problems((), limited(diagnostics.errors))
        if diagnostics.is_invalid(("game",)) or (self.errors and not lenient):
            raise CardFileError(self.errors)
        self.is_partial = diagnostics.is_flawed(())
        self.game: str | None = normal(self._outline["game"]) if "game" in self._outline else None
        self.holds_copies: bool = self._outline.get("copies", False)
        self.components: dict[str, Any] = self._outline.get(COMPONENTS, {})

    @classmethod
    def read(cls, path: FilePath) -> "CardFile":
        return cls(JsonFile.read(path))

    def entries(self, section: str) -> Iterator[tuple[Path, Any]]:
        for index, raw in enumerate(self._outline.get(section, [])):
            yield (section, index), raw

    def line_of(self, path: Path) -> int:
        return self.source.line_of(self._diagnostics.as_written(path))

    def problem(self, path: Path, message: str, offset: int | None = None) -> Problem:
        """Names the card, deck or other entry that the path leads into."""
        place = self._diagnostics.as_written(path)
        if len(path) < 2 or path[0] not in SECTIONS or not isinstance(path[1], int):
            return self.source.problem(place, message, offset)
        section, index = str(path[0]), path[1]
        entries = self._outline.get(section, [])
        raw = entries[index] if index < len(entries) else None
        name = raw.get("id", raw.get("name")) if isinstance(raw, dict) else None
        label = name[:MAX_TEXT] if name and isinstance(name, str) else f"#{index + 1}"
        return self.source.problem(place, message, offset, 2, card=label, kind=SECTIONS[section])

    def problems(self, path: Path, errors: Sequence[CardError]) -> list[Problem]:
        """For the errors of what is at that path."""
        return capped(errors, lambda e: with_cause(self.problem((*path, *e.path), e.message), e))

    def repeated_keys(self) -> list[Problem]:
        def placed(repeat: tuple[Path, int]) -> Problem:
            path, offset = repeat
            return self.problem(path, f"the key {quoted(path[-1])} comes twice", offset)

        return capped(list(self.source.repeated()), placed)

    def control_characters(self) -> list[Problem]:
        return [] if self._is_stored else self.problems((), list(self.source.control_errors()))


def find_files(paths: Paths) -> list[FilePath]:
    """The given files, and the .json files under the given folders, each once."""
    found: dict[FilePath, FilePath] = {}
    for given in map(FilePath, [paths] if isinstance(paths, str | PathLike) else paths):
        inside = files_in(given) if given.is_dir() else [given]
        if not inside:
            raise CardFileError([Problem(str(given), "this folder holds no .json files")])
        for path in inside:
            found.setdefault(path.resolve(), path)
    return list(found.values())


def files_in(folder: FilePath) -> list[FilePath]:
    return sorted(
        path
        for path in folder.rglob("*.[jJ][sS][oO][nN]")
        if path.is_file()
        and not path.name.endswith(NOT_CARDS)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
