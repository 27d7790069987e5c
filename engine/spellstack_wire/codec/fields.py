"""How each field of a message is laid out on the wire."""

from __future__ import annotations

from typing import Any, Final, final

from google.protobuf.descriptor import FieldDescriptor
from mypy_extensions import i64

# The kinds of field.
TEXT: Final = 0
MESSAGE: Final = 1
UINT32: Final = 2
INT32: Final = 3
INT64: Final = 4
SINT32: Final = 5
BOOL: Final = 6
DOUBLE: Final = 7
BYTES: Final = 8

# Their shapes.
SINGLE: Final = 0
REPEATED: Final = 1  # Texts or messages, each with a tag of its own.
PACKED: Final = 2  # Numbers, under one tag.
MAP: Final = 3  # From texts to numbers. Its kind is that of the numbers.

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
    FieldDescriptor.TYPE_INT32: INT32,
    FieldDescriptor.TYPE_INT64: INT64,
    FieldDescriptor.TYPE_UINT32: UINT32,
    FieldDescriptor.TYPE_SINT32: SINT32,
    FieldDescriptor.TYPE_BOOL: BOOL,
    FieldDescriptor.TYPE_DOUBLE: DOUBLE,
    FieldDescriptor.TYPE_MESSAGE: MESSAGE,
}


@final
class Field:
    def __init__(self, descriptor: Any) -> None:
        self.descriptor: Final = descriptor
        self.optional: Final[bool] = descriptor.has_presence
        self.shape: i64 = SINGLE
        inner, types = descriptor.message_type, [descriptor.type]
        if inner is not None and inner.GetOptions().map_entry:
            self.shape, types = MAP, [part.type for part in inner.fields]
        self.kind: Final[i64] = _KINDS.get(types[-1], -1)
        is_varint = UINT32 <= self.kind <= BOOL
        if self.shape == SINGLE and descriptor.default_value == []:
            self.shape = PACKED if is_varint else REPEATED
        is_usual_map = types[0] == FieldDescriptor.TYPE_STRING and is_varint
        is_usual_list = self.shape != REPEATED or self.kind != DOUBLE
        if self.kind < 0 or not (is_usual_map if self.shape == MAP else is_usual_list):
            raise TypeError(f"the codec does not know the type of {descriptor.full_name}")
        wire_type = VARINT if is_varint and self.shape == SINGLE else LEN
        self.tag: Final[i64] = descriptor.number << 3 | (
            FIXED64 if self.kind == DOUBLE else wire_type
        )


def fields_of(message: Any, struct: Any) -> list[Field]:
    """A message's fields in the order of a struct's, which go by the same names."""
    for name in struct.__struct_fields__:
        if name not in message.fields_by_name:
            raise TypeError(f"{message.full_name} has no field for {struct.__name__}.{name}")
    return [Field(message.fields_by_name[name]) for name in struct.__struct_fields__]


def tag_of(message: Any, name: str) -> i64:
    """`message` is a generated class."""
    return Field(message.DESCRIPTOR.fields_by_name[name]).tag
