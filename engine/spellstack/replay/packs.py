"""Runs of a game's events, and their compressed form. This is a stored format."""

import msgspec
import zstandard
from msgspec import Struct

from spellstack.kernel.errors import FormatError


class Secret(Struct, frozen=True, array_like=True, gc=False):
    public: bytes  # The event, for those outside the `audience`.
    audience: tuple[int, ...]


class Run(Struct, frozen=True, array_like=True, gc=False):
    """The fields of some consecutive `Entry`s. An event is the protocol's Event message."""

    start: int  # The number of events before these.
    events: list[bytes]
    afters: list[int]
    secrets: dict[int, Secret]  # By the event's number in its game.

    def pack(self) -> "Pack":
        return Pack(self.start, self.start + len(self.events), compress(_encode(self)))


class Pack(Struct, frozen=True, array_like=True, gc=False):
    start: int
    stop: int
    data: bytes

    def unpack(self) -> Run:
        return _decode(decompress(self.data))


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Run).decode


def compress(data: bytes) -> bytes:
    """With Zstandard, as zlib would take a tenth of a game's time."""
    return zstandard.ZstdCompressor(level=-1, write_checksum=True).compress(data)


def decompress(data: bytes) -> bytes:
    try:
        return zstandard.decompress(data)
    except zstandard.ZstdError as error:
        raise FormatError(str(error)) from None
