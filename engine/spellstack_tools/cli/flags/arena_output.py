"""The flags that make `spellstack arena` write a page, sheets and replays."""

import argparse
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from spellstack import SetupError
from spellstack.replay import file as replays
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.reports import csv_rows, standings
from spellstack_tools.arena.results import Results
from spellstack_tools.files import kinds, outputs
from spellstack_tools.files.kinds import Kind
from spellstack_tools.files.outputs import Output
from spellstack_tools.output import csv_writer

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


def add_arguments(results: argparse._ArgumentGroup) -> None:
    add = results.add_argument
    add("--html", type=Path, metavar="FILE", help="write a page with a cross table and charts")
    add("--csv", type=Path, metavar="FILE", help="write the standings")
    add("--games-csv", type=Path, metavar="FILE", help="write a row for each game")
    add("--replays", type=Path, metavar="DIR", help="write every game's replay")


def check(args: argparse.Namespace) -> None:
    stores = [args.save, args.resume, args.report, args.entrants]
    words = [
        *args.cards,
        *args.deck,
        *(word for bot in args.bots for word in re.split("[@ ]", bot)),
    ]
    outputs.check(
        (args.html, PAGE_FILE),
        (args.csv, STANDINGS_FILE),
        (args.games_csv, GAMES_FILE),
        inputs=[*stores, args.replays, *map(Path, words)],
    )
    if args.replays:
        outputs.make_folder(args.replays)


def check_replays(results: Results, args: argparse.Namespace) -> None:
    """Refuses a folder with a numbered file that is not that game of this run."""
    plan = results.plan()
    for path in sorted(args.replays.glob("*.json")) if args.replays else ():
        is_numbered = re.fullmatch("[1-9][0-9]{0,8}", path.stem)
        if is_numbered and not kinds.may_replace(path, _game(results, plan, int(path.stem))):
            raise SetupError(
                f"{path} is there already, and is not of this run: give --replays another folder"
            )


def write(report: standings.Report, results: Results, args: argparse.Namespace) -> None:
    with _kept_in(results):
        if args.html:
            from spellstack_tools.arena.reports.page import render

            outputs.save(args.html, PAGE_FILE, render(report).encode())
        if args.csv:
            outputs.save(args.csv, STANDINGS_FILE, csv_writer.to_bytes(csv_rows.standings(report)))
    if args.games_csv or args.replays:
        results.check_released(results.plan())
    with _kept_in(results):
        if args.games_csv:
            outputs.save(args.games_csv, GAMES_FILE, csv_writer.to_bytes(csv_rows.games(results)))
        if args.replays:
            check_replays(results, args)  # Another run may have ended meanwhile.
            outputs.save_all(_missing_replays(results, args.replays))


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
