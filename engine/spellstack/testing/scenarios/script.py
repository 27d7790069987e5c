"""A scenario's steps laid out in a row, with each `repeat` unrolled and the `timed` part found."""

from collections.abc import Sequence
from typing import Any

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT, Diagnostics
from spellstack.effects.syntax.shapes import CardError, Path, Shape
from spellstack.kernel.events import KIND_NAMES

MAX_STEPS = 500_000

_REPEAT = Shape({"repeat": shapes.COUNT, "steps": shapes.LIST})
_TIMED = Shape({"timed": shapes.LIST, "per": shapes.WORD.optional()})

Line = tuple[Path, Any]  # A step, and its place in the scenario: ("steps", 2, "steps", 0).


class Script:
    """`timed` holds the numbers of some of its `lines`: of all, if none is marked.

    `per` is the kind of event that a benchmark counts; empty for items that leave the stack.
    """

    def __init__(self, steps: Sequence[Any], diagnostics: Diagnostics = STRICT) -> None:
        self._diagnostics = diagnostics
        self.lines: list[Line] = []
        self.written: list[Line] = []  # Each once, even if it is repeated no times.
        self.per = ""
        self._marked: range | None = None
        self._add(steps, ("steps",), is_repeated=False)
        self.timed = range(len(self.lines)) if self._marked is None else self._marked

    def _add(self, steps: Sequence[Any], path: Path, is_repeated: bool) -> None:
        for at, raw in enumerate(steps):
            if isinstance(raw, dict) and "repeat" in raw:
                self._add_repeat(raw, (*path, at))
            elif isinstance(raw, dict) and "timed" in raw:
                if is_repeated:
                    self._refuse((*path, at), 'put the "repeat" inside the "timed" part')
                self._add_timed(raw, (*path, at))
            else:
                self.lines.append(((*path, at), raw))
                self.written.append(self.lines[-1])

    def _refuse(self, path: Path, message: str) -> None:
        self._diagnostics.add(CardError(path, message))

    def _add_repeat(self, raw: dict[str, Any], path: Path) -> None:
        raw = self._diagnostics.check(_REPEAT, raw, path)
        start = len(self.lines)
        self._add(raw["steps"], (*path, "steps"), is_repeated=True)
        if start + (len(self.lines) - start) * raw["repeat"] > MAX_STEPS:
            self._refuse((*path, "repeat"), f"a scenario can take at most {MAX_STEPS} steps")
        else:
            self.lines[start:] = self.lines[start:] * raw["repeat"]

    def _add_timed(self, raw: dict[str, Any], path: Path) -> None:
        raw = self._diagnostics.check(_TIMED, raw, path)
        if self._marked is not None:
            self._refuse(path, 'a scenario can have only one "timed" part')
        if "per" in raw:
            place = (*path, "per")
            self.per = self._diagnostics.key_of(KIND_NAMES, "kind of event", raw["per"], place)
        start, self._marked = len(self.lines), range(0)
        self._add(raw["timed"], (*path, "timed"), is_repeated=False)
        self._marked = range(start, len(self.lines))
