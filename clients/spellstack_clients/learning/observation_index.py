"""Looks up the index of each name in a game's layout, and caches each card's printed row."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from spellstack_clients.learning.layout import build_layout
from spellstack_clients.learning.specs import spec_of
from spellstack_wire.views import CardInfo


class ObservationIndex:
    def __init__(self, game: str, pool: tuple[str, ...]) -> None:
        self.spec = spec_of(game)
        self.layout, units = build_layout(game, pool)
        self.features = _positions(self.layout.features)
        self.actions = _positions(self.layout.actions)
        self.rows = _positions(self.layout.rows)
        self.columns = _positions(self.layout.columns)
        self.pool = _positions(pool)
        self.units = np.array(units, np.float32)
        self._printed: dict[tuple[str, bool], tuple[CardInfo, memoryview[float]]] = {}

    def printed(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        """A row with what is printed on a card. Another game may print that id differently."""
        known = self._printed.get((info.id, in_play))
        if known is None or known[0] != info:
            known = self._printed[info.id, in_play] = info, self._printed_row(info, in_play)
        return known[1]

    def _printed_row(self, info: CardInfo, in_play: bool) -> memoryview[float]:
        spec = self.spec
        cells = {name: info.values.get(name, 0) for name in spec.card_values}
        cells |= {"present": 1, "copies": 1, f"type.{info.type}": 1}
        cells[f"printed_{spec.toughness}"] = cells[spec.toughness]
        number = self.pool.get(info.id, -1) + 1
        cells |= {f"id.{bit}": number >> bit & 1 for bit in range(number.bit_length())}
        for keyword in info.keywords:
            name, _, amount = keyword.partition(" ")
            if name in spec.keywords or (name in spec.gainable_keywords and not in_play):
                cells[name] = int(amount) if amount.isdecimal() else 1
        return cells_of(np.array([cells.get(name, 0) for name in self.columns], np.float32))


def cells_of(numbers: NDArray[np.float32]) -> memoryview[float]:
    """Single numbers are several times quicker to write through this than through NumPy."""
    return numbers.data.cast("B").cast("f")


def _positions(names: Sequence[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}
