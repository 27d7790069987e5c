"""Writes a run's results as a page, as CSV and as replays."""

import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from spellstack import SetupError
from spellstack.replay import file as replays
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.reports import csv_rows, page, standings
from spellstack_tools.arena.results import Results
from spellstack_tools.files import kinds, outputs
from spellstack_tools.files.kinds import Kind
from spellstack_tools.files.outputs import Output
from spellstack_tools.output.csv_writer import to_bytes

PAGE_FILE = Kind("an arena's page", kinds.page_with(rb"<h1>Spellstack arena</h1>"))
STANDINGS_FILE = Kind(
    "an arena's standings", kinds.table_with(",".join(csv_rows.STANDING).encode())
)
GAMES_FILE = Kind(
    "an arena's table of games",
    kinds.table_with(
        rb"game,winner,first,reason,detail,turns,"
        rb"(?:p\d+_(?:bot|deck|choices|seconds),)+seed,digest"
    ),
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
        for path in sorted(self.replays.glob("*.json")) if self.replays else ():
            is_numbered = re.fullmatch("[1-9][0-9]{0,8}", path.stem)
            if is_numbered and not kinds.may_replace(path, _game(results, plan, int(path.stem))):
                advice = "give --replays another folder"
                raise SetupError(f"{path} is there already, and is not of this run: {advice}")

    def write(self, report: standings.Report, results: Results) -> None:
        with _kept_in(results):
            if self.html:
                outputs.save(self.html, PAGE_FILE, page.render(report).encode())
            if self.csv:
                outputs.save(self.csv, STANDINGS_FILE, to_bytes(csv_rows.standings(report)))
        if self.games_csv or self.replays:
            results.check_released(results.plan())
        with _kept_in(results):
            if self.games_csv:
                outputs.save(self.games_csv, GAMES_FILE, to_bytes(csv_rows.games(results)))
            if self.replays:
                self.check_replays(results)  # Another run may have ended meanwhile.
                outputs.save_all(_missing_replays(results, self.replays))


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
            yield Output(path, kinds.NEW, replays.dumps(results.replay(plan, game.number)))


def _game(results: Results, plan: Plan, number: int) -> Kind:
    def matches(path: Path) -> object:
        return results.game(number) and replays.read(path) == results.replay(plan, number)

    return Kind(f"game {number} of this run", matches)
