"""A game's events so far. To save memory, the older ones are kept compressed, already as the
lines of its replay file."""

import gzip
from bisect import bisect_right

import msgspec

from spellstack.replay.file import Entry, compress, lines_of

EVENTS_PER_PACK = 96
MAX_UNPACKED = 1_000  # Even if somebody has yet to receive them.

_decode = msgspec.json.Decoder(list[Entry]).decode


class EventLog:
    def __init__(self) -> None:
        self.packs: list[bytes] = []
        self.recent: list[Entry] = []  # Those after the packs: at least one, if there are any.
        self._packed = 0
        self._starts: list[int] = []  # The number of events before each pack.

    def __len__(self) -> int:
        return self._packed + len(self.recent)

    def since(self, start: int) -> list[Entry]:
        return self.between(start, len(self))

    def between(self, start: int, stop: int) -> list[Entry]:
        if start >= self._packed:
            return self.recent[start - self._packed : stop - self._packed]
        first, last = (bisect_right(self._starts, index) - 1 for index in (start, stop))
        lines = gzip.decompress(b"".join(self.packs[first : last + 1])).removesuffix(b",\n")
        entries, before = _decode(b"[%s]" % lines) + self.recent, self._starts[first]
        return entries[start - before : stop - before]

    def pack_before(self, needed: int) -> None:
        """Packs the events before that one, if they are enough to be worth it."""
        held = len(self.recent)
        count = min(max(needed - self._packed, held - MAX_UNPACKED), held - 1)
        while count >= EVENTS_PER_PACK:
            size = min(count, MAX_UNPACKED)
            self.packs.append(compress(lines_of(self.recent[:size]) + b",\n"))
            self._starts.append(self._packed)
            del self.recent[:size]
            self._packed += size
            count -= size
