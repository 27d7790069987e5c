"""JSON as people save it, with the line and column of every value on demand.

The standard library parses it, since that can notice a repeated key. Later errors carry only a
JSON path, which `JsonFile.problem` turns into a line by scanning the text again.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any

from spellstack.cardfile.control_characters import PROSE_KEYS, control_errors
from spellstack.cardfile.problems import CardFileError, Problem, capped, field_name
from spellstack.cardfile.syntax_errors import STRING, JsonError, diagnose, without_errors
from spellstack.cardfile.textfile import read_text, refusal
from spellstack.effects.syntax.shapes import CardError, Path
from spellstack_wire.text import CONTROL_IN_PROSE

MAX_DEPTH = 64
MAX_DIGITS = 15

_HUGE = 1e15

_TOKEN = re.compile(rf'{STRING}|[{{}}\[\],:]|[^\s{{}}\[\],:"]+')
_TO_BRACKET = re.compile(rf'(?:{STRING}|[^"{{}}\[\]]++)*+(?:([{{\[])|([}}\]])|\Z)', re.DOTALL)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class JsonFile:
    """A `lenient` one is read despite comments, misplaced commas and wrong quotes."""

    def __init__(self, name: str, text: str, lenient: bool = False) -> None:
        self.name = name
        self.text = text
        self.syntax_errors: list[Problem] = []
        self._json = text  # With its syntax errors corrected.
        self._has_repeats = False
        self.value = self._parse()
        if self.syntax_errors and not lenient:
            raise CardFileError(self.syntax_errors)

    @classmethod
    def read(cls, path: FilePath) -> "JsonFile":
        return cls(str(path), read_text(path))

    def problem(
        self, path: Path, message: str, offset: int | None = None, within: int = 0, **about: Any
    ) -> Problem:
        """A problem at a path. Its field leaves out the first `within` keys."""
        line, column = self._place(self._offset(path) if offset is None else offset)
        return Problem(self.name, message, line, column, field=field_name(path[within:]), **about)

    def repeated(self) -> Iterator[tuple[Path, int]]:
        """The path and offset of each key that comes a second time in its object."""
        seen: set[Path] = set()
        doubled: set[Path] = set()
        for path, offset in self._walk() if self._has_repeats else ():
            if path in seen:
                doubled.add(path)
                if path[:-1] not in doubled:
                    yield path, offset
            seen.add(path)

    def control_errors(self, prose_keys: Container[str] = PROSE_KEYS) -> Iterator[CardError]:
        # A string holds a tab or a line break only by an escape. Most files need no search.
        if "\\" in self.text or CONTROL_IN_PROSE.search(self.text):
            yield from control_errors(self.value, prose_keys)

    def _parse(self) -> Any:
        if not self.text.strip():
            raise refusal(self.name, "is empty")
        try:
            value = self._load()
        except json.JSONDecodeError:
            value = self._load_despite_errors()
        if half := _SURROGATE.search(self._json):
            try:
                json.dumps(value, ensure_ascii=False).encode()
            except UnicodeEncodeError:
                message = "a \\u escape here is only half of a character"
                raise CardFileError([self.problem((), message, half.start())]) from None
        return value

    def _load(self) -> Any:
        self._check_depth()
        return json.loads(
            self._json,
            object_pairs_hook=self._object,
            parse_float=_float,
            parse_int=_integer,
            parse_constant=str,
        )

    def _load_despite_errors(self) -> Any:
        self._json, errors = without_errors(self.text)
        try:
            value = self._load()
        except json.JSONDecodeError as error:
            last = diagnose(self._json, error)
            errors = [each for each in errors if each.offset < last.offset]
            raise CardFileError(self._problems(errors) + self._problems([last])) from None
        self.syntax_errors = self._problems(errors)
        return value

    def _problems(self, errors: list[JsonError]) -> list[Problem]:
        return capped(errors, lambda each: self.problem((), each.message, each.offset))

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        value = dict(pairs)
        self._has_repeats |= len(value) < len(pairs)
        return value

    def _check_depth(self) -> None:
        depth = 0
        for token in _TO_BRACKET.finditer(self._json):
            depth += bool(token[1]) - bool(token[2])
            if depth > MAX_DEPTH:
                message = f"nested deeper than the limit of {MAX_DEPTH}"
                raise CardFileError([self.problem((), message, token.start(1))])

    def line_of(self, path: Path) -> int:
        return self._place(self._offset(path))[0]

    def _place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))]

    def _offset(self, path: Path) -> int:
        """Where a value's key is, or the nearest thing around it that the file has."""
        while path and path not in self._offsets:
            path = path[:-1]
        return self._offsets.get(path, 0)

    @cached_property
    def _offsets(self) -> dict[Path, int]:
        return dict(self._walk())

    def _walk(self) -> Iterator[tuple[Path, int]]:
        path: list[str | int] = []
        previous = ""
        for token in _TOKEN.finditer(self._json):
            text = token[0]
            if text in "}]":
                path.pop()
            elif previous in ("{", ",") and isinstance(path[-1], str):
                path[-1] = json.loads(text)
                yield tuple(path), token.start()
            elif previous in ("[", ",") and isinstance(path[-1], int):
                path[-1] += 1
                yield tuple(path), token.start()
            if text in "{[":
                path.append("" if text == "{" else -1)
            previous = text


def _float(text: str) -> float | int:
    number = max(min(float(text), _HUGE), -_HUGE)
    return int(number) if number.is_integer() and abs(number) < _HUGE else number


def _integer(text: str) -> int | float:
    # A number this long is refused by whatever field holds it, without being worked out.
    return int(text) if len(text) <= MAX_DIGITS else _HUGE
