"""A replay as journals and arena results store it. It is quick to make, and lacks nothing."""

import zlib
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from spellstack.kernel.errors import FormatError
from spellstack.replay.event_log import EventLog
from spellstack.replay.file import Replay, dumps, lines_of
from spellstack.replay.packs import Pack, compress, decompress

_ARRAY_OF_TWO = b"\x92"  # In MessagePack.


class PackedReplay(Struct, frozen=True):
    head: Replay  # All but the events.
    packs: list[Pack]

    @classmethod
    def of(cls, replay: Replay) -> "PackedReplay":
        log = EventLog()
        for entry in replay.events:
            log.add(entry.after, entry.event, entry.public, entry.audience)
        return cls(replace(replay, events=()), log.pack_all())

    @classmethod
    def from_bytes(cls, data: bytes) -> "PackedReplay":
        """Raises FormatError if they are damaged."""
        if zlib.crc32(body := data[:-4]) != int.from_bytes(data[-4:]):
            raise FormatError("a replay's checksum does not match")
        try:
            head, packs = msgspec.msgpack.decode(body, type=tuple[bytes, list[Pack]])
            return cls(msgspec.json.decode(decompress(head), type=Replay), packs)
        except msgspec.DecodeError as error:
            raise FormatError(f"a replay cannot be read: {error}") from None

    @property
    def events(self) -> int:
        return self.packs[-1].stop if self.packs else 0

    def to_bytes(self) -> bytes:
        body = msgspec.msgpack.encode((compress(msgspec.json.encode(self.head)), self.packs))
        return body + zlib.crc32(body).to_bytes(4)

    def unpack(self) -> Replay:
        return replace(self.head, events=tuple(EventLog(self.packs).since(0)))

    def file(self) -> Iterator[bytes]:
        """The replay file, in pieces that each take only a moment to make."""
        before, opening, after = dumps(self.head).rpartition(b'"events": [\n')
        yield before + opening
        for pack in self.packs:
            yield b",\n" * bool(pack.start) + lines_of(EventLog([pack]).since(pack.start))
        yield after


def is_packed(stored: bytes) -> bool:
    """Otherwise it is compressed JSON, as formats 1 of the journal and the results have it."""
    return stored.startswith(_ARRAY_OF_TWO)
