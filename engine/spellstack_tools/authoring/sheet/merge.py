"""A three-way merge of one entry: its base, what a sheet makes of it, and what its file has."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from spellstack.effects.syntax.shapes import Path
from spellstack_tools.authoring.sheet.rows import WORD_LISTS

ABSENT: Any = type("Absent", (), {})()  # The value of a key that is not there.
UNKNOWN: Any = type("Unknown", (), {})()  # A base by which any difference is a conflict.

_VERBS = ("do", "modify", "when", "as")


class Conflict(NamedTuple):
    path: Path  # Within the sheet's entry.
    sheet: Any
    file: Any


class Merge:
    """At a conflict, `value` has the sheet's side or the file's, as `prefers_sheet` says."""

    def __init__(self, base: Any, sheet: Any, file: Any, prefers_sheet: bool) -> None:
        self.conflicts: list[Conflict] = []
        self._prefers_sheet = prefers_sheet
        self.value = self._merge(base, sheet, file, ())

    def _merge(self, base: Any, sheet: Any, file: Any, path: Path) -> Any:
        is_ordered = path[-1:] == ("targets",)
        if not differ(sheet, file, is_ordered) or not differ(sheet, base, is_ordered):
            return file
        if not differ(file, base, is_ordered):
            return sheet if is_ordered else in_old_order(sheet, file)
        merged = None
        if isinstance(sheet, dict) and isinstance(file, dict):
            merged = self._objects(base, sheet, file, path)
        elif isinstance(sheet, list) and isinstance(file, list):
            is_set = len(path) == 1 and path[0] in WORD_LISTS
            merged = (self._words if is_set else self._lists)(base, sheet, file, path)
        if merged is not None:
            return merged
        self.conflicts.append(Conflict(path, sheet, file))
        return sheet if self._prefers_sheet else file

    def _objects(self, base: Any, sheet: dict[str, Any], file: dict[str, Any], path: Path) -> Any:
        if base is UNKNOWN:
            if path[-1:] == ("targets",) and list(sheet) != list(file):
                return None
            base = dict.fromkeys([*sheet, *file], UNKNOWN)
        base = {} if base is ABSENT else base
        if not isinstance(base, dict) or (path and _role(sheet) != _role(file)):
            return None
        keys = [*file, *sheet]
        if path[-1:] == ("targets",) and list(sheet) != list(base):  # Their order has a meaning.
            if list(file) not in (list(base), list(sheet)):
                return None
            keys = [*sheet, *file]
        merged = {
            key: self._at(key, [base, sheet, file], (*path, key)) for key in dict.fromkeys(keys)
        }
        return {key: value for key, value in merged.items() if value is not ABSENT}

    def _at(self, key: str, sides: list[dict[str, Any]], path: Path) -> Any:
        base, sheet, file = (each.get(key, ABSENT) for each in sides)
        return self._merge(base, sheet, file, path)

    def _words(self, base: Any, sheet: list[Any], file: list[Any], path: Path) -> Any:
        """Each word comes and goes by itself, and "powered 3" takes the place of "powered 2"."""
        lists = [[] if base is ABSENT else base, sheet, file]
        if not all(isinstance(each, list) for each in lists):
            return None
        sets = [{_role(word): word for word in each} for each in lists]
        if list(map(len, sets)) != list(map(len, lists)):
            return None
        roles = dict.fromkeys([*sets[2], *sets[1]])
        merged = (self._at(role, sets, path) for role in roles)
        return [word for word in merged if word is not ABSENT]

    def _lists(self, base: Any, sheet: list[Any], file: list[Any], path: Path) -> Any:
        """One side may add, remove and move items, if the other only changes them in place."""
        if base is UNKNOWN and list(map(_role, sheet)) == list(map(_role, file)):
            pairs = enumerate(zip(sheet, file, strict=True))
            return [self._merge(UNKNOWN, one, other, (*path, at)) for at, (one, other) in pairs]
        if not isinstance(base, list):
            return None
        in_sheet, in_file = _places(base, sheet), _places(base, file)
        for edited, kept, other, moved in (
            (sheet, in_sheet, file, in_file),
            (file, in_file, sheet, in_sheet),
        ):
            if len(edited) != len(base) or kept != {at: at for at in range(len(base))}:
                continue
            changed = [at for at, item in enumerate(base) if differ(item, edited[at])]
            if all(at in moved for at in changed):
                merged = list(other)
                for at in changed:
                    sides = sheet[in_sheet[at]], file[in_file[at]]
                    merged[moved[at]] = self._merge(base[at], *sides, (*path, in_sheet[at]))
                return merged
        return None


def differ(one: Any, other: Any, is_ordered: bool = False) -> bool:
    """Unlike `!=`, it tells true from 1, and sees a change in the order of a card's targets."""
    return canonical(one, is_ordered) != canonical(other, is_ordered)


def in_old_order(new: Any, old: Any) -> Any:
    """So that a comparison of the files shows only what was tuned."""
    if not (isinstance(new, dict) and isinstance(old, dict)):
        return new
    return {
        key: new[key] if key == "targets" else in_old_order(new[key], old.get(key))
        for key in dict.fromkeys([*old, *new])
        if key in new
    }


def canonical(value: Any, is_ordered: bool = False) -> str:
    """The same for any two values that do not `differ`."""
    if isinstance(value, dict):
        pairs = [f"{key!r}:{canonical(inner, key == 'targets')}" for key, inner in value.items()]
        return f"{{{','.join(pairs if is_ordered else sorted(pairs))}}}"
    return f"[{','.join(map(canonical, value))}]" if isinstance(value, list) else repr(value)


def _shape(value: Any) -> str:
    """All of it but its numbers."""
    return re.sub(r"-?\d+", "#", canonical(value))


def _role(value: Any) -> str:
    """What an effect or an ability does, or else the value's shape."""
    return repr([value.get(key) for key in _VERBS]) if isinstance(value, dict) else _shape(value)


def _places(base: list[Any], other: list[Any]) -> dict[int, int]:
    """Where each item of the base is in the other list, as far as that is beyond doubt."""
    places: dict[int, int] = {}
    for key_of in (_shape, canonical, _role):
        old = _groups(base, key_of, set(places))
        new = _groups(other, key_of, set(places.values()))
        for key, group in old.items():
            # Several items of one role could have changed places as well as been edited.
            if len(group) == len(new.get(key, ())) and (key_of is not _role or len(group) == 1):
                places.update(zip(group, new[key], strict=True))
    return places


def _groups(
    items: list[Any], key_of: Callable[[Any], str], taken: set[int]
) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for at, item in enumerate(items):
        if at not in taken:
            groups.setdefault(key_of(item), []).append(at)
    return groups
