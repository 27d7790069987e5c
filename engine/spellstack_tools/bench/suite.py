"""Makes the workloads that a request names, and times them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain

from spellstack import Game
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.scenarios.scenario import Scenario
from spellstack_tools.bench import clones, games, peer, scenarios, startup, wire
from spellstack_tools.bench.prepared_benchmark import NothingToTime
from spellstack_tools.bench.request import BenchRequest
from spellstack_tools.bench.results import VERSION, Run, this_machine
from spellstack_tools.bench.timer import Workload, measure

DEPTHS = (10, 100, 1_000)
DEEPEST = 10_000  # Only "stack" goes so far unasked,
LARGE_BOARD = 200  # and there it is also timed at this size, and with always_ask.
AT_ONCE = 64
SEED = 1


def run(
    request: BenchRequest,
    others: Sequence[Workload] = (),
    on_progress: Callable[[str], None] = lambda _: None,
) -> Run:
    """`others` are timed in the same rounds."""
    seed, loaded = SEED if request.seed is None else request.seed, request.load_games()
    with ExitStack() as servers:
        own: list[Workload] = []
        skipped: list[str] = []
        on_progress("Checking the workloads")
        whole = _whole_games(request, loaded, seed, servers)
        for workload in chain(_own_scenarios(request, skipped), _stacks(request), whole):
            own.append(workload)
            on_progress(f"Checking the workloads: {len(own)} done")
        peers = [w for w in peer.workloads(seed) if any(o.peer == w.name for o in own)]
        timed = [*peers, *others, *own]
        figures = measure(timed, request.rounds, request.seconds, request.profile, on_progress)
    sizes = [clones.state_size(game, seed) for game in loaded if "clone" in request.names]
    return Run(VERSION, this_machine(), tuple(figures), tuple(sizes), tuple(skipped))


def _whole_games(
    request: BenchRequest, loaded: list[Game], seed: int, servers: ExitStack
) -> Iterator[Workload]:
    if "games" in request.names:
        yield from (games.workload(game, seed) for game in loaded)
    if "clone" in request.names:
        for game in loaded:
            yield from clones.workloads(game, seed)
    if "wire" in request.names:
        at_once, syncs = request.at_once or AT_ONCE, request.sync or [True]
        yield from servers.enter_context(wire.workloads(loaded[0], seed, at_once, syncs))
    if "duel" in request.names:
        yield from startup.workloads(seed)


def _own_scenarios(request: BenchRequest, skipped: list[str]) -> Iterator[Workload]:
    """One that has nothing to time is skipped, unless it was named or no other is left."""
    for scenario in request.own_scenarios:
        try:
            yield from _sweep(scenario, request.depth, request.size, dict(request.option))
        except NothingToTime as error:
            skipped.append(str(error))
            if request.workloads or len(skipped) == len(request.own_scenarios):
                raise


def _stacks(request: BenchRequest) -> Iterator[Workload]:
    if not request.has_stacks:
        return
    options = dict(request.option)
    for scenario in scenarios.read(scenarios.NAMED, BUILT_IN[0], request.cards):
        if scenario.name not in request.names:
            continue
        yield from _sweep(scenario, request.depth or DEPTHS, request.size or [0], options)
        if scenario.name == "stack" and not (request.depth or request.size or options):
            yield from _sweep(scenario, [DEEPEST], [0, LARGE_BOARD], {})
            yield from _sweep(scenario, [DEEPEST], [0], {"always_ask": True})


def _sweep(
    scenario: Scenario, depths: Sequence[int], sizes: Sequence[int], options: Mapping[str, object]
) -> Iterator[Workload]:
    def choices(name: str, numbers: Sequence[int]) -> list[dict[str, int]]:
        return [{name: number} for number in numbers if name in scenario.parameters] or [{}]

    for size in choices("size", sizes):
        for depth in choices("depth", depths):
            yield scenarios.workload(scenario, size | depth, options)
