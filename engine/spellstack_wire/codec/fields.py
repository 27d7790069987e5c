"""How each field of a message is laid out on the wire."""

from __future__ import annotations

from typing import Any, Final, final

from google.protobuf.descriptor import FieldDescriptor
from mypy_extensions import i64

# The kinds of field.
TEXT: Final = 0
NUMBER: Final = 1
ZIGZAG: Final = 2
SWITCH: Final = 3
DOUBLE: Final = 4
MESSAGE: Final = 5
NUMBERS: Final = 6  # A map from text to numbers.
PACKED: Final = 7  # A list of numbers, which comes all in one piece.
BYTES: Final = 8

# What follows a tag, as its low three bits say.
VARINT: Final = 0
EIGHT_BYTES: Final = 1
SIZED: Final = 2
FOUR_BYTES: Final = 5

KEY: Final = 1 << 3 | SIZED  # The tags in an entry of a map.
VALUE: Final = 2 << 3 | VARINT

_KINDS: Final[dict[int, int]] = {
    FieldDescriptor.TYPE_STRING: TEXT,
    FieldDescriptor.TYPE_BYTES: BYTES,
    FieldDescriptor.TYPE_INT32: NUMBER,
    FieldDescriptor.TYPE_INT64: NUMBER,
    FieldDescriptor.TYPE_UINT32: NUMBER,
    FieldDescriptor.TYPE_SINT32: ZIGZAG,
    FieldDescriptor.TYPE_BOOL: SWITCH,
    FieldDescriptor.TYPE_DOUBLE: DOUBLE,
    FieldDescriptor.TYPE_MESSAGE: MESSAGE,
}


@final
class Field:
    def __init__(self, described: Any) -> None:
        self.message = described.message_type
        self.kind: i64 = _kind_of(described)
        self.optional: bool = described.has_presence
        self.repeated: bool = self.kind not in (NUMBERS, PACKED) and described.default_value == []
        follows = VARINT if self.kind in (NUMBER, ZIGZAG, SWITCH) else SIZED
        self.tag: i64 = described.number << 3 | (EIGHT_BYTES if self.kind == DOUBLE else follows)
        if self.repeated and self.kind not in (TEXT, MESSAGE):
            raise TypeError(f"the codec has no lists of the type of {described.full_name}")


def _kind_of(described: Any) -> int:
    inner = described.message_type
    if inner is not None and inner.GetOptions().map_entry:
        if [_KINDS.get(part.type) for part in inner.fields] == [TEXT, NUMBER]:
            return NUMBERS
    elif _KINDS.get(described.type) == NUMBER and described.default_value == []:
        return PACKED
    elif described.type in _KINDS:
        return _KINDS[described.type]
    raise TypeError(f"the codec does not know the type of {described.full_name}")


def fields_of(message: Any, struct: Any) -> list[Field]:
    """A message's fields in the order of a struct's, which go by the same names."""
    for name in struct.__struct_fields__:
        if name not in message.fields_by_name:
            raise TypeError(f"{message.full_name} has no field for {struct.__name__}.{name}")
    return [Field(message.fields_by_name[name]) for name in struct.__struct_fields__]
