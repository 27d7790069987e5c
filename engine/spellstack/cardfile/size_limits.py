"""Limits on how much JSON a card stands for, which keep the time to read files linear.

A keyword is read again for each card that has it, and a card's names are copied for each of its
abilities.
"""

from collections.abc import Mapping
from typing import Any

import msgspec

from spellstack.effects.syntax.shapes import CardError
from spellstack.text import Budget, normal

MAX_CARD_BYTES = 64 * 1024
EXTRA_BYTES = 16 * 2**20  # That keywords may add to the reading of some files.


def suggestion_budget(extra_bytes: int | None = None) -> Budget:
    return Budget(8 * (EXTRA_BYTES if extra_bytes is None else extra_bytes))


def size_of(value: Any) -> int:
    return len(msgspec.json.encode(value))


def check_size(size: int) -> None:
    if size > MAX_CARD_BYTES:
        limit = f"the limit of {MAX_CARD_BYTES // 1024} KiB"
        raise CardError((), f"this is larger than {limit} for a card and its keywords")


class KeywordQuota:
    """Counts the JSON that cards take in by their authors' keywords."""

    def __init__(self, keywords: Mapping[str, Mapping[str, Any]], most_bytes: int) -> None:
        self._sizes = {name: size_of(raw["abilities"]) for name, raw in keywords.items()}
        self._most = self._left = most_bytes

    def add(self, raw: Any) -> None:
        """Raises CardError for a card that is too large, or the first that there is no room for."""
        added = self._keyword_bytes(raw)
        check_size(size_of(raw) + added)
        had_room, self._left = self._left >= 0, self._left - added
        if had_room and self._left < 0:
            limit = f"the limit of {self._most // 1024} KiB"
            raise CardError(("keywords",), f"the keywords of all these cards come to over {limit}")

    def has_room_for(self, raw: Any) -> bool:
        """Once all have been added. Past the limit there is none for any card that counts to it."""
        return self._left >= 0 or not self._keyword_bytes(raw)

    def _keyword_bytes(self, raw: Any) -> int:
        words = raw.get("keywords") if self._sizes and isinstance(raw, dict) else None
        if words is None:
            return 0
        names = [normal(str(word)) for word in (words if isinstance(words, list) else [words])]
        sizes = self._sizes
        return sum(sizes.get(name) or sizes.get(name.rpartition("_")[0], 0) for name in names)
