"""Collects the errors in one card, deck or scenario during a single pass, as a compiler does.

A reader goes on after an error: with the word that a typo stands for, or else with a placeholder.
An error that may only follow from a placeholder is not reported.
"""

from collections.abc import Callable, Collection, Container, Iterable
from typing import Any, Final, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape, card_error
from spellstack.text import normal, words_in

MOST_ERRORS: Final = 50  # That are reported of one card, deck, scenario or component.

MAY_BE_MORE: Final = "there may be more mistakes here: mend the others, and check again"
PLACEHOLDER_WORD: Final = "_"
ANY_KEY: Final = ""  # `names_in` finds the value of an unknown key under this one.

_MOST_KEYS: Final = 20  # More than any sound object has.
_PLACEHOLDERS: Final[list[Any]] = [1, PLACEHOLDER_WORD, False, [], {}, [1, 1]]


def follow_on() -> CardError:
    """Ends the reading of a part, whose mistake has been reported."""
    return card_error((), "", shapes.FOLLOW_ON)


def _every_word(path: Path, value: Any) -> Iterable[str]:
    return words_in(value)


@final
class Diagnostics:
    """`with diagnostics:` notes a CardError and goes on after the block. A `strict` one raises.

    `unavailable` has the names of what is broken elsewhere: to use one is no mistake.
    `names_in` gives the names that a value might have declared, had it been read. Errors past
    `MOST_ERRORS` get no suggestions, and are dropped unless it `counts_all`.
    """

    def __init__(
        self,
        unavailable: Container[str] = (),
        names_in: Callable[[Path, Any], Iterable[str]] = _every_word,
        *,
        strict: bool = False,
        counts_all: bool = False,
    ) -> None:
        self.errors: list[CardError] = []  # Their paths have the keys as they were written.
        self.failed = False  # Even if there is nothing to report.
        self.lost: set[str] = set()  # Names whose declarations are broken.
        self.corrections: dict[tuple[Path, str], str] = {}  # What to read for a word at a place.
        self.tainted = False  # The part that is being read has a placeholder in it.
        self._unavailable = unavailable
        self._names_in = names_in
        self._is_strict = strict
        self._counts_all = counts_all
        self._seen: set[tuple[Path, str]] = set()
        self._typed: dict[Path, str] = {}  # How each corrected key was written.
        self._invalid: set[Path] = set()  # Nothing more is said of these places,
        self._flawed: set[Path] = set()  # and these, which are around them, are held to no rule.

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, CardError):
            self.add(error)
        return isinstance(error, CardError)

    # Reporting

    def add(self, error: CardError, is_doubtful: bool = False) -> None:
        """If it `is_doubtful`, a broken rule is put down to some earlier mistake."""
        if self._is_strict:
            raise error
        self.failed = True
        if error.kind == shapes.FOLLOW_ON:
            return
        path, is_rule = self.as_written(error.path), error.kind == shapes.RULE
        if is_rule:
            follows = is_doubtful or path in self._flawed
            self._mark_flawed(path)
        else:
            follows = error.kind == shapes.UNKNOWN_WORD and error.word in self._unavailable
        is_new = (path, error.message) not in self._seen  # Some places are read twice.
        has_room = self._counts_all or not self.is_full()
        if is_new and has_room and not follows and not self.is_invalid(path):
            self._seen.add((path, error.message))
            error.path = path
            self.errors.append(error.with_traceback(None))

    def unknown(self, path: Path, what: str, word: str, known: Collection[str]) -> str:
        """Reports a word. Returns the one that was surely meant, or else nothing."""
        is_wanted = not self.is_full() and not self.is_invalid(path)
        error = shapes.unknown_word(path, what, word, known if is_wanted else ())
        self.add(error)
        if error.word in self._unavailable or not error.meant:
            self.invalidate(path, None)
            return ""
        self._invalid.add(self.as_written(path))
        return error.meant

    def invalidate(self, path: Path, value: Any) -> None:
        """Notes that the value at a place is left out, or has a placeholder."""
        self.failed = self.tainted = True
        self._invalid.add(self.as_written(path))
        self.abandon(path, value)

    def abandon(self, path: Path, value: Any) -> None:
        """Notes that a value has not been read to its end."""
        self._mark_flawed(self.as_written(path))
        self.lost.update(self._names_in(path, value))

    def _mark_flawed(self, path: Path) -> None:
        self._flawed.update([path[:depth] for depth in range(len(path) + 1)])

    # What is known

    def is_full(self) -> bool:
        return len(self.errors) >= MOST_ERRORS

    def is_invalid(self, path: Path) -> bool:
        """Whether a place is, or is inside, one that is known to be wrong."""
        written = self.as_written(path)
        return any(written[:depth] in self._invalid for depth in range(len(path) + 1))

    def is_flawed(self, path: Path) -> bool:
        """Whether there is more than a corrected typo at a place, or inside it."""
        return self.failed and self.as_written(path) in self._flawed

    def as_written(self, path: Path) -> Path:
        if not self._typed:
            return path
        written: Path = ()
        for key in path:
            written = (*written, self._typed.get((*written, key), key))
        return written

    # Checking

    def check(self, shape: Shape, value: Any, path: Path) -> Any:
        """The object, or a copy that has the shape and is as like it as can be."""
        if shape.accepts(value):
            return value
        if not isinstance(value, dict):
            value = self.expect(shapes.OBJECT.of(shape), value, path)
        for key in [key for key in value if key not in shape.fields]:
            if not self.is_full():
                error = shapes.unknown_key(path, key, shape.fields)
                self.add(error)
                value = self._renamed(value, path, key, error.meant)
        strays = [key for key in value if key not in shape.fields]
        for key in strays:
            self.invalidate((*path, key), {ANY_KEY: value[key]})
        checked = {
            key: self.expect(shape.fields[key], item, (*path, key))
            for key, item in value.items()
            if key in shape.fields
        }
        for key, field in shape.fields.items():
            if field.required and key not in checked:
                if not strays:  # Or else it is likely to be there, under a wrong name.
                    self.add(shapes.missing_key(path, key, field))
                checked[key] = self.placeholder(field, (*path, key), None)
        return checked

    def correct_keys(self, value: dict[str, Any], path: Path, what: str, known: list[str]) -> Any:
        """Reports and renames each key that is a typo of a known one, and leaves the others."""
        for key in [key for key in value if key not in known][:_MOST_KEYS]:
            if what == "key":
                error = shapes.unknown_key(path, key, known)
            else:
                error = shapes.unknown_word(path, what, key, known)
            if error.meant and error.meant not in value:
                self.add(error)
                value = self._renamed(value, path, key, error.meant)
        return value

    def _renamed(self, value: dict[str, Any], path: Path, key: str, meant: str) -> Any:
        """The object with a key renamed, if one was meant that it lacks."""
        if not meant or meant in value:
            return value
        self._typed[(*self.as_written(path), meant)] = key
        return {meant if each == key else each: item for each, item in value.items()}

    def expect(self, field: Field, value: Any, path: Path) -> Any:
        """The value, or a placeholder that fits the field."""
        if shapes.fits(field, value):
            return value
        items = value if field.type == shapes.OBJECTS.type and isinstance(value, list) else []
        if any(isinstance(item, dict) for item in items):
            return [self.expect(shapes.OBJECT, item, (*path, at)) for at, item in enumerate(items)]
        self.add(shapes.mismatch(field, value, path))
        return self.placeholder(field, path, value)

    def placeholder(self, field: Field, path: Path, value: Any) -> Any:
        """Something that fits a field, in place of a value that is wrong or missing."""
        was_tainted = self.tainted
        self.invalidate(path, value)
        fitting = [each for each in _PLACEHOLDERS if shapes.fits(field, each)]
        if not fitting:
            raise follow_on()
        self.tainted = was_tainted or fitting != [1]  # No rule hangs on which number it is.
        return fitting[0]

    def key_of(self, table: Collection[str], what: str, word: str, path: Path) -> str:
        """A word as the table has it; empty if it is unknown, and is no plain typo."""
        return normal(word) if normal(word) in table else self.unknown(path, what, word, table)


def limited(errors: list[CardError]) -> list[CardError]:
    """With a warning, if they are so many that others may have been dropped."""
    return errors if len(errors) < MOST_ERRORS else [*errors, CardError((), MAY_BE_MORE)]


STRICT: Final = Diagnostics(strict=True)
