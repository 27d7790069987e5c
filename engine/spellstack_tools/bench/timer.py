"""Times workloads in interleaved rounds, so that a ratio compares them under the same load."""

import gc
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import msgspec

from spellstack.kernel.profiler import PHASES, Label
from spellstack_tools.bench.results import Cost, Figure, paired_ratio

PROFILE_LINES = 12

Batch = Callable[[], tuple[int, float]]
"""Does a little work, and gives how many units that was and the seconds that they took."""


@dataclass(frozen=True)
class Workload:
    name: str
    unit: str
    batch: Batch
    peer: str | None = None  # The workload to which its rate is compared.
    depth: int | None = None
    size: int | None = None
    always_ask: bool = False
    units_per_run: int | None = None
    digest: str | None = None  # Of the cards, decks, options and seed or steps that it plays.
    notes: Sequence[str] = ()
    # Called once the timing is over: how many "games" and "plays" there were to each unit,
    per_unit: Callable[[], Mapping[str, float]] = dict
    # and how its time is shared out, in any unit: by the engine's phases, or just for a profile.
    phases: Callable[[], Mapping[Label, float]] | None = None
    profile: Callable[[], Mapping[Label, float]] | None = None


def digest_of(*parts: object) -> str:
    return blake2b(msgspec.json.encode(parts, order="deterministic"), digest_size=8).hexdigest()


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
        rates = list(zip(*by_round, strict=True))
        peers = {
            each.name: own for each, own in zip(workloads, rates, strict=True) if not each.peer
        }
        return [_figure(*each, peers, profile) for each in zip(workloads, rates, strict=True)]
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
    costs = _costs(workload.phases()) if workload.phases else []
    phases = {
        phase: sum(cost.share for cost in costs if cost.phase == phase) * 1e6 / rate
        for phase in (PHASES if costs else ())
    }
    if profile and workload.profile:
        costs = _costs(workload.profile())
    return Figure(
        name=workload.name,
        depth=workload.depth,
        size=workload.size,
        always_ask=workload.always_ask,
        digest=workload.digest,
        unit=workload.unit,
        units_per_run=workload.units_per_run,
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


def _costs(times: Mapping[Label, float]) -> list[Cost]:
    """The largest first."""
    kept = {place: time for place, time in times.items() if time > 0}
    total = sum(kept.values())
    costs = [Cost(time / total, *place) for place, time in kept.items()]
    return sorted(costs, key=lambda cost: -cost.share)
