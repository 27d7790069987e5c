"""The flags that say where a plan's games are played, and the playing of them."""

import argparse
import shlex
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, closing
from importlib.util import find_spec
from pathlib import Path

from spellstack import SetupError
from spellstack_clients.text.terminal import print_json, warn
from spellstack_tools.arena.execution import executors, scheduler
from spellstack_tools.arena.execution.progress import ProgressReporter
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import as_seed, seeded
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.listen import read_access

MOST_WORKERS = 1024


def add_arguments(parser: argparse.ArgumentParser) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("where the games are played")
    add = group.add_argument
    add("--workers", type=common.positive, metavar="N", help="games at once (default: all cores)")
    add("--cluster", metavar="ADDRESS", help="on the workers of that Dask scheduler")
    about = "a file or folder that a bot needs there (repeatable)"
    add("--ship", action="append", default=[], type=Path, metavar="PATH", help=about)
    return group


def check(args: argparse.Namespace) -> None:
    if args.ship and not args.cluster:
        raise SetupError("--ship goes with --cluster")
    if args.workers and (args.cluster or args.workers > MOST_WORKERS):
        raise SetupError(f"--workers is at most {MOST_WORKERS}, and a cluster has its own")
    if args.cluster and not find_spec("distributed"):
        raise SetupError('--cluster needs Dask: in the checkout, pip install ".[cluster]"')


def play(plan: Plan, results: Results, args: argparse.Namespace) -> bool:
    """Plays the games that the file lacks. False if the run was broken off."""
    if (progress := scheduler.Progress(plan, results)).is_over:
        return True
    if progress.games:
        warn(f"Resuming {results.path}, which has {progress.games:,} of {plan.games:,} games.")
        if plan.is_secret and not plan.repeated:
            again = shlex.join(["--seed", as_seed(results.path)])
            warn(f"The rest get a new secret seed, so it will take {again} to repeat them all.")
    try:
        with (
            seeded(plan, results) as dealt,
            closing(ProgressReporter(progress)) as reporter,
            _executor(dealt, args, reporter.say) as executor,
        ):
            scheduler.run(progress, executor, reporter.observe)
    except (BrokenExecutor, CancelledError, OSError, executors.ClusterError) as error:
        warn(why := f"The run is broken off: {str(error) or 'the scheduler has gone'}")
        if args.json:
            print_json({"error": why})
    return progress.is_over


def _executor(
    plan: Plan, args: argparse.Namespace, say: Callable[[str], None]
) -> AbstractContextManager[executors.Executor]:
    workers = min(args.workers or executors.cores(), plan.games)
    if plan.has_guests:
        if args.cluster:
            raise SetupError("entrants with a token need one server, so --cluster cannot be used")
        return executors.shared_server(plan, workers, read_access(args), args.wait, say)
    if args.cluster:
        from spellstack_tools.arena.execution.cluster import cluster

        waiting = f"Waiting: the scheduler at {args.cluster} has no workers."
        return cluster(plan, args.cluster, args.ship, lambda: say(waiting))
    return executors.process_pool(plan, workers) if workers > 1 else executors.in_process(plan)
