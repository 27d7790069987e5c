"""HTML pages that need no other file, no network and no script. Their templates are here."""

import math
from collections.abc import Sequence
from pathlib import Path

from spellstack_wire.text import printable

TICKS = 6


def render(template: str, **values: object) -> str:
    """Every value is escaped, so that users' text stays text."""
    import jinja2  # Only a command that writes a page pays for loading it.

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = lambda share, places=1: f"{share:.{places}%}"
    return printable(pages.get_template(template).render(values))


class Axis:
    """A chart's scale: round numbers that cover some values."""

    def __init__(self, values: Sequence[float]) -> None:
        least, most = min(values), max(values)
        rough = (most - least or 1) / TICKS
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        first = math.floor(least / step)
        last = max(math.ceil(most / step), first + 1)
        self.ticks: list[float] = [round(step * n, 9) for n in range(first, last + 1)]

    def at(self, value: float) -> float:
        """Where it falls among them, in percent."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(100 * share, 2)
