"""Keeps every message under gRPC's usual limit of 4 MiB, whatever a game's cards do."""

from collections.abc import Iterator, Mapping
from typing import Any

from google.protobuf.message import Message

from spellstack_wire.v1 import play_pb2 as wire

MAX_BYTES = 3 * 1024 * 1024
SHORT_LIST = 64  # Such as the zones: we cut what is in it, and not the list.


def in_pieces(notice: bytes) -> Iterator[bytes]:
    """A notice that is too large, and then a shorter one for clients that know no pieces."""
    response, size = wire.PlayResponse.FromString(notice), MAX_BYTES // 4
    for start in range(0, len(notice), size):
        data = notice[start : start + size]
        piece = wire.Notice(handle=response.notices[0].handle, piece=data)
        yield wire.PlayResponse(notices=[piece]).SerializeToString()
    abridge(response)
    yield response.SerializeToString()


def abridge(message: Message) -> None:
    """Cuts the ends off its longest lists until it fits."""
    while message.ByteSize() > MAX_BYTES:
        _halve_largest_part(message)


def _halve_largest_part(message: Message) -> None:
    field, value = max(message.ListFields(), key=lambda pair: _size(pair[1]))
    if isinstance(value, Message):
        _halve_largest_part(value)
    elif isinstance(value, str):
        setattr(message, field.name, value[: len(value) // 2])
    elif isinstance(value, Mapping):
        message.ClearField(field.name)
    elif len(value) <= SHORT_LIST and isinstance(value[0], Message):
        _halve_largest_part(max(value, key=_size))
    else:
        del value[len(value) // 2 :]


def _size(value: Any) -> int:
    if isinstance(value, Message):
        return value.ByteSize()
    if isinstance(value, str):
        return len(value)
    if isinstance(value, Mapping):
        return sum(map(_size, [*value, *value.values()]))
    return 0 if isinstance(value, int | float) else sum(map(_size, value)) + len(value)
