"""Decodes protobuf bytes to structs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from struct import Struct
from typing import Any, Final, cast, final

from mypy_extensions import i64

from spellstack_wire.codec.fields import (
    BOOL,
    BYTES,
    DOUBLE,
    FIXED32,
    FIXED64,
    KEY,
    LEN,
    MESSAGE,
    NUMBER,
    NUMBER_MAP,
    PACKED,
    TEXT,
    VALUE,
    VARINT,
    ZIGZAG,
    Field,
    fields_of,
)

Makers = Mapping[str, Callable[..., object]]

SIGN: Final = -(1 << 62) * 2

NOTHING: Final[tuple[object, ...]] = ()
_EMPTY: Final[dict[int, object]] = {
    TEXT: "",
    BYTES: b"",
    NUMBER: 0,
    ZIGZAG: 0,
    BOOL: False,
    DOUBLE: 0.0,
    PACKED: NOTHING,
}
_double: Final = Struct("<d").unpack


@final
class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data: Final = data
        self.at: i64 = 0
        self.end: i64 = len(data)  # Of the message that is being read.

    def varint(self) -> i64:
        number: i64 = 0
        shift: i64 = 0
        while self.at < self.end:
            group: i64 = self.data[self.at]
            self.at += 1
            if shift == 63:
                return number | SIGN * (group & 1)
            number |= (group & 0x7F) << shift
            if group < 0x80:
                return number
            shift += 7
        raise ValueError("the message is cut short")

    def after(self, size: i64) -> i64:
        if not 0 <= size <= self.end - self.at:
            raise ValueError("the message is cut short")
        return self.at + size

    def take(self, size: i64) -> bytes:
        start, self.at = self.at, self.after(size)
        return self.data[start : self.at]

    def enter(self) -> i64:
        """Goes into an inner message, and returns the `end` to put back once that is read."""
        outer, self.end = self.end, self.after(self.varint())
        return outer

    def skip(self, tag: i64) -> None:
        """Skips a field that only a newer server knows."""
        wire_type = tag & 7
        if wire_type == VARINT:
            self.varint()
        elif wire_type == LEN:
            self.take(self.varint())
        elif wire_type in (FIXED64, FIXED32):
            self.take(8 if wire_type == FIXED64 else 4)
        else:
            raise ValueError("this is not a protobuf message")


@final
class Slot:
    def __init__(self, index: i64, field: Field, makers: Makers) -> None:
        self.index: Final = index
        self.field: Final = field
        self.inner: Reader | None = None
        self.parse: Any = makers[field.message.name] if field.kind == MESSAGE else None
        if isinstance(self.parse, type):
            self.inner = Reader(field.message, makers)


@final
class Reader:
    """Reads one kind of message. `makers` has the struct for it and each inside it, by name, or
    for an inner one a function that takes its bytes. An absent optional field is None."""

    def __init__(self, message: Any, makers: Makers) -> None:
        self._struct: Final = makers[message.name]
        fields = fields_of(message, self._struct)
        slots = {field.tag: Slot(index, field, makers) for index, field in enumerate(fields)}
        self._by_tag: Final = [slots.get(tag) for tag in range(max(slots) + 1)]
        self._collections: Final = [
            slot for slot in slots.values() if slot.field.repeated or slot.field.kind == NUMBER_MAP
        ]
        self._empty: Final = [
            None if field.optional or field.repeated else _EMPTY.get(field.kind) for field in fields
        ]

    def read(self, data: bytes) -> Any:
        return self.take(Cursor(data))

    def take(self, cursor: Cursor) -> object:
        values = self._empty.copy()
        while cursor.at < cursor.end:
            tag = cursor.varint()
            slot = self._by_tag[tag] if 0 <= tag < len(self._by_tag) else None
            if slot is None:
                cursor.skip(tag)
            elif slot.field.kind == NUMBER_MAP:
                if values[slot.index] is None:
                    values[slot.index] = {}
                _take_entry(cursor, cast(dict[str, int], values[slot.index]))
            elif slot.field.repeated:
                if values[slot.index] is None:
                    values[slot.index] = []
                cast(list[object], values[slot.index]).append(_take_one(cursor, slot))
            else:
                values[slot.index] = _take_one(cursor, slot)
        for slot in self._collections:
            items = values[slot.index]
            if slot.field.repeated:
                values[slot.index] = NOTHING if items is None else tuple(cast(list[object], items))
            elif items is None:
                values[slot.index] = {}
        return self._struct(*values)


def _take_one(cursor: Cursor, slot: Slot) -> object:
    kind = slot.field.kind
    if kind == TEXT:
        return cursor.take(cursor.varint()).decode()
    if kind == NUMBER:
        return cursor.varint()
    if slot.inner is not None:
        outer = cursor.enter()
        struct = slot.inner.take(cursor)
        cursor.end = outer
        return struct
    if kind == MESSAGE:
        return slot.parse(cursor.take(cursor.varint()))
    if kind == BYTES:
        return cursor.take(cursor.varint())
    if kind == PACKED:
        return _take_packed(cursor)
    if kind == DOUBLE:
        return _double(cursor.take(8))[0]
    number = cursor.varint()
    if kind == BOOL:
        return number != 0
    return number >> 1 ^ -(number & 1)


def _take_packed(cursor: Cursor) -> tuple[int, ...]:
    outer = cursor.enter()
    numbers: list[int] = []
    while cursor.at < cursor.end:
        numbers.append(cursor.varint())
    cursor.end = outer
    return tuple(numbers)


def _take_entry(cursor: Cursor, numbers: dict[str, int]) -> None:
    outer = cursor.enter()
    name = ""
    number: i64 = 0
    while cursor.at < cursor.end:
        tag = cursor.varint()
        if tag == KEY:
            name = cursor.take(cursor.varint()).decode()
        elif tag == VALUE:
            number = cursor.varint()
        else:
            cursor.skip(tag)
    cursor.end = outer
    numbers[name] = number
