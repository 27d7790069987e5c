"""Encodes structs as protobuf bytes."""

from __future__ import annotations

from collections.abc import Container, Mapping
from typing import Any, Final, cast, final

from librt.strings import BytesWriter, write_f64_le, write_i16_le
from msgspec.structs import astuple
from mypy_extensions import i64, u8

from spellstack_wire.codec.fields import (
    DOUBLE,
    KEY,
    MAP,
    MESSAGE,
    REPEATED,
    SINGLE,
    SINT32,
    TEXT,
    VALUE,
    Field,
    fields_of,
)

LOW_57_BITS: Final = 0x1FF_FFFF_FFFF_FFFF

NOTHING: Final[object] = ()
_astuple: Final[Any] = astuple


@final
class Part:
    def __init__(self, field: Field, structs: Mapping[str, type]) -> None:
        self.kind: Final = field.kind
        self.shape: Final = field.shape
        self.tag: Final = field.tag
        self.optional: Final = field.optional
        message = field.descriptor.message_type
        self.inner: Final = Writer(message, structs) if field.kind == MESSAGE else None


@final
class Writer:
    """Writes one kind of message. `structs` has the class for it and each inside it, by name.

    A struct with a field that its message lacks is an error, so none is dropped unnoticed. The
    fields that `without` names are left for the caller to write.
    """

    def __init__(
        self, message: Any, structs: Mapping[str, type], without: Container[str] = ()
    ) -> None:
        self._struct: Final = structs[message.name]
        fields = fields_of(message, self._struct)
        self._parts: Final = [
            None if field.descriptor.name in without else Part(field, structs) for field in fields
        ]

    def write(self, struct: object) -> bytes:
        out = BytesWriter()
        self.put(out, struct)
        return out.getvalue()

    def put_inner(self, out: BytesWriter, tag: i64, struct: object) -> None:
        """As a field of another message."""
        start = begin(out, tag)
        self.put(out, struct)
        end(out, start)

    def put(self, out: BytesWriter, struct: object) -> None:
        if type(struct) is not self._struct:
            raise TypeError(f"expected a {self._struct.__name__}, and not {struct!r}")
        values: tuple[object, ...] = _astuple(struct)
        for index in range(len(values)):
            value = values[index]
            if value is None or value is NOTHING:
                continue
            part = self._parts[index]
            if part is None:
                continue
            if part.shape == SINGLE:
                _put(out, part, value, part.optional)
            elif part.shape == REPEATED:
                for item in cast(tuple[object, ...], value):
                    _put(out, part, item, True)
            elif part.shape == MAP:
                _put_map(out, part, cast(dict[str, int], value))
            else:
                start = begin(out, part.tag)
                for number in cast(tuple[int, ...], value):
                    _put_number(out, part, number)
                end(out, start)


def _put(out: BytesWriter, part: Part, value: object, even_if_empty: bool) -> None:
    if part.kind == TEXT:
        text = cast(str, value)
        if text or even_if_empty:
            put_bytes(out, part.tag, text.encode())
    elif part.inner is not None:
        part.inner.put_inner(out, part.tag, value)
    elif part.kind == DOUBLE:
        put_double(out, part.tag, cast(float, value))
    else:
        number: i64 = cast(int, value)
        if number or even_if_empty:
            _varint(out, part.tag)
            _put_number(out, part, number)


def _put_map(out: BytesWriter, part: Part, numbers: dict[str, int]) -> None:
    for name, number in numbers.items():
        start = begin(out, part.tag)
        put_bytes(out, KEY, name.encode())
        _varint(out, VALUE)
        _put_number(out, part, number)
        end(out, start)


def begin(out: BytesWriter, tag: i64) -> i64:
    """Leaves two bytes for the size of an inner message. A varint may be longer than it need be."""
    _varint(out, tag)
    write_i16_le(out, 0)
    return len(out)


def end(out: BytesWriter, start: i64) -> None:
    size = len(out) - start
    if size < 1 << 14:
        out[start - 2] = u8(size & 0x7F | 0x80)
        out[start - 1] = u8(size >> 7)
    else:
        message = out.getvalue()[start:]
        out.truncate(start - 2)
        _varint(out, size)
        out.write(message)


def _put_number(out: BytesWriter, part: Part, number: i64) -> None:
    if part.kind == SINT32:
        number = number << 1 ^ number >> 63
    _varint(out, number)


def put_count(out: BytesWriter, tag: i64, count: i64) -> None:
    """For a number that is never negative."""
    _varint(out, tag)
    _varint(out, count)


def put_signed(out: BytesWriter, tag: i64, numbers: list[int]) -> None:
    """For a repeated sint32."""
    start = begin(out, tag)
    for each in numbers:
        number: i64 = each
        _varint(out, (number << 1) ^ (number >> 63))
    end(out, start)


def put_double(out: BytesWriter, tag: i64, number: float) -> None:
    _varint(out, tag)
    write_f64_le(out, number)


def put_bytes(out: BytesWriter, tag: i64, data: bytes) -> None:
    _varint(out, tag)
    _varint(out, len(data))
    out.write(data)


def _varint(out: BytesWriter, number: i64) -> None:
    while not 0 <= number < 0x80:
        out.append(u8(number & 0x7F | 0x80))
        number = number >> 7 & LOW_57_BITS  # So a negative number ends too, after ten bytes.
    out.append(u8(number))
