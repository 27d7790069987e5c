"""Plays the games that a results file lacks, and stops early when the sequential test can."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from operator import methodcaller

from spellstack_tools.arena.execution.executors import Executor, Job
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import Batch, FinishedGame, GameResult
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.tally import Tally

TICK_SECONDS = 1.0  # Between looks at the capacity, while no game ends.
BATCH_SECONDS = 4.0
MOST_IN_A_BATCH = 512
SLOW_SECONDS = 0.5  # Of thinking in one game. A batch would gain little, and Ctrl-C would lose it.
GROWTH = 8  # A few quick games say little about the next.


class Progress:
    """The sequential test takes pairs in their order, and not as they end. So it stops at the same
    one with any number of workers, and quick games have no more say than slow ones."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self.plan = plan
        self.results = results
        self.games = results.count(1, plan.games)
        self.tested = Tally()  # The first entrant's pairs.
        self.is_decided = False
        self._waiting = defaultdict[int, list[FinishedGame]](list)  # By deal.
        self._test()

    @property
    def is_over(self) -> bool:
        return self.is_decided or self.games >= self.plan.games

    @property
    def unstored(self) -> list[GameResult]:
        return [game.result for games in self._waiting.values() for game in games]

    def add(self, finished: list[FinishedGame]) -> list[GameResult]:
        """Gives the games that this stores. One with a secret seed would give away its deal, so it
        waits in memory for the rest of its rotation."""
        games: list[FinishedGame] = []
        for game in finished:
            self._waiting[deal := self.plan.deal(game.result.number)].append(game)
            if not self.plan.is_secret or self._is_whole(deal):
                games += self._waiting.pop(deal)
        self.results.add(*sorted(games, key=lambda each: each.result.number))
        self.games += len(games)
        self._test()
        numbers = range(1, self.games + 1) if self.is_decided else None
        kept = (each.result for each in games if not numbers or each.result.number in numbers)
        return sorted(kept, key=lambda each: each.number)

    def _is_whole(self, deal: int) -> bool:
        """A file of format 1 may hold a part of the rotation."""
        length, waiting = self.plan.rotation, len(self._waiting[deal])
        return waiting + self.results.count(deal * length + 1, (deal + 1) * length) == length

    def _test(self) -> None:
        while self.plan.sprt and not self.is_decided:
            tested = 2 * sum(self.tested.pairs)
            first, second = map(self.results.game, (tested + 1, tested + 2))
            if not (first and second):
                return
            self.tested.add([*self.plan.points([first, second])[0].values()])
            if self.plan.sprt.verdict(self.tested.units):
                self.results.drop_after(second.number)
                self.games, self.is_decided = second.number, True


class Batcher:
    """Cuts the games that are still to be played into batches that each take a few seconds."""

    def __init__(self, progress: Progress, most: int) -> None:
        plan, results = progress.plan, progress.results
        is_new = not progress.games
        self._numbers = (number for number in plan.order() if is_new or not results.game(number))
        self._left = plan.games - progress.games
        self._next: list[int] = []
        self._plan = plan
        self._most = most
        self._size = self._share = 1

    def take(self, shares: int) -> list[int]:
        """Towards the end of the run they are smaller, so that all the workers end together."""
        if not self._next:
            size = self._share = min(self._size, max(self._left // shares, self._size // 4, 1))
            # Games with the same seating can be played at once, so they go in the same batch.
            self._next = [*islice(self._numbers, size * min(size, self._plan.sides))]
            if len(self._plan.groups) == 1:
                self._next.sort(key=lambda number: self._plan.lineup(number).entrants)
        numbers, self._next = self._next[: self._share], self._next[self._share :]
        self._left -= len(numbers)
        return numbers

    def note(self, numbers: list[int], batch: Batch) -> None:
        games = [game.result for game in batch.games]
        thought = sum(seat.seconds for game in games for seat in game.seats)
        is_slow = min(thought, batch.seconds) > SLOW_SECONDS * len(games)
        fitting = 1 if is_slow else int(len(games) * BATCH_SECONDS / batch.seconds)
        self._size = max(min(fitting, max(GROWTH * len(numbers), self._size), self._most), 1)
        if unplayed := set(numbers) - {game.number for game in games}:
            self._next += sorted(unplayed)
            self._left += len(unplayed)
            self._share = self._size  # They were slower than those before, so share them out.


def run(
    progress: Progress,
    executor: Executor,
    at_once: int | None,
    observe: Callable[[Batch, list[GameResult]], None],
    job_for: Callable[[list[int]], Job] = lambda numbers: methodcaller("play", numbers),
) -> None:
    """`observe` gets each batch, and the games that are safely stored with it."""
    batcher = Batcher(progress, 1 if at_once == 1 or progress.plan.has_guests else MOST_IN_A_BATCH)
    pending: dict[Future[object], list[int]] = {}
    while not progress.is_over:
        capacity = executor.capacity()
        while len(pending) < capacity and (numbers := batcher.take(capacity)):
            pending[executor.submit(job_for(numbers))] = numbers
        done = wait(pending, TICK_SECONDS, FIRST_COMPLETED).done
        # What has ended well is kept, even if another has failed.
        for future in sorted(done, key=lambda each: bool(each.cancelled() or each.exception())):
            numbers = pending.pop(future)
            if not progress.is_decided:
                batcher.note(numbers, batch := executor.unpack(future.result()))
                observe(batch, progress.add(batch.games))
