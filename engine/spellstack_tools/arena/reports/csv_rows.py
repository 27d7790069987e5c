"""Results as the rows of a CSV."""

from collections.abc import Iterator

from spellstack_tools.arena.reports.standings import Report
from spellstack_tools.arena.results import Results
from spellstack_tools.output.csv_writer import Row

STANDING = (
    *("bot", "deck", "games", "wins", "draws", "losses", "forfeits", "concessions"),
    *("score", "score_low", "score_high", "elo", "elo_low", "elo_high", "choices", "ms_per_choice"),
)


def standings(report: Report) -> Iterator[Row]:
    yield STANDING
    for standing in report.standings:
        yield [getattr(standing, column) for column in STANDING]


def games(results: Results) -> Iterator[Row]:
    plan = results.plan()
    seats = [f"p{seat + 1}" for seat in range(plan.seats)]
    own = [f"{seat}_{what}" for seat in seats for what in ("bot", "deck", "choices", "seconds")]
    yield ("game", "winner", "first", "reason", "detail", "turns", *own, "seed", "digest")
    for game in results.games():
        lineup, outcome = plan.lineup(game.number), game.outcome
        winner, first = (None if n is None else seats[n] for n in (outcome.winner, game.first))
        row: list[object] = [game.number, winner, first, outcome.reason, outcome.detail, game.turns]
        for name, deck, stats in zip(plan.names(lineup), lineup.decks, game.seats, strict=True):
            row += [name, plan.deck_id(deck), stats.choices, stats.seconds]
        yield [*row, int(game.seed), game.digest]
