"""Results as one HTML page that needs no other file, no network and no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from spellstack_clients.arena import wording
from spellstack_clients.arena.standings import Report
from spellstack_clients.cli.terminal import printable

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


def render(report: Report) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = lambda share, places=1: f"{share:.{places}%}"
    rated = [*report.standings, *report.decks, report.first_player]
    ends = [end for each in rated if each.games for end in (each.score_low, each.score_high)]
    # The first few games say so little that their interval would flatten the rest.
    settled = report.curve[len(report.curve) // 10 :]
    heights = [end for point in settled for end in (point.score_low, point.score_high)]
    page = pages.get_template("page.html").render(
        report=report,
        words=wording,
        matches={(match.bot, match.opponent): match for match in report.matches},
        scores=Axis.over([0.45, 0.55, *ends]),
        heights=Axis.over([0.45, 0.55, *heights]),
        games=Axis.over([0, max([point.games for point in report.curve] + [TICKS])]),
    )
    return printable(page)
