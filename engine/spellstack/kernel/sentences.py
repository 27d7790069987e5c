"""Fills in the blanks of a sentence, as `str.format` does, but parses each sentence only once."""

from string import Formatter
from typing import Final, final

from mypy_extensions import i64


@final
class Part:
    """Some words, and the blank after them."""

    def __init__(self, words: str, blank: i64, spec: str) -> None:
        self.words: Final = words
        self.blank: Final = blank  # Its index, or -1 for none.
        self.spec: Final = spec


@final
class Blanks:
    """The names that some sentences may have in braces."""

    def __init__(self, *names: str) -> None:
        self._names: Final = names
        self._parsed: Final[dict[str, list[Part]]] = {}

    def fill(self, sentence: str, values: list[object]) -> str:
        """`values` has one for each name."""
        parts = self._parsed.get(sentence)
        if parts is None:
            parts = self._parsed[sentence] = self._parse(sentence)
        pieces: list[str] = []
        for part in parts:
            pieces.append(part.words)
            if part.blank >= 0:
                value = values[part.blank]
                pieces.append(format(value, part.spec) if part.spec else str(value))
        return "".join(pieces)

    def _parse(self, sentence: str) -> list[Part]:
        indexes = {name: index for index, name in enumerate(self._names)}
        return [
            Part(words, -1 if name is None else indexes[name], spec or "")
            for words, name, spec, _ in Formatter().parse(sentence)
        ]
