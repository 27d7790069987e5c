"""Decodes protobuf bytes to structs.

It reads the usual form of a message by itself. Protobuf allows others too, such as a field that
comes twice and must be merged. The library first turns such a message into the usual form.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, cast, final

from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass
from librt.strings import read_f64_le
from mypy_extensions import i64

from spellstack_wire.codec.fields import (
    BOOL,
    BYTES,
    DOUBLE,
    FIXED32,
    FIXED64,
    INT32,
    INT64,
    KEY,
    LEN,
    MAP,
    MESSAGE,
    PACKED,
    REPEATED,
    SINGLE,
    TEXT,
    UINT32,
    VALUE,
    VARINT,
    Field,
    fields_of,
)

Makers = Mapping[str, Callable[..., object]]

SIGN: Final = -(1 << 62) * 2
LOW_32_BITS: Final = 0xFFFF_FFFF
SIGN_32: Final = 0x8000_0000

NOTHING: Final[tuple[object, ...]] = ()
_EMPTY: Final[dict[int, object]] = {TEXT: "", BYTES: b"", BOOL: False, DOUBLE: 0.0}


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
                if group >= 0x80:
                    raise ValueError("a number has more than ten bytes")
                return number | SIGN * (group & 1)
            number |= (group & 0x7F) << shift
            if group < 0x80:
                return number
            shift += 7
        raise ValueError("the message is cut short")

    def short(self) -> i64:
        """A tag or a size."""
        start = self.at
        number = self.varint()
        if self.at - start > 5:
            raise ValueError("a tag or a size has more than five bytes")
        return number

    def number(self, kind: i64) -> i64:
        """A field of 32 bits has only the low bits of its varint."""
        number = self.varint()
        if kind in (INT64, BOOL):
            return number
        number &= LOW_32_BITS
        if kind == UINT32:
            return number
        if kind == INT32:
            return (number ^ SIGN_32) - SIGN_32
        return number >> 1 ^ -(number & 1)

    def advance(self, size: i64) -> i64:
        """Returns where it was."""
        if not 0 <= size <= self.end - self.at:
            raise ValueError("the message is cut short")
        self.at += size
        return self.at - size

    def take(self) -> bytes:
        start = self.advance(self.short())
        return self.data[start : self.at]

    def enter(self) -> i64:
        """Goes into an inner message, and returns the `end` to put back once that is read."""
        start = self.advance(self.short())
        outer, self.end, self.at = self.end, self.at, start
        return outer

    def skip(self, tag: i64) -> bool:
        """Skips a field that is not wanted. False if it is of no usual wire type."""
        wire_type = tag & 7
        if wire_type == VARINT:
            self.varint()
        elif wire_type == LEN:
            self.advance(self.short())
        elif wire_type in (FIXED64, FIXED32):
            self.advance(8 if wire_type == FIXED64 else 4)
        else:
            return False
        return 8 <= tag <= LOW_32_BITS


@final
class Slot:
    """A field, and where it goes in the struct."""

    def __init__(self, index: i64, field: Field, makers: Makers) -> None:
        self.index: Final = index
        self.kind: i64 = field.kind
        self.shape: Final = field.shape
        # The usual form has at most one field with each of these bits.
        self.bit: i64 = 0
        if field.shape in (SINGLE, PACKED):
            oneof = field.descriptor.containing_oneof
            self.bit = 1 << (oneof.fields[0] if oneof else field.descriptor).index
        self.inner: Reader | None = None
        self.parse: Any = None
        if field.kind == MESSAGE:
            self.parse = makers[field.descriptor.message_type.name]
            if self.parse is bytes:
                self.kind = BYTES
            elif isinstance(self.parse, type):
                self.inner = Reader(field.descriptor.message_type, makers)


@final
class Reader:
    """Reads one kind of message. An absent optional field is None.

    `makers` has, by name, the struct for it and for each message inside it. For an inner one it
    can have a function that takes its bytes, or `bytes` to leave it unread.
    """

    def __init__(self, message: Any, makers: Makers) -> None:
        self._message: Final = message
        self._struct: Final = makers[message.name]
        fields = fields_of(message, self._struct)
        slots = {field.tag >> 3: Slot(index, field, makers) for index, field in enumerate(fields)}
        tags = {field.tag >> 3: field.tag for field in fields}
        self._slots: Final = [slots.get(number) for number in range(max(slots) + 1)]
        self._tags: Final[list[i64]] = [tags.get(number, 0) for number in range(max(slots) + 1)]
        self._collections: Final = [s for s in slots.values() if s.shape in (REPEATED, MAP)]
        self._empty: Final = [_empty_value(field) for field in fields]

    def read(self, data: bytes) -> Any:
        """Raises ValueError if it is no such message."""
        return self.take(Cursor(data))

    def take(self, cursor: Cursor) -> object:
        start, values = cursor.at, self._empty.copy()
        if not self._fill(cursor, values):
            cursor.at = cursor.end
            return self.read(self._usual_form(cursor.data[start : cursor.end]))
        for slot in self._collections:
            items = values[slot.index]
            if slot.shape == REPEATED:
                values[slot.index] = NOTHING if items is None else tuple(cast(list[object], items))
            elif items is None:
                values[slot.index] = {}
        return self._struct(*values)

    def _fill(self, cursor: Cursor, values: list[object]) -> bool:
        """False if the message is not in the usual form."""
        seen: i64 = 0
        while cursor.at < cursor.end:
            tag = cursor.short()
            slot = self._slots[tag >> 3] if tag >> 3 < len(self._slots) else None
            if slot is None:
                if not cursor.skip(tag):
                    return False
                continue
            if tag != self._tags[tag >> 3] or seen & slot.bit:
                return False
            seen |= slot.bit
            if slot.shape == SINGLE:
                values[slot.index] = _take_one(cursor, slot)
            elif slot.shape == REPEATED:
                if values[slot.index] is None:
                    values[slot.index] = []
                cast(list[object], values[slot.index]).append(_take_one(cursor, slot))
            elif slot.shape == PACKED:
                values[slot.index] = _take_packed(cursor, slot)
            else:
                if values[slot.index] is None:
                    values[slot.index] = {}
                if not _take_entry(cursor, slot.kind, cast(dict[str, int], values[slot.index])):
                    return False
        return True

    def _usual_form(self, data: bytes) -> bytes:
        try:
            message = GetMessageClass(self._message).FromString(data)
        except DecodeError as error:
            raise ValueError(str(error)) from None
        message.DiscardUnknownFields()
        return message.SerializeToString(deterministic=True)


def _empty_value(field: Field) -> object:
    if field.shape == PACKED:
        return NOTHING
    return None if field.optional or field.shape != SINGLE else _EMPTY.get(field.kind, 0)


def _take_one(cursor: Cursor, slot: Slot) -> object:
    kind = slot.kind
    if kind == TEXT:
        return cursor.take().decode()
    if kind == BYTES:
        return cursor.take()
    if slot.inner is not None:
        outer = cursor.enter()
        struct = slot.inner.take(cursor)
        cursor.end = outer
        return struct
    if kind == MESSAGE:
        return _parse(slot, cursor.take())
    if kind == DOUBLE:
        return read_f64_le(cursor.data, cursor.advance(8))
    number = cursor.number(kind)
    if kind == BOOL:
        return number != 0
    return number


def _parse(slot: Slot, data: bytes) -> object:
    try:
        return slot.parse(data)
    except DecodeError as error:
        raise ValueError(str(error)) from None


def _take_packed(cursor: Cursor, slot: Slot) -> tuple[object, ...]:
    outer = cursor.enter()
    numbers: list[object] = []
    while cursor.at < cursor.end:
        numbers.append(_take_one(cursor, slot))
    cursor.end = outer
    return tuple(numbers)


def _take_entry(cursor: Cursor, kind: i64, numbers: dict[str, int]) -> bool:
    """False if it has more than a key and a value."""
    outer = cursor.enter()
    name = ""
    number: i64 = 0
    while cursor.at < cursor.end:
        tag = cursor.short()
        if tag == KEY:
            name = cursor.take().decode()
        elif tag == VALUE:
            number = cursor.number(kind)
        else:
            cursor.end = outer
            return False
    cursor.end = outer
    numbers[name] = number
    return True
