"""Times workloads in interleaved rounds, so that a ratio compares them under the same load."""

import gc
import statistics
from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from time import perf_counter, thread_time
from typing import Any

import msgspec

from spellstack.kernel.profiler import PHASES, Label, Profiler
from spellstack_tools.bench.results import Cost, Figure, Subject, paired_ratio

PROFILE_LINES = 12
PROFILE_SECONDS = 0.05
MIN_PROFILE_RUNS = 3

Batch = Callable[[], tuple[int, float]]
"""Does a little work, and gives how many units that was and the seconds that they took."""


class Workload(Subject, frozen=True):
    batch: Batch
    peer: str | None = None  # The workload to which its rate is compared.
    notes: Sequence[str] = ()
    # Called once the timing is over: how many "games" and "plays" there were to each unit,
    per_unit: Callable[[], Mapping[str, float]] = dict
    # and how its time is shared out, in any unit: by the engine's phases, or just for a profile.
    phases: Callable[[], Profiler] | None = None
    profile: Callable[[], Mapping[Label, float]] | None = None


def digest_of(*parts: object) -> str:
    return blake2b(msgspec.json.encode(parts, order="deterministic"), digest_size=8).hexdigest()


def cloning(positions: Sequence[Any]) -> Batch:
    def clone() -> tuple[int, float]:
        start = thread_time()
        for state in positions:
            state.clone()
        return len(positions), thread_time() - start

    return clone


def measure(
    workloads: Sequence[Workload],
    rounds: int,
    seconds: float,
    profile: bool = False,
    on_progress: Callable[[str], None] = lambda _: None,
) -> list[Figure]:
    for workload in workloads:
        workload.batch()  # Warms it up.
    # Or each would be charged for the collector's looking through what the others hold.
    gc.collect()
    gc.freeze()
    try:
        by_round = []
        for number in range(1, rounds + 1):
            on_progress(f"Timing: round {number} of {rounds}")
            by_round.append([_rate(workload.batch, seconds) for workload in workloads])
        on_progress("Sharing out the time")
        timed = list(zip(workloads, zip(*by_round, strict=True), strict=True))
        peers = {workload.name: rates for workload, rates in timed if not workload.peer}
        return [_figure(workload, rates, peers, profile) for workload, rates in timed]
    finally:
        gc.unfreeze()


def _rate(batch: Batch, seconds: float) -> float:
    units, elapsed = 0, 0.0
    while elapsed < seconds:
        more, took = batch()
        units += more
        elapsed += took
    return units / elapsed


def _figure(
    workload: Workload,
    rates: tuple[float, ...],
    peers: Mapping[str, tuple[float, ...]],
    profile: bool,
) -> Figure:
    rate = statistics.median(rates)
    low, _, high = statistics.quantiles(rates, method="inclusive") if rates[1:] else rates * 3
    peer = workload.peer if workload.peer in peers else None
    costs = _costs(_median_times(workload.phases)) if workload.phases else []
    phases = {
        phase: sum(cost.share for cost in costs if cost.phase == phase) * 1e6 / rate
        for phase in (PHASES if costs else ())
    }
    if profile and workload.profile:
        costs = _costs(workload.profile())
    return Figure(
        **{name: getattr(workload, name) for name in Subject.__struct_fields__},
        rate=rate,
        spread=(high - low) / rate,
        round_rates=rates,
        peer=peer,
        ratio=paired_ratio(rates, peers[peer]) if peer else None,
        other_rates={name: share * rate for name, share in workload.per_unit().items()},
        phase_microseconds=phases,
        profile=tuple(costs[:PROFILE_LINES]) if profile else (),
        notes=tuple(workload.notes),
    )


def _median_times(run: Callable[[], Profiler]) -> dict[Label, float]:
    """The median of several runs, since one interruption can outweigh many quick moves."""
    runs: list[dict[Label, int]] = []
    until = perf_counter() + PROFILE_SECONDS
    while len(runs) < MIN_PROFILE_RUNS or perf_counter() < until:
        runs.append(run().nanoseconds)
    return {place: statistics.median(each[place] for each in runs) for place in runs[0]}


def _costs(times: Mapping[Label, float]) -> list[Cost]:
    """The largest first."""
    kept = {place: time for place, time in times.items() if time > 0}
    total = sum(kept.values())
    costs = [Cost(time / total, *place) for place, time in kept.items()]
    return sorted(costs, key=lambda cost: -cost.share)
