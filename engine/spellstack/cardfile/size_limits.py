"""Limits on how much JSON a card stands for, which keep the time to read files linear.

A keyword is read again for each card that has it, and a card's names are copied for each of its
abilities. What depends on arguments is counted later, as `Expansions` writes it out.
"""

from collections.abc import Mapping
from typing import Any

import msgspec

from spellstack.effects.syntax.shapes import CardError
from spellstack.effects.syntax.templates import MAX_CARD_BYTES
from spellstack.text import Budget, normal

EXTRA_BYTES = 16 * 2**20  # That keywords and named effects may add to the reading of some files.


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
        plain = {name: raw for name, raw in keywords.items() if not raw.get("parameters")}
        self._sizes = {name: size_of(raw["abilities"]) for name, raw in plain.items()}
        self._most = self._left = most_bytes

    def add(self, raw: Any) -> None:
        """Raises CardError for a card that is too large, or the first that there is no room for."""
        added = self._keyword_bytes(raw)
        check_size(size_of(raw) + added)
        had_room, self._left = self._left >= 0, self._left - added
        if had_room and self._left < 0:
            limit = f"the limit of {self._most // 1024} KiB"
            raise CardError(("keywords",), f"the keywords of all these cards come to over {limit}")

    def left(self) -> int:
        return max(self._left, 0)

    def has_room_for(self, raw: Any) -> bool:
        """Once all have been added. Past the limit there is none for any card that counts to it."""
        return self._left >= 0 or not self._keyword_bytes(raw)

    def _keyword_bytes(self, raw: Any) -> int:
        words = raw.get("keywords") if self._sizes and isinstance(raw, dict) else None
        if words is None:
            return 0
        uses = words if isinstance(words, list) else [words]
        names = [normal(str(use.get("keyword") if isinstance(use, dict) else use)) for use in uses]
        sizes = self._sizes
        return sum(sizes.get(name) or sizes.get(name.rpartition("_")[0], 0) for name in names)
