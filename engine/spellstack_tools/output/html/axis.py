"""The scale of a chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

TICKS = 6


@dataclass(frozen=True)
class Axis:
    """Round numbers that cover some values, and where a value falls among them, in percent."""

    ticks: list[float]

    @classmethod
    def over(cls, values: Sequence[float]) -> "Axis":
        least, most = min(values), max(values)
        rough = (most - least or 1) / TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(least / step)
        last = max(math.ceil(most / step), first + 1)
        return cls([round(step * n, 9) for n in range(first, last + 1)])

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(100 * share, 2)
