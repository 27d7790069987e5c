"""Reads `--vary CARD.NUMBER=VALUES`: one number on one card, and the values that it is to take."""

import re
from typing import Any

from spellstack import SetupError
from spellstack.cardfile.problems import field_name
from spellstack_tools.experiment.numbers import Change, Path, numbers_on

MOST_VALUES = 20
VALUES = re.compile(r"(-?[0-9]{1,7})(?:\.\.(-?[0-9]{1,7}))?")


def read_number(raw: dict[str, Any], number: str) -> Change:
    """`number` is a path in the card, or as much of one as tells it from the others."""
    numbers, keys = numbers_on(raw), re.findall(r"\w+", number.lower())
    found = [each for each in numbers if [str(key) for key in each.keys] == keys]
    found = found or [each for each in numbers if keys and _is_within(keys, each.keys)]
    if len(found) != 1:
        named = ", ".join(f"{field_name(each.keys)} ({each.value})" for each in found or numbers)
        problem = "has several numbers like" if found else "has no number"
        raise SetupError(f"--vary: {raw['id']} {problem} {number!r}; it has {named or 'none'}")
    return found[0]


def _is_within(keys: list[str], path: Path) -> bool:
    rest = map(str, path)
    return all(key in rest for key in keys)


def read_values(text: str) -> tuple[int, ...]:
    values: set[int] = set()
    for part in text.replace(" ", "").split(","):
        if not (match := VALUES.fullmatch(part)):
            raise SetupError(f"--vary: {part!r} is not a whole number, or a range such as 2..5")
        first, last = sorted((int(match[1]), int(match[2] or match[1])))
        values.update(range(first, last + 1)[: MOST_VALUES + 1])
    if len(values) > MOST_VALUES:
        raise SetupError(f"--vary takes at most {MOST_VALUES} values")
    return tuple(sorted(values))
