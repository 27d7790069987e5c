"""Plays the games that a results file lacks, and stops early when the sequential test can."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice

from spellstack_tools.arena.execution.executors import Executor
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import FinishedGame, GameResult
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.tally import Tally

TICK_SECONDS = 1.0  # Between looks at the capacity, while no game ends.


class Progress:
    """The sequential test takes pairs in their order, and not as they end. So it stops at the same
    one with any number of workers, and quick games have no more say than slow ones."""

    def __init__(self, plan: Plan, results: Results) -> None:
        self.plan = plan
        self.results = results
        self.games = results.count()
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

    def add(self, game: FinishedGame) -> list[GameResult]:
        """Gives the games that this stores. One with a secret seed would give away its deal, so it
        waits in memory for the rest of its rotation."""
        deal = self.plan.deal(game.result.number)
        self._waiting[deal].append(game)
        if self.plan.is_secret and not self._is_whole(deal):
            return []
        games = sorted(self._waiting.pop(deal), key=lambda each: each.result.number)
        self.results.add(*games)
        self.games += len(games)
        self._test()
        return [each.result for each in games]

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


def run(progress: Progress, executor: Executor, observe: Callable[[GameResult], None]) -> None:
    """`observe` gets each game once it is safely stored."""
    numbers = range(1, progress.plan.games + 1)
    missing = (number for number in numbers if not progress.results.game(number))
    pending: set[Future[object]] = set()
    while not progress.is_over:
        capacity = max(executor.capacity() - len(pending), 0)
        pending.update(map(executor.submit, islice(missing, capacity)))
        done, pending = wait(pending, TICK_SECONDS, FIRST_COMPLETED)
        # What has ended well is kept, even if another has failed.
        for future in sorted(done, key=lambda each: bool(each.cancelled() or each.exception())):
            if not progress.is_decided:
                for game in progress.add(executor.unpack(future.result())):
                    observe(game)
