"""Two ways to find where a workload's time goes."""

import cProfile
import pstats
import statistics
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from spellstack.kernel.profiler import Label, Profiler

PROFILE_SECONDS = 0.05
MIN_PROFILE_RUNS = 3


def median_times(run: Callable[[], Profiler]) -> dict[Label, float]:
    """The median of several runs, since one interruption can outweigh many quick moves."""
    runs: list[dict[Label, int]] = []
    until = perf_counter() + PROFILE_SECONDS
    while len(runs) < MIN_PROFILE_RUNS or perf_counter() < until:
        runs.append(run().nanoseconds)
    return {place: statistics.median(each[place] for each in runs) for place in runs[0]}


def by_function(profiler: cProfile.Profile) -> dict[Label, float]:
    """Each Python function's own time. A call into compiled code counts as one function."""
    functions = pstats.Stats(profiler).stats  # type: ignore[attr-defined]
    return {
        ("", "", name if file == "~" else f"{Path(file).name}:{line} {name}"): own
        for (file, line, name), (_, _, own, _, _) in functions.items()
    }
