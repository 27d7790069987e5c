"""The JSON shapes of the card language, checked by msgspec.

This module stays uncompiled, because mypyc turns off msgspec's validation.
"""

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import msgspec

from spellstack.text import MAX_TEXT, is_typo, nearest, normal, quoted, unknown_message

Path = tuple[str | int, ...]

MAX_NUMBER = 1_000_000
PAST_LIMIT = f"this number is past the limit of {MAX_NUMBER}"
MAX_ID = 64

EXACTLY_ONE = "one"
AT_LEAST_ONE = "one or more"

# The kinds of error.
RULE = "rule"  # The value is well formed, and is not allowed where it stands.
MALFORMED = "malformed"
UNKNOWN_WORD = "unknown word"
UNKNOWN_KEY = "unknown key"
MISSING_KEY = "missing key"
RECURSION = "recursion"
TOO_LARGE = "too large"
ILLEGAL_DECK = "illegal deck"
FOLLOW_ON = "follow-on"  # Another error accounts for it.


class CardError(Exception):
    """A mistake at one place in a JSON value. The message is for people, and the rest for code.

    `word` is the key or name that it is about, and `meant` what that is surely a typo of.
    """

    def __init__(self, path: Path, message: str) -> None:
        super().__init__(message)
        self.path = tuple(path)
        self.message = message
        self.kind = RULE
        self.word = ""
        self.meant = ""
        self.what = ""  # For an unknown word: what was expected, such as "verb",
        self.known: Collection[str] = ()  # and the words that would have done.
        # The keywords and named effects in which it arose, by section and id, outermost first.
        self.templates: list[tuple[str, str]] = []


def card_error(path: Path, message: str, kind: str, word: str = "", meant: str = "") -> CardError:
    error = CardError(path, message)
    error.kind, error.word, error.meant = kind, word, meant
    return error


class Field(NamedTuple):
    """What a key may hold. All after `required` is for schemas and the reference, not checks."""

    type: Any
    expected: str  # Completes "expected ...".
    required: bool = True
    # What the value, or each entry of a list, is: a part of the language by its name in
    # `authoring/schema/language.py`, an object of some shape, or one of some words.
    part: "str | Shape | tuple[str, ...]" = ""
    about: str = ""
    group: str = ""  # EXACTLY_ONE or AT_LEAST_ONE of the keys with this must be there.
    examples: tuple[str, ...] = ()  # As a `Form` has, for a key with a row of its own.

    def of(self, part: "str | Shape | tuple[str, ...]") -> "Field":
        return self._replace(part=part)

    def like(self, *examples: str) -> "Field":
        return self._replace(examples=examples)

    def needed(self, about: str) -> "Field":
        return self._replace(required=True, about=about)

    def optional(self, about: str = "", group: str = "") -> "Field":
        return self._replace(required=False, about=about or self.about, group=group)


_Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_NUMBER)]
_Integer = Annotated[int, msgspec.Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
_Text = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_TEXT)]
_Id = Annotated[str, msgspec.Meta(pattern=r"^[^\W\d]\w*\Z", max_length=MAX_ID)]
_Object = dict[str, Any]
_Amount = _Integer | _Text | _Object

COUNT = Field(_Count, f"a whole number from 0 to {MAX_NUMBER}")
COUNTS = Field(dict[_Text, _Count], 'counts by name, such as {"charge": 2}')
NUMBERS = Field(list[_Count], "a list of whole numbers")
INTEGER = Field(_Integer, f"a whole number from -{MAX_NUMBER} to {MAX_NUMBER}")
FLAG = Field(bool, "true or false")
TEXT = Field(_Text, f"text of 1 to {MAX_TEXT} characters")
WORD = Field(_Text, "a word in quotes")
WORDS = Field(_Text | list[_Text], "a word, or a list of words")
WORDS_OR_OBJECTS = Field(_Text | list[_Text | _Object], "a word, or a list of words")
ID = Field(_Id, f'an id of up to {MAX_ID} letters, digits and underscores, such as "slag_bolt"')
OBJECT = Field(_Object, "an object: { ... }")
OBJECTS = Field(list[_Object], "a list of objects: [{ ... }]")
LIST = Field(list[Any], "a list: [ ... ]")
AMOUNT = Field(_Amount, 'an amount, such as 3, "x" or {"count": "creature"}', part="amount")
AMOUNTS = Field(
    Annotated[list[_Amount], msgspec.Meta(min_length=2)],
    "a list of two or more amounts",
    part="amount",
)
THINGS = Field(_Text | _Object, 'a selector, such as "you" or {"all": "creature"}', part="selector")
FILTER = Field(
    _Text | _Object | list[_Text], 'a filter, such as "creature" or {"is": "spell"}', part="filter"
)
FILTER_OR_THINGS = FILTER.of("filter_or_selector")
CONDITION = Field(_Text | _Object, 'a condition, such as {"exists": "creature"}', part="condition")
EFFECTS = Field(list[_Object], 'a list of effects: [{"do": ... }]', part="effect")
COST = Field(_Count | _Object, 'a cost, such as {"discard": 1}', part="cost")
COUNT_OR_X = Field(
    _Count | _Text, f'a whole number from 0 to {MAX_NUMBER}, or "x"', part="count_or_x"
)
COST_AMOUNT = Field(
    _Count | _Text | _Object, f'a whole number from 0 to {MAX_NUMBER}, or an amount such as "x"'
).of("amount")
COUNT_OR_WORD = Field(_Count | _Text, "a whole number, or an attribute", part="count_or_attribute")
CARDS_OR_COUNT = Field(
    _Count | _Text | _Object | list[_Text], 'a filter such as "creature", "self", or a number'
)
WORD_OR_OBJECT = Field(_Text | _Object, "a word, or an object")
WORDS_OR_OBJECT = Field(_Text | list[_Text | _Object] | _Object, "a word, a list, or an object")
ANYTHING = Field(Any, "anything")


class Shape:
    """The keys that one kind of object may have."""

    def __init__(self, fields: dict[str, Field]) -> None:
        self.fields = fields

    def plus(self, fields: dict[str, Field]) -> "Shape":
        return Shape({**self.fields, **fields})

    @cached_property
    def _required(self) -> set[str]:
        return {key for key, field in self.fields.items() if field.required}

    def accepts(self, value: object) -> bool:
        if not isinstance(value, dict) or not self._required <= value.keys():
            return False
        fields = self.fields
        return all(key in fields and fits(fields[key], held) for key, held in value.items())


# msgspec analyses a bare type at every call, and a struct only once. A type is as slow to hash,
# so each is found by its id, and is kept so that no other gets that id.
_HOLDERS: dict[int, tuple[Any, type]] = {}


def fits(field: Field, value: object) -> bool:
    held = field.type
    if id(held) not in _HOLDERS:
        _HOLDERS[id(held)] = held, msgspec.defstruct("Holder", [("value", held)], array_like=True)
    try:
        msgspec.convert([value], _HOLDERS[id(held)][1])
    except msgspec.ValidationError:
        return False
    return True


def mismatch(field: Field, value: object, path: Path) -> CardError:
    """Names the limit, if the value or one of its entries is past one."""
    entries: dict[Any, object] = {}
    if isinstance(value, list | dict):
        entries = value if isinstance(value, dict) else dict(enumerate(value))
    for place, part in [(path, value), *(((*path, key), part) for key, part in entries.items())]:
        if isinstance(part, int | float) and abs(part) > MAX_NUMBER:
            return card_error(place, PAST_LIMIT, MALFORMED)
        if isinstance(part, str) and len(part) > MAX_TEXT:
            message = f"this text is longer than the limit of {MAX_TEXT} characters"
            return card_error(place, message, MALFORMED)
    message = f"expected {field.expected}, got {quoted(value)}"
    if isinstance(value, str) and value.strip().isdecimal() and fits(field, 1):
        message += ": write it without quotes"
    elif field.type is _Object and isinstance(field.part, Shape) and field.part.fields:
        message += f"; its keys may be: {', '.join(sorted(field.part.fields))}"
    return card_error(path, message, MALFORMED)


def unknown_word(path: Path, what: str, word: str, known: Collection[str]) -> CardError:
    spelt = normal(word[:MAX_TEXT])
    near = nearest(spelt, known)
    meant = near if near and is_typo(spelt, near) else ""
    error = card_error(path, unknown_message(what, word, known, near), UNKNOWN_WORD, spelt, meant)
    error.what, error.known = what, known
    return error


def unknown_key(holder: Path, key: str, known: Collection[str]) -> CardError:
    error = unknown_word((*holder, key), "key", key, known)
    error.kind = UNKNOWN_KEY
    return error


def missing_key(holder: Path, key: str, field: Field) -> CardError:
    return card_error(holder, f'"{key}" is missing: expected {field.expected}', MISSING_KEY, key)
