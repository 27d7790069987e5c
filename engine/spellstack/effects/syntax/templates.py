"""What an author defines once for many cards: a keyword or a named effect, with its parameters.

Each use is read as a copy of the body, with the arguments filled in. `Expansions` remembers who
wrote each place of such a copy, which decides what its names mean and whose its mistakes are.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, Final, NoReturn, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape, card_error
from spellstack.text import Budget, normal

# The sections of a card file that hold templates.
KEYWORDS: Final = "keywords"
EFFECTS: Final = "effects"

MAX_CARD_BYTES: Final = 64 * 1024
MAX_DEPTH: Final = 80
MAX_PARAMETERS: Final = 16

MARK: Final = "$"  # It begins a parameter's name in a body.
BLANK: Final = re.compile(r"\{(\w+|\.\.\.)\}")  # A parameter's place in text for players.
PLURAL: Final = "s"  # The blank for a noun's ending: nothing if the blank before it is 1.
SPELT_OUT: Final = "..."  # The blank for a named effect's generated text.

SORTS: Final[dict[str, Field]] = {
    "amount": shapes.AMOUNT,
    "selector": shapes.THINGS,
    "filter": shapes.FILTER,
    "word": shapes.WORD,
    "cost": shapes.COST,
    "condition": shapes.CONDITION,
    "effects": shapes.EFFECTS,
}


@final
@dataclass(eq=False)
class Parameter:
    sort: str
    default: Any = None


@final
@dataclass(eq=False)
class Template:
    section: str
    name: str
    body: list[Any]
    parameters: dict[str, Parameter] = field(default_factory=dict)
    text: str = ""

    def key(self) -> tuple[str, str]:
        return self.section, self.name

    def fields(self) -> dict[str, Field]:
        """The keys with which a use gives its arguments."""
        return {
            key: SORTS[each.sort] if each.default is None else SORTS[each.sort].optional()
            for key, each in self.parameters.items()
        }

    def shape(self, key: str) -> Shape:
        return Shape({key: shapes.WORD, **self.fields()})

    def is_closed(self) -> bool:
        """Whether its names are its own. A keyword with no parameters shares its card's."""
        return self.section == EFFECTS or bool(self.parameters)


@final
@dataclass(eq=False)
class Expansion:
    """One use of a template."""

    template: Template
    caller: Expansion | None  # The one in whose body the use was written.
    written: Path  # Where its body would stand, were it written out at the use.
    suffix: str  # Sets its names apart from all others. No word has a space.


@final
class Expansions:
    """Those of one card."""

    def __init__(self) -> None:
        self.bodies: dict[Path, Expansion] = {}
        self.copies: dict[Path, Path] = {}  # Each place that holds a copy of another.
        self.bytes_left = MAX_CARD_BYTES

    def origin(self, path: Path) -> tuple[Expansion | None, Path]:
        """In whose body a place was written, if not on the card, and where."""
        depth = len(path) if self.bodies else 0
        while depth > 0:
            start = path[:depth]
            if start in self.copies:
                path = (*self.copies[start], *path[depth:])
                depth = len(path)
            elif start in self.bodies:
                return self.bodies[start], (*self.bodies[start].written, *path[depth:])
            else:
                depth -= 1
        return None, path

    def expand(
        self, template: Template, use: Path, root: Path, given: dict[str, Any], quota: Budget
    ) -> list[Any]:
        """The body as it is to be read at `root`, for the arguments that are `given` at `use`."""
        caller = self.origin(use)[0]
        _refuse_recursion(template, caller, use)
        if root not in self.bodies:  # Some places are read twice.
            suffix = f" {len(self.bodies)}" if template.is_closed() else ""
            self.bodies[root] = Expansion(template, caller, self.origin(root)[1], suffix)
        if not template.is_closed():
            return template.body
        filler = _Filler(self, template, use, given, quota)
        return filler.fill_list(template.body, root)

    def spend(self, size: int, use: Path, quota: Budget) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            _refuse(use, f"this is larger than the limit of {MAX_CARD_BYTES // 1024} KiB")
        if not quota.spend(size):
            _refuse(use, "these cards together are larger than their limit")

    def attribute(self, diagnostics: Diagnostics) -> None:
        """Moves each error to the place where it was written, and keeps it once."""
        found: dict[tuple[Path, str], CardError] = {}
        for error in diagnostics.errors:
            owner, written = self.origin(error.path)
            if written != error.path and diagnostics.is_invalid(written):
                continue
            error.path = written
            while owner is not None:
                error.templates.insert(0, owner.template.key())
                if error.kind == shapes.TOO_LARGE:
                    error.path = owner.written
                owner = owner.caller
            if error.kind != shapes.TOO_LARGE:
                found.setdefault((error.path, error.message), error)
            elif (
                (),
                "",
            ) not in found:  # It is said once, and any of the templates may be to blame.
                error.templates = [each.template.key() for each in self.bodies.values()]
                found[(), ""] = error
        diagnostics.errors = list(found.values())


def _refuse(use: Path, why: str) -> NoReturn:
    raise card_error(use, f"with named effects and keywords written out, {why}", shapes.TOO_LARGE)


def _refuse_recursion(template: Template, caller: Expansion | None, use: Path) -> None:
    chain = [template.name]
    while caller is not None:
        chain.insert(0, caller.template.name)
        if caller.template.key() == template.key():
            message = f"{template.name} cannot use itself: {' uses '.join(chain)}"
            raise card_error(use, message, shapes.RECURSION, template.name)
        caller = caller.caller


@final
class _Filler:
    """Copies a body. It counts as it goes, since each use may multiply its arguments."""

    def __init__(
        self, all_: Expansions, template: Template, use: Path, given: dict[str, Any], quota: Budget
    ) -> None:
        self.expansions = all_
        self.parameters = template.parameters
        self.use = use
        self.given = given
        self.quota = quota

    def fill_list(self, items: list[Any], path: Path) -> list[Any]:
        filled: list[Any] = []
        for item in items:
            key = self._key(item)
            if key and self.parameters[key].sort == "effects":
                for at, effect in enumerate(self._value(key)):
                    filled.append(self._place(effect, (*path, len(filled)), (key, at)))
            else:
                filled.append(self._fill(item, (*path, len(filled))))
        return filled

    def _fill(self, value: Any, path: Path) -> Any:
        if isinstance(value, str) and MARK in value:
            return self._fill_word(value, path)
        self._count(value, path)
        if isinstance(value, list):
            return self.fill_list(value, path)
        if not isinstance(value, dict):
            return value
        filled: dict[str, Any] = {}
        for key, item in value.items():
            word = self._joined(key) if MARK in key else key
            filled[word] = self._fill(item, (*path, word))
        return filled

    def _fill_word(self, word: str, path: Path) -> Any:
        first, dot, rest = word.partition(".")
        key = self._key(first)
        if not key:
            return self._place(self._joined(word), path, ())
        value = self._value(key)
        if not dot:
            return self._place(value, path, (key,))
        if isinstance(value, str):
            return self._place(self._joined(word), path, (key,))
        return {"total": self._joined(rest), "of": self._place(value, (*path, "of"), (key,))}

    def _joined(self, word: str) -> str:
        """Such as "self.counters.$kind"."""
        parts = word.split(".")
        for at, part in enumerate(parts):
            if (key := self._key(part)) and isinstance(self._value(key), str):
                parts[at] = self._value(key)
                self._count(parts[at], ())
        return ".".join(parts)

    def _key(self, value: Any) -> str:
        key = normal(value[1:]) if isinstance(value, str) and value.startswith(MARK) else ""
        return key if key in self.parameters else ""

    def _value(self, key: str) -> Any:
        return self.given.get(key, self.parameters[key].default)

    def _place(self, value: Any, path: Path, argument: Path) -> Any:
        """A default counts as a part of the body."""
        if argument and argument[0] in self.given:
            self.expansions.copies[path] = (*self.use, *argument)
        pending = [(value, path)]
        for item, place in pending:
            self._count(item, place)
            if isinstance(item, dict):
                pending.extend([(inner, (*place, key)) for key, inner in item.items()])
            elif isinstance(item, list):
                pending.extend([(inner, (*place, 0)) for inner in item])
        return value

    def _count(self, value: Any, path: Path) -> None:
        """About what a value takes as JSON, without the values inside it."""
        size = 2 + (len(value) if isinstance(value, str) else 0)
        if isinstance(value, dict):
            size += sum([len(key) + 4 for key in value])
        self.expansions.spend(size, self.use, self.quota)
        if len(path) > MAX_DEPTH:
            _refuse(self.use, f"this is nested deeper than the limit of {MAX_DEPTH}")
