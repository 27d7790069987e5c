"""The line of a file that an error is about, with a mark under its column."""

from collections.abc import Mapping

from rich.cells import cell_len

from spellstack.cardfile.problems import Problem
from spellstack_wire.text import printable

BEFORE, AFTER = 50, 40  # Characters on each side of the column.


class Excerpts:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._lines: dict[str, list[str]] = {}

    def of(self, problem: Problem) -> list[str]:
        if problem.line is None or problem.column is None or problem.file not in self._texts:
            return []
        if problem.file not in self._lines:
            self._lines[problem.file] = self._texts[problem.file].replace("\t", " ").split("\n")
        line, at = self._lines[problem.file][problem.line - 1], problem.column - 1
        head = line[max(at - 2 * BEFORE, 0) : at].lstrip()
        head = head if len(head) <= BEFORE else f"...{head[-BEFORE:]}"
        tail = line[at : at + AFTER] + ("..." if len(line) > at + AFTER else "")
        if not (head + tail).strip():
            return []
        return [f"    {head}{tail}".rstrip(), f"    {' ' * cell_len(printable(head))}^"]
