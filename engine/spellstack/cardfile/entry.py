"""One card of a catalogue."""

from dataclasses import dataclass
from typing import Any

from spellstack.kernel.objects import Card


@dataclass(frozen=True)
class Entry:
    card: Card
    raw: dict[str, Any]  # As its author wrote it, for pinning in replays and saves.
    keywords: set[str]
    file: str
