"""Measures Spellstack beside its peers, and the arena beside the engine.

It exits with 1 if it misses a target.
"""

import argparse
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import arena_costs
import other_engines
import spellstack
from spellstack_tools.bench import suite
from spellstack_tools.bench.export import PLOT_FILE, RUN_FILE, save_run
from spellstack_tools.bench.report import report
from spellstack_tools.bench.request import BenchRequest
from spellstack_tools.bench.results import Run, paired_ratio
from spellstack_tools.files import outputs
from spellstack_tools.output.console import show
from targets import Target, show_targets

SEED = 1
DEEP = f"stack, depth {suite.DEEPEST:,}"
MIN_RATES = {"metamancers": 0.6, "astral": 1.0, "magemaster": 0.1, "realm": 0.1}  # Random play.
DUELS = ("metamancers", "astral")  # The copies of other games are reported, with no target.
NO_GROWTH = 1.1  # What two timings of the same work can differ by.


def targets(run: Run) -> Iterator[Target]:
    figures = {figure.label: figure for figure in run.figures}

    def rate(label: str, least: float) -> Target:
        figure = figures[label]
        return Target(
            f"{label}: rate over {figure.peer}'s", figure.ratio or 0, least, is_least=True
        )

    def time(label: str, most: float, other: str | None = None) -> Target:
        other = other or figures[label].peer or ""
        found = paired_ratio(figures[other].round_rates, figures[label].round_rates)
        return Target(f"{label}: time over {other}", found, most)

    for game, least in MIN_RATES.items():
        yield rate(f"games: {game}", least)
    for size in (size for size in run.state_sizes if size.game in DUELS):
        yield time(f"clone: {size.game}", 5)
        yield time(f"determinize: {size.game}", 40)
        yield Target(f"{size.game}: KB in the largest state", size.largest_bytes / 1000, 20)
    yield rate("stack, depth 10", 2)
    yield rate(DEEP, 2)
    yield time(DEEP, 1.5, "stack, depth 10")
    yield time(f"{DEEP}, size {suite.LARGE_BOARD}", NO_GROWTH, DEEP)
    yield rate("wire: metamancers, 1 game", 0.5)
    yield rate(f"wire: metamancers, {suite.AT_ONCE} games, synced", 2.5)
    yield time("duel", 10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=0.1, help="for each workload in a round")
    parser.add_argument("--plot", type=Path, help="a picture of cost against depth")
    parser.add_argument("--save", type=Path, help="the run, as JSON")
    parser.add_argument("--no-arena", action="store_true", help="leave out arena_costs.py")
    args = parser.parse_args()
    if not find_spec("pyspiel"):
        parser.error('the peer is missing: pip install ".[bench]"')
    try:
        outputs.check((args.save, RUN_FILE), (args.plot, PLOT_FILE))
    except spellstack.SetupError as error:
        parser.error(str(error))

    request = BenchRequest(seed=SEED, rounds=args.rounds, seconds=args.seconds, sync=(False, True))
    run = suite.run(request, list(other_engines.workloads(SEED)))
    save_run(run, args.save, args.plot)
    show([*report(run), ""])
    arena = [] if args.no_arena else arena_costs.targets(arena_costs.ROWS, arena_costs.Sizes())
    return show_targets([*targets(run), *arena])


if __name__ == "__main__":
    sys.exit(main())
