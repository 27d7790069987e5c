"""Plays a plan's games on the workers that the user chose, and reports the progress."""

import math
import shlex
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from spellstack import SetupError
from spellstack.server.grpc.access_control import Access
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.execution import executors, scheduler
from spellstack_tools.arena.execution.bot_reporter import BotReporter
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import Batch, GameResult
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import as_seed, seeded
from spellstack_tools.errors import Failed
from spellstack_tools.output.progress import ProgressBar
from spellstack_tools.runner.host import MOST_AT_ONCE

MOST_WORKERS = 1024


@dataclass(frozen=True)
class Workers:
    """Where the games are played: in that many processes, or on a Dask cluster."""

    workers: int | None
    cluster: str | None
    ship: list[Path]  # What the bots need on the cluster.
    at_once: int | None = None  # The most games in one bot's process.

    def __post_init__(self) -> None:
        if self.ship and not self.cluster:
            raise SetupError("--ship goes with --cluster")
        if self.workers and (self.cluster or self.workers > MOST_WORKERS):
            raise SetupError(f"--workers is at most {MOST_WORKERS}, and a cluster has its own")
        if self.at_once and self.at_once > MOST_AT_ONCE:
            raise SetupError(f"--at-once is at most {MOST_AT_ONCE:,}")
        if self.cluster and not find_spec("distributed"):
            raise SetupError('--cluster needs Dask: in the checkout, pip install ".[cluster]"')

    @property
    def flags(self) -> list[str]:
        """Those that a run needs again when it is resumed."""
        flags = [f"--cluster={self.cluster}"] * bool(self.cluster)
        flags += [f"--ship={path}" for path in self.ship]
        return flags + [f"--at-once={self.at_once}"] * bool(self.at_once)


def play(plan: Plan, results: Results, where: Workers, join_key: str = "") -> None:
    """Plays the games that the file lacks. Raises Failed if the run is broken off."""
    if (progress := scheduler.Progress(plan, results)).is_over:
        warn(
            f"{results.path} is already finished, so nothing is played. A new run needs a new file."
        )
        return
    if progress.games:
        warn(f"Resuming {results.path}, which has {progress.games:,} of {plan.games:,} games.")
        if plan.is_secret and not plan.repeated:
            again = shlex.join(["--seed", as_seed(results.path)])
            warn(f"The rest get a new secret seed, so it will take {again} to repeat them all.")
    left = "left at most" if plan.sprt else "left"

    def observe(batch: Batch, stored: list[GameResult]) -> None:
        note = ""
        if plan.sprt and bar.is_shown:
            note = f"LLR {plan.sprt.llr(progress.tested.units):+.2f} of {plan.sprt.bound:.2f}"
        bar.update(len(batch.games), note)
        reporter.observe(batch, stored)

    with (
        breaking_off(lambda: progress.is_over),
        seeded(plan, results) as dealt,
        closing(ProgressBar(plan.games, "games", progress.games, left)) as bar,
        closing(BotReporter(progress, bar.say)) as reporter,
        open_executor(dealt, where, join_key, bar.say, plan.games) as executor,
    ):
        scheduler.run(progress, executor, where.at_once, observe)


@contextmanager
def breaking_off(is_over: Callable[[], bool]) -> Iterator[None]:
    """Turns the loss of the workers into a message."""
    try:
        yield
    except (BrokenExecutor, CancelledError, OSError) as error:
        warn(why := f"The run is broken off: {str(error) or 'the scheduler has gone'}")
        if not is_over():
            raise Failed(why) from None


def open_executor(
    plan: Plan, where: Workers, join_key: str, say: Callable[[str], None], games: int
) -> AbstractContextManager[executors.Executor]:
    workers = min(where.workers or executors.cores(), games)
    if plan.has_guests and (listen := plan.door):
        if where.cluster:
            raise SetupError("entrants with a token need one server, so --cluster cannot be used")
        access = Access(listen.listen, join_key, tls=listen.tls, insecure=listen.insecure)
        return executors.shared_server(plan, workers, access, listen.wait or math.inf, say)
    if where.cluster:
        from spellstack_tools.arena.execution.cluster import cluster

        waiting = f"Waiting: the scheduler at {where.cluster} has no workers."
        return cluster(plan, where.at_once, where.cluster, where.ship, lambda: say(waiting))
    if workers > 1:
        return executors.process_pool(plan, where.at_once, workers)
    return executors.in_process(plan, where.at_once)
