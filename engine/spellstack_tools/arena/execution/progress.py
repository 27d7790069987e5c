"""What is said on standard error while a run goes on: progress, and the bots' own words."""

from collections import Counter

from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.records import GameResult
from spellstack_tools.arena.reports.games import describe_game
from spellstack_tools.output.progress import ProgressBar

MOST_SHOWN = 2  # Games for each bot and each way of forfeiting, or with only output.


class ProgressReporter:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._shown = Counter[tuple[int, str]]()
        left = "left at most" if progress.plan.sprt else "left"
        self._bar = ProgressBar(progress.plan.games, "games", progress.games, left)
        self.say = self._bar.say

    def close(self) -> None:
        """Once no game is under way. The games that are not kept may say why the run broke off."""
        for game in () if self._progress.is_over else self._progress.unstored:
            self._report(self._progress.plan, game)
        self._bar.close()

    def observe(self, game: GameResult | None) -> None:
        plan, note = self._progress.plan, ""
        if plan.sprt and self._bar.is_shown:
            note = f"LLR {plan.sprt.llr(self._progress.tested.units):+.2f} of {plan.sprt.bound:.2f}"
        self._bar.update(int(game is not None), note)
        if game:
            self._report(plan, game)

    def _report(self, plan: Plan, game: GameResult) -> None:
        seats, last_ones = [], []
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
