"""What an error's message says about the way to mend it. The wording is that of `shapes.py`."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from spellstack.effects.syntax.shapes import EFFECTS, OBJECTS
from spellstack.text import normal

_UNKNOWN = re.compile(r'unknown ([\w ]+) "([^"]*)"?(?:; did you mean "(.*)"\?)?')
_MISSING = re.compile(r'"([^"]+)" is missing')
_OF_FORM = re.compile(
    r"expected (.*, got |a whole number)|this (number|text) is .* limit|write \S+ without quotes"
)
_LISTS = tuple(f"expected {field.expected}" for field in (EFFECTS, OBJECTS))
_LIKENESS = 0.8


class Hint(NamedTuple):
    unknown: str = ""  # The sort of word that is unknown, such as "key" or "verb".
    word: str = ""
    meant: str = ""  # The suggestion, if it is near enough to be relied on.
    missing: str = ""  # A key.
    is_local: bool = False  # The value is wrong whatever stands around it.
    wants_objects: bool = False  # In a list.


def hint_in(message: str) -> Hint:
    if found := _UNKNOWN.match(message):
        what, word, near = found.groups("")
        return Hint(what, word, near if _is_slip(normal(word), near) else "", is_local=True)
    if found := _MISSING.match(message):
        return Hint(missing=found[1])
    wants_objects = message.startswith(_LISTS)
    return Hint(is_local=bool(_OF_FORM.match(message)), wants_objects=wants_objects)


def _is_slip(word: str, near: str) -> bool:
    is_one_letter = len(word) == len(near) > 3 and sum(map(str.__ne__, word, near)) == 1
    if is_one_letter or sorted(word) == sorted(near):
        return True
    return SequenceMatcher(None, word, near).ratio() >= _LIKENESS
