"""The flags that make `spellstack arena` write a page, sheets and replays."""

import argparse
import re
from pathlib import Path

from spellstack.workbench.replays import replay as replays
from spellstack_clients.arena.reporting import sheets, standings
from spellstack_clients.arena.results import Results
from spellstack_clients.cli.flags import common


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
    outputs = [args.html, args.csv, args.games_csv]
    common.check_outputs(outputs, [*stores, *map(Path, words)])
    if args.replays:
        common.make_folder(args.replays)


def write(report: standings.Report, results: Results, args: argparse.Namespace) -> None:
    plan = results.plan()
    with common.saving():
        if args.html:
            from spellstack_clients.arena.reporting.page import render

            args.html.write_text(render(report), encoding="utf-8")
        if args.csv:
            sheets.write(args.csv, sheets.standings(report))
        if args.games_csv or args.replays:
            results.check_released(plan)
        if args.games_csv:
            sheets.write(args.games_csv, sheets.games(results))
        for game in results.games() if args.replays else ():
            replay = results.replay(plan, game.number)
            (args.replays / f"{game.number}.json").write_bytes(replays.dumps(replay))
