"""Plays a plan's games on the workers that the user chose, and reports the progress."""

import math
import shlex
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from spellstack import SetupError
from spellstack.server.grpc.access_control import Access
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.execution import executors, scheduler
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import Batch, GameResult
from spellstack_tools.arena.reports.games import describe_demotion, describe_game
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.seeds import as_seed, seeded
from spellstack_tools.errors import Failed
from spellstack_tools.output.progress import ProgressBar
from spellstack_tools.runner.host import MOST_AT_ONCE
from spellstack_tools.runner.pool import Demotion

MOST_WORKERS = 1024
MOST_SHOWN = 2  # Games for each bot and each way of forfeiting, or with only output.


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
    try:
        with (
            seeded(plan, results) as dealt,
            closing(ProgressReporter(progress)) as reporter,
            _executor(dealt, where, join_key, reporter.say) as executor,
        ):
            scheduler.run(progress, executor, where.at_once, reporter.observe)
    except (BrokenExecutor, CancelledError, OSError) as error:
        warn(why := f"The run is broken off: {str(error) or 'the scheduler has gone'}")
        if not progress.is_over:
            raise Failed(why) from None


def _executor(
    plan: Plan, where: Workers, join_key: str, say: Callable[[str], None]
) -> AbstractContextManager[executors.Executor]:
    workers = min(where.workers or executors.cores(), plan.games)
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


class ProgressReporter:
    """Writes to standard error while a run goes on: its progress, and the bots' own words."""

    def __init__(self, progress: scheduler.Progress) -> None:
        self._progress = progress
        self._shown = Counter[tuple[int, str]]()
        self._demotions: list[Demotion] = []  # Still to be reported.
        self._told: set[tuple[str, str]] = set()
        left = "left at most" if progress.plan.sprt else "left"
        self._bar = ProgressBar(progress.plan.games, "games", progress.games, left)
        self.say = self._bar.say

    def close(self) -> None:
        """Once no game is under way. The games that are not kept may say why the run broke off."""
        for game in () if self._progress.is_over else self._progress.unstored:
            self._report(game)
        self._report_demotions(with_output=True)
        self._bar.close()

    def observe(self, batch: Batch, stored: list[GameResult]) -> None:
        plan, note = self._progress.plan, ""
        if plan.sprt and self._bar.is_shown:
            note = f"LLR {plan.sprt.llr(self._progress.tested.units):+.2f} of {plan.sprt.bound:.2f}"
        self._bar.update(len(batch.games), note)
        self._demotions += batch.demotions
        # A bot's output could give away a deal that is still to be played from its other side.
        self._report_demotions(with_output=not plan.is_secret)
        for game in stored:
            self._report(game)

    def _report_demotions(self, with_output: bool) -> None:
        """Each worker finds out for itself, and the user is told once."""
        for demotion in self._demotions.copy():
            if with_output or demotion.stateful_global or not demotion.output:
                self._demotions.remove(demotion)
                kind = (demotion.bot, "" if demotion.stateful_global else demotion.failure)
                if kind not in self._told:
                    self._told.add(kind)
                    self.say("\n".join(describe_demotion(demotion)))

    def _report(self, game: GameResult) -> None:
        plan, seats, last_ones = self._progress.plan, [], []
        for seat, entrant in enumerate(plan.lineup(game.number).entrants):
            if (stats := game.seats[seat]).forfeit or stats.output:
                self._shown[kind := (entrant, stats.forfeit)] += 1
                seats += [seat] * (self._shown[kind] <= MOST_SHOWN)
                if self._shown[kind] == MOST_SHOWN + 1:
                    name = plan.entrants[entrant].name
                    last_ones.append(f"{name} {stats.forfeit or 'printed'}")
        if seats or game.outcome.reason == "fault":
            self.say("\n".join(describe_game(plan, game, seats)))
        for what in last_ones:
            self.say(f"Game {game.number}: once more, {what}. The rest are kept, and not shown.")
