"""Plays an experiment's rounds on the arena's workers, and keeps every game as it ends.

To resume, the experiment is simply begun again: a round whose games are in the file costs no play.
"""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

import spellstack
from spellstack import FormatError, SetupError
from spellstack.replay.file import Replay
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.entrants.sources import check_unchanged
from spellstack_tools.arena.execution import scheduler
from spellstack_tools.arena.execution.bot_reporter import BotReporter
from spellstack_tools.arena.execution.executors import Executor, Job
from spellstack_tools.arena.execution.run import MOST_WORKERS, Workers, breaking_off, open_executor
from spellstack_tools.arena.records import Batch, GameResult, points, unpack
from spellstack_tools.arena.request import new_file
from spellstack_tools.arena.results import Results
from spellstack_tools.experiment.plan import Attachment, ExperimentPlan, Pairing
from spellstack_tools.experiment.uses import Uses
from spellstack_tools.experiment.worker import play_batch
from spellstack_tools.output.progress import ProgressBar

P = TypeVar("P", bound=ExperimentPlan)


class ExperimentFile(Results):
    """Each kind of experiment has a kind of file, which is laid out as an arena's."""

    version = 1
    command: tuple[str, ...]  # The one that writes it.
    folder: Path  # Where it is by default.


class Played(NamedTuple):
    """A pairing's two games."""

    pairing: Pairing
    games: tuple[GameResult, ...]
    uses: tuple[tuple[Uses, Uses], ...]  # For each game, and then each side.
    points: tuple[float, ...]  # Those of the first side, in each game.


class Experiment(Generic[P]):
    def __init__(
        self, plan: P, results: Results, executor: Executor, at_once: int | None, bar: ProgressBar
    ) -> None:
        self.plan = plan
        self.played: list[Played] = []
        self.reporter = BotReporter(scheduler.Progress(plan, results), bar.say)
        self._results, self._executor, self._at_once, self._bar = results, executor, at_once, bar

    def play(
        self, pairings: Sequence[Pairing], work_left: int, note: str, cost: int = 1
    ) -> list[Played]:
        """For the progress bar: each game is `cost` in work, and the work left includes these."""
        by_deal = dict(enumerate(pairings, len(self.played)))
        plan = replace(self.plan, pairings=by_deal)
        progress = self.reporter.progress = scheduler.Progress(plan, self._results)
        self._bar.expect(work_left)

        def observe(batch: Batch, stored: list[GameResult]) -> None:
            self._bar.update(cost * len(batch.games), f"{progress.games:,} games so far, {note}")
            self.reporter.observe(batch, stored)

        def job_for(numbers: list[int]) -> Job:
            return partial(play_batch, {d: by_deal[d] for d in map(plan.deal, numbers)}, numbers)

        scheduler.run(progress, self._executor, self._at_once, observe, job_for)
        played = [*map(self._read, by_deal)]
        self.played += played
        return played

    def replay(self, number: int) -> Replay:
        attachment = self._attachment(number)
        plan = replace(self.plan, pairings={self.plan.deal(number): attachment.pairing})
        return unpack(attachment.replay, plan.setup(plan.lineup(number).decks))

    def _read(self, deal: int) -> Played:
        numbers, seats = (2 * deal + 1, 2 * deal + 2), self.plan.seats
        attachments = [*map(self._attachment, numbers)]
        games = tuple(filter(None, map(self._results.game, numbers)))
        won = (points(game, range(swapped, seats, 2)) for swapped, game in enumerate(games))
        return Played(attachments[0].pairing, games, (*(a.uses for a in attachments),), (*won,))

    def _attachment(self, number: int) -> Attachment:
        try:
            return msgspec.msgpack.decode(self._results.attachment(number), type=Attachment)
        except msgspec.DecodeError as error:
            raise FormatError(f"{self._results.path} is damaged: {error}") from None


class Storage(NamedTuple):
    save: Path | None
    resume: Path | None


@contextmanager
def open_file(
    kind: type[ExperimentFile], where: Storage, workers: Workers, outputs: Mapping[str, Path | None]
) -> Iterator[ExperimentFile]:
    """One that the user did not name is removed once the command has done all its work."""
    if where.resume and not where.resume.exists():
        raise SetupError(f"there is no file {where.resume} to resume")
    path = where.resume or where.save or new_file(kind.folder)
    is_new = not (path.exists() and path.stat().st_size)
    with kind(path, write=True) as results:
        is_wanted = bool(where.resume or where.save)
        try:
            yield results
        except BaseException:
            if games := results.count():
                flags = [f"--{flag}={file}" for flag, file in outputs.items() if file]
                command = ["spellstack", *kind.command, "--resume", str(path), *flags]
                warn(f"\n{games:,} games are kept. To go on: {shlex.join(command + workers.flags)}")
            is_wanted = bool(games) or not is_new
            raise
        finally:
            if not is_wanted:
                results.discard()
                with suppress(OSError):  # It has other files.
                    kind.folder.rmdir()


def settled_plan(results: ExperimentFile, kind: type[P], asked: P | None) -> P:
    """The plan that is asked for, or with None the stored one. They must not differ."""
    if asked and not results.count():
        results.set_plan(asked)
        return asked
    stored = results.plan_as(kind)
    for entrant in stored.entrants:
        check_unchanged(entrant)
    if stored.engine != spellstack.__version__:
        warn(f"Spellstack {stored.engine} began this run, and its rules may differ from ours.")
    if asked and msgspec.to_builtins(asked) != msgspec.to_builtins(stored):
        raise SetupError(f"{results.path} holds another run: --save to another file")
    warn(f"Resuming {results.path}, which has {results.count():,} games.")
    return stored


@contextmanager
def running(plan: P, results: Results, workers: Workers) -> Iterator[Experiment[P]]:
    with (
        breaking_off(lambda: False),
        closing(ProgressBar(1, "", left="left or so")) as bar,
        open_executor(plan, workers, "", bar.say, MOST_WORKERS) as executor,
    ):
        experiment = Experiment(plan, results, executor, workers.at_once, bar)
        with closing(experiment.reporter):
            yield experiment
