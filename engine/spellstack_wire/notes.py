"""A bot's note on a choice, and its bounds."""

import math
import sys
from collections.abc import Mapping
from itertools import islice

from msgspec import field

from spellstack_wire.views import Data

NOTE_BYTES = 16 * 1024  # So a full batch of answers fits in one request.
NUMBER_BYTES = 8
MOST_NAMES = 32
UNNAMED = "value"  # The name of numbers that are given without one.

Series = tuple[float | None, ...]  # A number, or None, for each option.
Value = float | Series | None


class Note(Data, frozen=True):
    """What a bot said about one choice. A replay stores these fields under their names."""

    text: str = ""
    values: dict[str, Value] = field(default_factory=dict)
    cut: bool = False  # Something was left out, to keep within the bounds.
    # The table adds the rest.
    answer: str = ""  # The text of the option that was taken.
    options: tuple[str, ...] = ()  # With a series: the text of each option that has a number.
    chosen: int | None = None  # The answer's place among those.
    printed: str = ""

    def __post_init__(self) -> None:
        if self.options and any(len(each) != len(self.options) for each in self.series.values()):
            raise ValueError("a note does not have one number for each option")

    @property
    def series(self) -> dict[str, Series]:
        """The values that have a number for each option."""
        return {name: each for name, each in self.values.items() if isinstance(each, tuple)}


def finite(number: float) -> float | None:
    """JSON has neither NaN nor infinity. The largest float still sorts as infinity does."""
    if math.isfinite(number):
        return number
    return None if math.isnan(number) else math.copysign(sys.float_info.max, number)


def clip(text: str, room: int) -> str:
    """As much of its start as takes that many bytes."""
    return text[:room].encode(errors="backslashreplace")[:room].decode(errors="ignore")


def size_of(note: Note) -> int:
    texts = "".join((note.text, note.answer, *note.options, note.printed))
    return len(texts.encode()) + sum(_value_size(*each) for each in note.values.items())


def _value_size(name: str, value: Value) -> int:
    return len(name.encode()) + NUMBER_BYTES * (len(value) if isinstance(value, tuple) else 1)


def fit(text: str, values: Mapping[str, Value], cut: bool, room: int = NOTE_BYTES) -> Note:
    """Keeps each value that there is still room for, and then the start of the text."""
    kept: dict[str, Value] = {}
    for name, value in islice(values.items(), MOST_NAMES):
        if (size := _value_size(name, value)) <= room:
            kept[name] = value
            room -= size
    start = clip(text, room)
    return Note(start, kept, cut or len(kept) < len(values) or start != text)
