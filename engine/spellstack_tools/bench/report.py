"""A run as lines of text."""

from collections.abc import Iterator, Sequence

from spellstack.kernel.profiler import PHASES
from spellstack_tools.bench.results import Figure, Run
from spellstack_tools.output.console import Line, table

BAR = 40  # Characters, for the slowest figure.


def report(run: Run) -> Iterator[Line]:
    yield str(run.machine)
    for section in (_rates(run.figures), _phases(run.figures), _bars(run.figures), _notes(run)):
        if lines := list(section):
            yield from ["", *lines]
    for figure in run.figures:
        if figure.profile:
            yield from ["", *_profile(figure)]


def number(value: float | None) -> str:
    """To three significant figures."""
    if value is None:
        return ""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def by_depth(figures: Sequence[Figure]) -> dict[str, list[Figure]]:
    """The series that have more than one depth."""
    series: dict[str, list[Figure]] = {}
    for figure in figures:
        if figure.depth is not None:
            series.setdefault(figure.series, []).append(figure)
    return {
        name: sorted(points, key=lambda figure: figure.depth or 0)
        for name, points in series.items()
        if len(points) > 1
    }


def _rates(figures: Sequence[Figure]) -> Iterator[Line]:
    rows = [
        {
            "workload": figure.label,
            "per second": number(figure.rate),
            "unit": figure.unit,
            "per run": f"{figure.units_per_run:,}" if figure.units_per_run else "",
            "µs each": number(figure.microseconds),
            "spread": f"{figure.spread:.0%}" if figure.round_rates[1:] else "",
            "games/s": number(figure.other_rates.get("games")),
            "plays/s": number(figure.other_rates.get("plays")),
            "to peer": "" if figure.ratio is None else f"{number(figure.ratio)}x",
        }
        for figure in figures
    ]
    yield from table([[*rows[0]], *([*row.values()] for row in rows)], "<><>>>>>>")
    if peers := {figure.peer: None for figure in figures if figure.peer}:
        yield f"A ratio sets a rate against that of its peer: {', '.join(peers)}."


def _phases(figures: Sequence[Figure]) -> Iterator[Line]:
    rows = [
        (figure.label, *(f"{cost:.2f}" if cost else "-" for cost in costs))
        for figure in figures
        if (costs := figure.phase_microseconds.values())
    ]
    return table([("µs each, by phase", *PHASES), *rows], "<" + ">" * len(PHASES))


def _bars(figures: Sequence[Figure]) -> Iterator[Line]:
    series = by_depth(figures)
    rows = [("cost against depth", "depth", "µs each", "against the slowest of its series")]
    for name, points in series.items():
        slowest = max(figure.microseconds for figure in points)
        for figure in points:
            bar = "#" * max(round(BAR * figure.microseconds / slowest), 1)
            title = name if figure is points[0] else ""
            rows.append((title, f"{figure.depth:,}", number(figure.microseconds), bar))
    return table(rows, "<>><", split=False)


def _notes(run: Run) -> Iterator[Line]:
    yield from dict.fromkeys(note for figure in run.figures for note in figure.notes)
    yield from (f"Skipped: {why}." for why in run.skipped)
    for size in run.state_sizes:
        median, largest = (number(each / 1000) for each in (size.median_bytes, size.largest_bytes))
        yield f"A state of {size.game} in mid-game holds {median} KB, and the largest {largest} KB."


def _profile(figure: Figure) -> Iterator[Line]:
    yield f"Where the time goes in {figure.label}:"
    rows = [(f"{cost.share:.1%}", cost.phase, cost.card, cost.what) for cost in figure.profile]
    yield from table([("share", "phase", "card", "what"), *rows], "><<<", indent=2)
