"""The named workloads, and the running of a plan."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain

from spellstack import Game
from spellstack.cardfile.files import Paths
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.scenarios.scenario import Scenario
from spellstack_tools.bench import clones, games, peer, scenarios, startup, wire
from spellstack_tools.bench.prepared import NothingToTime
from spellstack_tools.bench.results import VERSION, Run, this_machine
from spellstack_tools.bench.timer import Workload, measure

STACKS = (
    "stack",
    "push",
    "counter-war",
    "trigger-storm",
    "melt-chain",
    "missile-volley",
    "fizzles",
)
WHOLE_GAMES = ("games", "clone", "wire")  # These play whichever game they are given.
NAMES = (*STACKS, *WHOLE_GAMES, "duel")

DEPTHS = (10, 100, 1_000)
DEEPEST = 10_000  # Only "stack" goes so far unasked,
LARGE_BOARD = 200  # and there it is also timed at this size, and with always_ask.
AT_ONCE = 64


@dataclass(frozen=True)
class Plan:
    names: Sequence[str]
    games: Sequence[Game]  # The wire is measured on the first.
    own_scenarios: Sequence[Scenario] = ()
    may_skip: bool = False  # Those of them that have nothing to time.
    cards: Paths = ()
    options: Mapping[str, object] = field(default_factory=dict)
    depths: Sequence[int] = ()
    sizes: Sequence[int] = ()
    at_once: int = AT_ONCE
    seed: int = 1
    rounds: int = 5
    seconds: float = 0.05
    profile: bool = False

    @property
    def has_stacks(self) -> bool:
        return not set(STACKS).isdisjoint(self.names)

    @property
    def uses_open_spiel(self) -> bool:
        """The others have peers of their own."""
        return bool(self.own_scenarios or set(self.names) - {"wire", "duel"})


def run(
    plan: Plan, others: Sequence[Workload] = (), on_progress: Callable[[str], None] = lambda _: None
) -> Run:
    """`others` are timed in the same rounds."""
    with ExitStack() as servers:
        own: list[Workload] = []
        skipped: list[str] = []
        on_progress("Checking the workloads")
        for workload in chain(
            _own_scenarios(plan, skipped), _stacks(plan), _whole_games(plan, servers)
        ):
            own.append(workload)
            on_progress(f"Checking the workloads: {len(own)} done")
        peers = [w for w in peer.workloads(plan.seed) if any(o.peer == w.name for o in own)]
        figures = measure(
            peers + [*others] + own, plan.rounds, plan.seconds, plan.profile, on_progress
        )
    sizes = [clones.state_size(game, plan.seed) for game in plan.games if "clone" in plan.names]
    return Run(VERSION, this_machine(), tuple(figures), tuple(sizes), tuple(skipped))


def _whole_games(plan: Plan, servers: ExitStack) -> Iterator[Workload]:
    if "games" in plan.names:
        yield from (games.workload(game, plan.seed) for game in plan.games)
    if "clone" in plan.names:
        for game in plan.games:
            yield from clones.workloads(game, plan.seed)
    if "wire" in plan.names:
        yield from servers.enter_context(wire.workloads(plan.games[0], plan.seed, plan.at_once))
    if "duel" in plan.names:
        yield from startup.workloads(plan.seed)


def _own_scenarios(plan: Plan, skipped: list[str]) -> Iterator[Workload]:
    for scenario in plan.own_scenarios:
        try:
            yield from _sweep(scenario, plan.depths, plan.sizes, plan.options)
        except NothingToTime as error:
            skipped.append(str(error))
            if not plan.may_skip or len(skipped) == len(plan.own_scenarios):
                raise


def _stacks(plan: Plan) -> Iterator[Workload]:
    if not plan.has_stacks:
        return
    for scenario in scenarios.read(scenarios.NAMED, BUILT_IN[0], plan.cards):
        if scenario.name not in plan.names:
            continue
        yield from _sweep(scenario, plan.depths or DEPTHS, plan.sizes or [0], plan.options)
        if scenario.name == "stack" and not (plan.depths or plan.sizes or plan.options):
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
