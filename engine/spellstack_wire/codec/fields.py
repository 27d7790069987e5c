"""How each field of a message is laid out on the wire."""

from __future__ import annotations

from typing import Any, Final, final

from google.protobuf.descriptor import FieldDescriptor
from mypy_extensions import i64

# The kinds of field.
TEXT: Final = 0
NUMBER: Final = 1
ZIGZAG: Final = 2
BOOL: Final = 3
DOUBLE: Final = 4
MESSAGE: Final = 5
NUMBER_MAP: Final = 6  # A map from text to numbers.
PACKED: Final = 7  # A list of numbers, which comes all in one piece.
BYTES: Final = 8

# Protobuf's wire types, which a tag has in its low three bits.
VARINT: Final = 0
FIXED64: Final = 1
LEN: Final = 2
FIXED32: Final = 5

KEY: Final = 1 << 3 | LEN  # The tags in an entry of a map.
VALUE: Final = 2 << 3 | VARINT

_KINDS: Final[dict[int, int]] = {
    FieldDescriptor.TYPE_STRING: TEXT,
    FieldDescriptor.TYPE_BYTES: BYTES,
    FieldDescriptor.TYPE_INT32: NUMBER,
    FieldDescriptor.TYPE_INT64: NUMBER,
    FieldDescriptor.TYPE_UINT32: NUMBER,
    FieldDescriptor.TYPE_SINT32: ZIGZAG,
    FieldDescriptor.TYPE_BOOL: BOOL,
    FieldDescriptor.TYPE_DOUBLE: DOUBLE,
    FieldDescriptor.TYPE_MESSAGE: MESSAGE,
}


@final
class Field:
    def __init__(self, descriptor: Any) -> None:
        self.message = descriptor.message_type
        self.kind: i64 = _kind_of(descriptor)
        self.optional: bool = descriptor.has_presence
        self.repeated: bool = (
            self.kind not in (NUMBER_MAP, PACKED) and descriptor.default_value == []
        )
        wire_type = VARINT if self.kind in (NUMBER, ZIGZAG, BOOL) else LEN
        self.tag: i64 = descriptor.number << 3 | (FIXED64 if self.kind == DOUBLE else wire_type)
        if self.repeated and self.kind not in (TEXT, MESSAGE):
            raise TypeError(f"the codec has no lists of the type of {descriptor.full_name}")


def _kind_of(descriptor: Any) -> int:
    inner = descriptor.message_type
    if inner is not None and inner.GetOptions().map_entry:
        if [_KINDS.get(part.type) for part in inner.fields] == [TEXT, NUMBER]:
            return NUMBER_MAP
    elif _KINDS.get(descriptor.type) == NUMBER and descriptor.default_value == []:
        return PACKED
    elif descriptor.type in _KINDS:
        return _KINDS[descriptor.type]
    raise TypeError(f"the codec does not know the type of {descriptor.full_name}")


def fields_of(message: Any, struct: Any) -> list[Field]:
    """A message's fields in the order of a struct's, which go by the same names."""
    for name in struct.__struct_fields__:
        if name not in message.fields_by_name:
            raise TypeError(f"{message.full_name} has no field for {struct.__name__}.{name}")
    return [Field(message.fields_by_name[name]) for name in struct.__struct_fields__]
