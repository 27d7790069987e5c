"""Gathers what a bot gives to `question.note`, until its answer takes it to the server."""

import math
import reprlib
import warnings
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import Any, SupportsFloat, TypeAlias

from msgspec import Struct

from spellstack_wire.notes import NOTE_BYTES, UNNAMED, Note, Series, Value, clip, finite, fit
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import Option

Number: TypeAlias = SupportsFloat | None
PerOption: TypeAlias = Iterable[Number] | Mapping[Option, Number]
Values: TypeAlias = PerOption | Mapping[str, Number | PerOption]


class NoteDraft(Struct, gc=False):
    """Every question has one, so it must cost next to nothing to make."""

    note: Note | None = None
    is_sent: bool = False

    def add(self, options: Sequence[Option], text: str, values: Values | None) -> None:
        if not isinstance(text, str):
            advice = "give numbers as values=..., and anything else as str(...)"
            raise TypeError(f"a note's text must be a str, not {reprlib.repr(text)}: {advice}")
        named = _named(options, values)
        if self.is_sent:
            why = "note() was called on a question that has been answered, so the note is not kept"
            warnings.warn(why, RuntimeWarning, stacklevel=3)
        elif text or named:
            old = self.note or Note()
            merged = {name: _merged(old.values.get(name), new) for name, new in named.items()}
            # At least one character more than there is room for, so that `fit` marks the cut.
            lines = "\n".join(filter(None, (old.text, clip(text, NOTE_BYTES + 4))))
            self.note = fit(lines, old.values | merged, old.cut)

    def take(self) -> Note | None:
        self.is_sent = True
        return self.note


def to_message(note: Note) -> wire.Note:
    message = wire.Note(text=note.text, cut=note.cut)
    for name, value in note.values.items():
        if isinstance(value, tuple):
            numbers = [math.nan if each is None else each for each in value]
            message.values.add(name=name, per_option=numbers)
        else:
            message.values.add(name=name, number=math.nan if value is None else value)
    return message


def _merged(old: Value, new: Value) -> Value:
    if isinstance(old, tuple) and isinstance(new, tuple):
        return tuple(was if now is None else now for was, now in zip(old, new, strict=True))
    return new


def _named(options: Sequence[Option], values: Any) -> dict[str, Value]:
    if values is None:
        return {}
    if not (isinstance(values, Mapping) and all(isinstance(key, str) for key in values)):
        return {UNNAMED: _series(options, _plain(values), "values")}
    named: dict[str, Value] = {}
    for name, given in values.items():
        value, where = _plain(given), f"values[{reprlib.repr(name)}]"
        is_series = isinstance(value, Iterable) and not isinstance(value, str)
        number = _series(options, value, where) if is_series else _number(value, where)
        named[clip(name, NOTE_BYTES) or UNNAMED] = number
    return named


def _series(options: Sequence[Option], given: Any, where: str) -> Series:
    if isinstance(given, Mapping):
        for key in given:
            if not isinstance(key, Option):
                kinds = "all be names, or all be options"
                raise TypeError(f"the keys of a note's {where} must {kinds}, but one is {key!r}")
        if unknown := given.keys() - set(options):
            raise ValueError(f"a note's {where} has {unknown.pop()!r}, which is not on offer")
        given = map(given.get, options)
    elif not isinstance(given, Iterable) or isinstance(given, str | bytes | Set):
        shapes = "a number for each option, or a dict"
        raise TypeError(f"a note's {where} must be {shapes}, not {reprlib.repr(given)}")
    numbers = [*islice(given, len(options) + 1)]
    if len(numbers) != len(options):
        found = "more" if len(numbers) > len(options) else len(numbers)
        wanted = f"a number or None for each of the {len(options)} options"
        raise ValueError(f"a note's {where} must have {wanted}, but it has {found}")
    return tuple(_number(_plain(each), where) for each in numbers)


def _number(given: Any, where: str) -> float | None:
    if given is None:
        return None
    if not hasattr(given, "__float__"):
        raise TypeError(f"a note's {where} must hold numbers, not {reprlib.repr(given)}")
    try:
        return finite(float(given))
    except OverflowError:
        return finite(math.inf if given > 0 else -math.inf)


def _plain(given: Any) -> Any:
    """The numbers and arrays of NumPy and its like, as Python's own."""
    return given.tolist() if hasattr(given, "tolist") else given
