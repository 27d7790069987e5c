"""Writes a run's results as a page, as CSV and as replays."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from spellstack import SetupError
from spellstack.replay import file as replays
from spellstack_tools.arena.reports import text
from spellstack_tools.arena.reports.standings import Report
from spellstack_tools.arena.results import Results
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.file_kinds import Kind
from spellstack_tools.files.outputs import Output
from spellstack_tools.output import html
from spellstack_tools.output.csv_writer import Row, to_bytes
from spellstack_tools.output.html import TICKS, Axis

STANDING = (
    *("bot", "deck", "games", "wins", "draws", "losses", "forfeits", "concessions"),
    *("score", "score_low", "score_high", "elo", "elo_low", "elo_high", "choices", "ms_per_choice"),
)
PAGE_FILE = file_kinds.page("an arena's page", rb"<h1>Spellstack arena</h1>")
STANDINGS_FILE = file_kinds.table("an arena's standings", ",".join(STANDING).encode())
GAMES_FILE = file_kinds.table(
    "an arena's table of games",
    rb"game,winner,first,reason,detail,turns,(?:p\d+_(?:bot|deck|choices|seconds),)+seed,digest",
)


class Export(NamedTuple):
    """The files that the user asked for."""

    html: Path | None
    csv: Path | None
    games_csv: Path | None
    replays: Path | None  # A folder.

    def check(self, inputs: Iterable[Path | None]) -> None:
        """Before the run, which may be long."""
        files = (self.html, PAGE_FILE), (self.csv, STANDINGS_FILE), (self.games_csv, GAMES_FILE)
        outputs.check(*files, inputs=[*inputs, self.replays])
        if self.replays:
            outputs.make_folder(self.replays)

    def check_replays(self, results: Results) -> None:
        """Refuses a folder with a numbered file that is not that game of this run."""
        plan = results.plan()

        def is_that_game(path: Path) -> object:
            number = int(path.stem)
            return results.game(number) and replays.read(path) == results.replay(plan, number)

        ours = Kind("a game of this run", is_that_game)
        for path in sorted(self.replays.glob("*.json")) if self.replays else ():
            if re.fullmatch("[1-9][0-9]{0,8}", path.stem) and not file_kinds.may_replace(
                path, ours
            ):
                advice = "give --replays another folder"
                raise SetupError(f"{path} is there already, and is not of this run: {advice}")

    def write(self, report: Report, results: Results) -> None:
        with _kept_in(results):
            if self.html:
                outputs.save(self.html, PAGE_FILE, page(report).encode())
            if self.csv:
                outputs.save(self.csv, STANDINGS_FILE, to_bytes(standing_rows(report)))
        if self.games_csv or self.replays:
            results.check_released(results.plan())
        with _kept_in(results):
            if self.games_csv:
                outputs.save(self.games_csv, GAMES_FILE, to_bytes(game_rows(results)))
            if self.replays:
                self.check_replays(results)  # Another run may have ended meanwhile.
                outputs.save_all(_missing_replays(results, self.replays))


def page(report: Report) -> str:
    rated = [*report.standings, *report.decks, *report.seats, report.first_player]
    ends = [end for each in rated if each.games for end in (each.score_low, each.score_high)]
    # The first few games say so little that their interval would flatten the rest.
    settled = report.curve[len(report.curve) // 10 :]
    heights = [end for point in settled for end in (point.score_low, point.score_high)]
    about_par = [report.par - 0.05, report.par + 0.05]
    return html.render(
        "arena.html",
        report=report,
        words=text,
        matches={(match.bot, match.opponent): match for match in report.matches},
        scores=Axis([*about_par, 1 / report.players, *ends]),
        heights=Axis([*about_par, *heights]),
        games=Axis([0, max([point.games for point in report.curve] + [TICKS])]),
    )


def standing_rows(report: Report) -> Iterator[Row]:
    yield STANDING
    for standing in report.standings:
        yield [getattr(standing, column) for column in STANDING]


def game_rows(results: Results) -> Iterator[Row]:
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


@contextmanager
def _kept_in(results: Results) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        again = shlex.join(["spellstack", "arena", "--report", str(results.path)])
        raise SetupError(f"{error}. The games are kept: to write them out, use {again}") from None


def _missing_replays(results: Results, folder: Path) -> Iterator[Output]:
    plan = results.plan()
    for game in results.games():
        path = folder / f"{game.number}.json"
        if not (path.exists() and path.stat().st_size):
            yield Output(path, file_kinds.NEW, replays.dumps(results.replay(plan, game.number)))
