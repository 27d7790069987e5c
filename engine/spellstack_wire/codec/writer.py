"""Encodes structs as protobuf bytes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final, cast, final

from librt.strings import BytesWriter, write_f64_le, write_i16_le
from msgspec.structs import astuple
from mypy_extensions import i64, u8

from spellstack_wire.codec.fields import (
    DOUBLE,
    KEY,
    MESSAGE,
    NUMBER_MAP,
    PACKED,
    TEXT,
    VALUE,
    ZIGZAG,
    Field,
    fields_of,
)

LOW_57_BITS: Final = 0x1FF_FFFF_FFFF_FFFF

_astuple: Final[Any] = astuple


@final
class Part:
    def __init__(self, field: Field, structs: Mapping[str, type]) -> None:
        self.field: Final = field
        self.inner: Final = Writer(field.message, structs) if field.kind == MESSAGE else None


@final
class Writer:
    """Writes one kind of message. `structs` has the class for it and each inside it, by name.

    A struct with a field that its message lacks is an error, so none is dropped unnoticed.
    """

    def __init__(self, message: Any, structs: Mapping[str, type]) -> None:
        self._struct: Final = structs[message.name]
        self._parts: Final = [Part(field, structs) for field in fields_of(message, self._struct)]

    def write(self, struct: object) -> bytes:
        out = BytesWriter()
        self.put(out, struct)
        return out.getvalue()

    def put(self, out: BytesWriter, struct: object) -> None:
        if type(struct) is not self._struct:
            raise TypeError(f"expected a {self._struct.__name__}, and not {struct!r}")
        values: tuple[object, ...] = _astuple(struct)
        for index, part in enumerate(self._parts):
            value = values[index]
            if value is None:
                continue
            if part.field.repeated:
                for item in cast(tuple[object, ...], value):
                    _put(out, part, item, True)
            else:
                _put(out, part, value, part.field.optional)


def _put(out: BytesWriter, part: Part, value: object, even_if_empty: bool) -> None:
    kind, tag = part.field.kind, part.field.tag
    if kind == TEXT:
        text = cast(str, value)
        if text or even_if_empty:
            _put_bytes(out, tag, text.encode())
    elif isinstance(value, bytes):  # Also for an inner message that has been written already.
        _put_bytes(out, tag, value)
    elif part.inner is not None:
        start = _begin(out, tag)
        part.inner.put(out, value)
        _end(out, start)
    elif kind == NUMBER_MAP:
        for name, amount in cast(dict[str, int], value).items():
            start = _begin(out, tag)
            _put_bytes(out, KEY, name.encode())
            _put_number(out, VALUE, amount)
            _end(out, start)
    elif kind == PACKED:
        start = _begin(out, tag)
        for item in cast(tuple[int, ...], value):
            _varint(out, item)
        _end(out, start)
    elif kind == DOUBLE:
        _varint(out, tag)
        write_f64_le(out, cast(float, value))
    else:
        number: i64 = cast(int, value)
        if number or even_if_empty:
            _put_number(out, tag, number << 1 ^ number >> 63 if kind == ZIGZAG else number)


def _begin(out: BytesWriter, tag: i64) -> i64:
    """Leaves two bytes for the size of an inner message. A varint may be longer than it need be."""
    _varint(out, tag)
    write_i16_le(out, 0)
    return len(out)


def _end(out: BytesWriter, start: i64) -> None:
    size = len(out) - start
    if size < 1 << 14:
        out[start - 2] = u8(size & 0x7F | 0x80)
        out[start - 1] = u8(size >> 7)
    else:
        message = out.getvalue()[start:]
        out.truncate(start - 2)
        _varint(out, size)
        out.write(message)


def _put_number(out: BytesWriter, tag: i64, number: i64) -> None:
    _varint(out, tag)
    _varint(out, number)


def _put_bytes(out: BytesWriter, tag: i64, data: bytes) -> None:
    _put_number(out, tag, len(data))
    out.write(data)


def _varint(out: BytesWriter, number: i64) -> None:
    while not 0 <= number < 0x80:
        out.append(u8(number & 0x7F | 0x80))
        number = number >> 7 & LOW_57_BITS  # So a negative number ends too, after ten bytes.
    out.append(u8(number))
