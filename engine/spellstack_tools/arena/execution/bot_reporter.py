"""Tells the user, while a run goes on, what its bots did wrong and what they printed."""

from collections import Counter
from collections.abc import Callable

from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.records import Batch, GameResult
from spellstack_tools.arena.reports.games import describe_demotion, describe_game
from spellstack_tools.runner.pool import Demotion

MOST_SHOWN = 2  # Games for each bot and each way of forfeiting, or with only output.


class BotReporter:
    def __init__(self, progress: Progress, say: Callable[[str], None]) -> None:
        self.progress = progress
        self._shown = Counter[tuple[int, str]]()
        self._demotions: list[Demotion] = []  # Still to be reported.
        self._told: set[tuple[str, str]] = set()
        self.say = say

    def close(self) -> None:
        """Once no game is under way. The games that are not kept may say why the run broke off."""
        for game in () if self.progress.is_over else self.progress.unstored:
            self._report(game)
        self._report_demotions(with_output=True)

    def observe(self, batch: Batch, stored: list[GameResult]) -> None:
        self._demotions += batch.demotions
        # A bot's output could give away a deal that is still to be played from its other side.
        self._report_demotions(with_output=not self.progress.plan.is_secret)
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
        plan, seats, last_ones = self.progress.plan, [], []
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
