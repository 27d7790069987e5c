"""`--vary CARD.NUMBER=VALUES`: one number on one card, and the values that it is to take."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from spellstack import SetupError
from spellstack.cardfile.problems import field_name
from spellstack.effects.syntax.shapes import Path
from spellstack.text import normal

MOST_VALUES = 20
NUMBERED = re.compile(r"^\s*(.+?)[\s_]+([0-9]{1,7})\s*$")  # A keyword, as in "powered 3".
VALUES = re.compile(r"(-?[0-9]{1,7})(?:\.\.(-?[0-9]{1,7}))?")


class Sweep(NamedTuple):
    raw: dict[str, Any]
    name: str
    path: Path
    present: int
    values: list[int]

    @property
    def card(self) -> str:
        return normal(self.raw["id"])

    def card_with(self, value: int) -> dict[str, Any]:
        card = deepcopy(self.raw)
        place: Any = card
        for key in self.path[:-1]:
            place = place[key]
        old = place[self.path[-1]]
        place[self.path[-1]] = NUMBERED.sub(rf"\1 {value}", old) if isinstance(old, str) else value
        return card


def read_sweep(raw: dict[str, Any], number: str, values: str) -> Sweep:
    """`number` is a path in the card, or as much of one as tells it from the others."""
    numbers = {name: (path, n) for name, path, n in _numbers(raw, ())}
    keys = re.findall(r"\w+", number.lower())
    found = [name for name in numbers if [str(key) for key in name] == keys]
    found = found or [name for name in numbers if keys and _is_within(keys, name)]
    if len(found) != 1:
        named = ", ".join(f"{field_name(name)} ({numbers[name][1]})" for name in found or numbers)
        problem = "has several numbers like" if found else "has no number"
        raise SetupError(f"--vary: {raw['id']} {problem} {number!r}; it has {named or 'none'}")
    name = f"{normal(raw['id'])}.{field_name(found[0])}"
    return Sweep(raw, name, *numbers[found[0]], _values(values))


def _numbers(value: object, path: Path) -> Iterator[tuple[Path, Path, int]]:
    """Each with the path that names it, and the one that leads to it."""
    if path == ("meta",):
        return
    if type(value) is int:
        yield path, path, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(inner, (*path, key))
    elif path[0] == "keywords" and (keyword := NUMBERED.match(str(value))):
        yield ("keywords", normal(keyword[1])), path, int(keyword[2])


def _is_within(keys: list[str], path: Path) -> bool:
    rest = map(str, path)
    return all(key in rest for key in keys)


def _values(text: str) -> list[int]:
    values: set[int] = set()
    for part in text.replace(" ", "").split(","):
        if not (match := VALUES.fullmatch(part)):
            raise SetupError(f"--vary: {part!r} is not a whole number, or a range such as 2..5")
        first, last = sorted((int(match[1]), int(match[2] or match[1])))
        values.update(range(first, last + 1)[: MOST_VALUES + 1])
    if len(values) > MOST_VALUES:
        raise SetupError(f"--vary takes at most {MOST_VALUES} values")
    return sorted(values)
