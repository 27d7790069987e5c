"""Finds all the mistakes in one entry of a file, with a reader that stops at the first.

After each error a copy of the entry is mended and read again. A plain slip is corrected. Anything
else *spoils* its place, which is left out or given a stand-in, and an error that this may have
caused is mended in its turn but never reported.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, Generic, TypeVar

import msgspec

from spellstack.cardfile.hints import Hint, hint_in
from spellstack.cardfile.mending.patching import ABSENT, Patched, texts_in
from spellstack.cardfile.problems import MOST_ERRORS
from spellstack.effects.syntax.shapes import OBJECT, CardError, Path, mismatch
from spellstack.text import MAX_TEXT, Budget, normal, sharing

T = TypeVar("T")

MOST_READS = 400
MOST_BYTES = 16 * 2**20
_STAND_INS: tuple[Any, ...] = (1, "self", "you", [], {}, "card", [1, 1], True)
_WORD = re.compile(r"\w+")
_GAVE_UP = "there may be more mistakes here: mend the others, and check again"


class Allowance:
    """The work that files may cause beyond one reading, so that none can keep a check busy.

    `size` is the bytes of JSON that may be read again to find more errors, and as many again for
    the keywords that cards use. The search for suggestions is in proportion.
    """

    def __init__(self, size: int | None = None) -> None:
        self.size = self.left = MOST_BYTES if size is None else size
        self.suggestions = Budget(8 * self.size)
        self.ran_out = False

    def spend(self, size: int) -> bool:
        cost = size + 200  # What a reading costs however small it is.
        if cost > self.left:
            return False
        self.left -= cost
        return True


class Mender(Generic[T]):
    """`read` raises a CardError, or a group of them.

    An error about one of the `doubtful` names is taken to follow from a mistake elsewhere.
    """

    def __init__(
        self,
        raw: Any,
        read: Callable[[Any], T],
        allowance: Allowance | None = None,
        doubtful: Container[str] = (),
    ) -> None:
        self.errors: list[CardError] = []
        self.is_sound = False
        self.result: T | None = None  # Of the mended entry, if that could be read.
        self.raw = raw
        self.patched = Patched(raw)
        self.spoilt: dict[Path, Iterator[Any]] = {}  # Each with what else may be tried there.
        self.lost: set[str] = set()  # Names that the spoilt places may have declared.
        self._read = read
        self._allowance = allowance or Allowance()
        self._doubtful = doubtful
        self._corrected: set[Path] = set()
        self._last_spoilt: dict[Path, Path] = {}  # Inside each container.
        self.strays: set[Path] = set()  # Objects that lost a key which may have been another.
        self._is_stuck = False

    def run(self, size: int = 0) -> "Mender[T]":
        """`size` is how many bytes a reading takes in, if that is more than the entry."""
        with sharing(self._allowance.suggestions):
            errors = self._try(self.raw)
            self.is_sound = not errors
            if errors:
                self._mend_all(errors, size or len(msgspec.json.encode(self.raw)))
        return self

    def is_spoilt_within(self, place: Path) -> bool:
        return place in self.spoilt or place in self._last_spoilt

    def is_as_written(self, place: Path) -> bool:
        """Whether nothing in it or around it is spoilt."""
        return not self.is_spoilt_within(place) and self._spoilt_around(place) is None

    def _spoilt_around(self, place: Path) -> Path | None:
        return next((place[:n] for n in range(len(place) + 1) if place[:n] in self.spoilt), None)

    # What a kind of entry may know better

    def restated(self, place: Path, message: str) -> tuple[Path, str]:
        """An error, or the one that is behind it."""
        return place, message

    def doubts(self, place: Path, value: Any) -> bool:
        """Whether a value speaks of something that a mistake has put in doubt."""
        return any(word in self.lost or word in self._doubtful for word in words_in(value))

    def names_lost(self, place: Path, value: Any) -> Iterable[str]:
        """What the rest may refer to, of a value that is left out."""
        return ()

    def is_shadowed(self, place: Path) -> bool:
        """Whether a spoilt place may have changed what is allowed at this one."""
        return bool(self.spoilt)

    def remedies(self, place: Path, value: Any) -> Iterable[Any]:
        """What to try in a spoilt place, in turn."""
        if isinstance(place[-1], int):
            return [ABSENT] if isinstance(value, dict) else [1, ABSENT]  # Some lists need two.
        return _STAND_INS if value is ABSENT else (ABSENT, *_STAND_INS)

    def spoil(self, place: Path) -> None:
        """Takes the next remedy for a place, or with none left gives up what is around it."""
        if not place:
            self._is_stuck = True
            return
        if place not in self.spoilt:
            value = self.patched.at(place)
            self.lost.update(self.names_lost(place, value))
            self.spoilt[place] = iter(self.remedies(place, value))
        for depth in range(len(place)):
            self._last_spoilt[place[:depth]] = place
        for remedy in self.spoilt[place]:
            self.patched.put(place, remedy)
            return
        self.spoil(place[:-1])

    # The search

    def _try(self, value: Any) -> list[CardError]:
        errors: list[CardError] = []
        try:
            self.result = self._read(value)
        except* CardError as group:
            errors = [error for error in group.exceptions if isinstance(error, CardError)]
        return errors

    def _mend_all(self, errors: list[CardError], size: int) -> None:
        allowance = self._allowance
        for _ in range(MOST_READS):
            if not self._mend_each(errors) or self._is_stuck:
                return
            if not allowance.spend(size):
                if allowance.ran_out:
                    return
                allowance.ran_out = True
                break
            if not (errors := self._try(self.patched.copy())):
                return
            if len(self.errors) >= MOST_ERRORS:
                break
        if self.errors:
            self.errors.append(CardError((), _GAVE_UP))

    def _mend_each(self, errors: list[CardError]) -> bool:
        """False if one reading gave too many. The rest are then noted as they are."""
        for at, error in enumerate(errors):
            if at and not self._allowance.spend(0):
                self._allowance.ran_out = True
            if at and self.errors and (self._allowance.ran_out or len(self.errors) >= MOST_ERRORS):
                trace = self.patched.trace
                self.errors += [CardError(trace(e.path), e.message) for e in errors[at:]]
                return False
            self._mend(*self.restated(self.patched.trace(error.path), error.message))
        return True

    def _mend(self, path: Path, message: str) -> None:
        hint, place = hint_in(message), path
        while self.patched.at(place) is ABSENT and place not in self.spoilt:
            place = place[:-1]  # The path goes on into a default, or into what a word stands for.
        if around := self._spoilt_around(place):
            self.spoil(around)
            return
        value = self.patched.at(place)
        if hint.missing and place == path and isinstance(value, dict):
            self._supply(place, hint.missing, message)
        elif hint.unknown != "key" and (inner := self._last_spoilt.get(place)):
            self.spoil(inner if inner[:-1] == place else place)
        elif self._follows(place, value, hint):
            self.spoil(place)
        elif place == path and hint.wants_objects and isinstance(value, list):
            self._keep_objects(place, value, message)
        else:
            self.errors.append(CardError(path, message))
            if place != path or not self._correct(place, value, hint):
                self._leave_out(place, value, hint)

    def _follows(self, place: Path, value: Any, hint: Hint) -> bool:
        if place in self._corrected:
            return True
        if hint.unknown:
            return hint.unknown != "key" and self.doubts(place, hint.word)
        return not hint.is_local and (self.is_shadowed(place) or self.doubts(place, value))

    def _supply(self, holder: Path, key: str, message: str) -> None:
        place = self.patched.place_of(holder, key)
        if not self.is_spoilt_within(place) and holder not in self.strays:
            self.errors.append(CardError(holder, message))
        self.spoil(place)

    def _correct(self, place: Path, value: Any, hint: Hint) -> bool:
        """Puts in what was surely meant, if that is known."""
        if hint.meant and place and self.patched.key_at(place) == hint.word:
            return self._rename(place, hint.meant)
        if hint.meant and isinstance(value, dict) and hint.word in value:
            return self._rename((*place, hint.word), hint.meant)
        if hint.meant and isinstance(value, str) and normal(hint.word) in normal(value):
            head, _, tail = normal(value).rpartition(normal(hint.word))
            self.patched.put(place, head + hint.meant + tail)
            self._corrected.add(place)
            return True
        return False

    def _rename(self, place: Path, key: str) -> bool:
        if self.patched.at(self.patched.place_of(place[:-1], key)) is not ABSENT:
            return False
        self.patched.rename(place, key)
        return True

    def _leave_out(self, place: Path, value: Any, hint: Hint) -> None:
        if hint.unknown == "key":
            self.strays.add(place[:-1])
            self.lost.update(words_in(list(value) if isinstance(value, dict) else value))
        self.spoil(place)

    def _keep_objects(self, place: Path, items: list[Any], message: str) -> None:
        """The other entries of a list of objects are the mistakes."""
        odd = [at for at, item in enumerate(items) if not isinstance(item, dict)]
        if len(odd) in (0, len(items)) or len(odd) > MOST_ERRORS:
            self.errors.append(CardError(place, message))
            self.spoil(place)
            return
        for at in odd:
            self.errors.append(mismatch(OBJECT, items[at], (*place, at)))
            self.spoilt[(*place, at)] = iter([ABSENT])
            self.spoil((*place, at))


def words_in(value: Any) -> Iterator[str]:
    """All that may be a name in a JSON value: each text as a whole, and each of its words."""
    for text in texts_in(value):
        yield normal(text[:MAX_TEXT])
        yield from map(normal, _WORD.findall(text[:MAX_TEXT]))
