"""`spellstack arena`: many games between bots, with statistics."""

import argparse
import os
import re
import shlex
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.execution.run import Workers, play
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.reports import standings, text
from spellstack_tools.arena.reports.export import Export
from spellstack_tools.arena.request import FOLDER, GAMES, TIMEOUT, WAIT, ArenaRequest, open_run
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.listen import add_access_arguments, read_access
from spellstack_tools.output.console import show_result

DECK_HELP = (
    "a deck or deck file, or 'all' (repeatable): the bots take turns with every two of them, "
    "and a single bot enters once with each"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_plan_arguments(parser)
    add = common.add_worker_arguments(parser).add_argument
    add("--local", action="store_true", help="skip the network; for Python bots")
    results = parser.add_argument_group("results")
    add = results.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, metavar="FILE", help=f"the results file (default: in {FOLDER}/)")
    add("--resume", type=Path, metavar="FILE", help="finish that run, or with --games extend it")
    add("--report", type=Path, metavar="FILE", help="play nothing, and report on that run")
    add = results.add_argument
    add("--html", type=Path, metavar="FILE", help="write a page with a cross table and charts")
    add("--csv", type=Path, metavar="FILE", help="write the standings")
    add("--games-csv", type=Path, metavar="FILE", help="write a row for each game")
    add("--replays", type=Path, metavar="DIR", help="write every game's replay")
    guests = parser.add_argument_group("entrants who connect with a token")
    wait = f"an entrant who is away longer forfeits (default: {WAIT:g})"
    guests.add_argument("--wait", type=common.seconds, metavar="SECONDS", help=wait)
    add_access_arguments(guests)


def _add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that say what is played."""
    add = parser.add_argument
    add("bots", nargs="*", metavar="BOT", help=f"{common.BOT_HELP}; BOT@DECK brings a deck")
    games = f"games for each pairing, or with more seats for each bot (default: {GAMES})"
    add("--games", type=common.positive, metavar="N", help=games)
    add("--gauntlet", action="store_true", help="the first bot against the rest; no round robin")
    add("--entrants", type=Path, metavar="FILE", help="hold a competition, with secret seeds")
    seed = "the same seed gives the same results; a results file gives the seeds of its games"
    add("--seed", type=_seed, metavar="N|FILE", help=seed)
    timeout = f"a bot that takes longer over one answer forfeits (default: {TIMEOUT:g})"
    common.add_timeout_argument(parser, timeout)
    add = parser.add_argument_group("stopping as soon as the answer is known").add_argument
    add("--sprt", action="store_true", help="test whether the first of two bots is the better")
    add("--sprt-elo", type=float, nargs=2, metavar=("H0", "H1"), help="Elo gaps (default: 0 30)")
    add("--sprt-error", type=float, metavar="P", help="the risk of a wrong answer (default: 0.05)")
    common.add_game_arguments(parser, DECK_HELP)


def run(args: argparse.Namespace) -> int:
    if args.resume or args.report:
        common.refuse_changes(args, _add_plan_arguments, "games" if args.resume else "")
    workers, export = common.from_flags(Workers, args), common.from_flags(Export, args)
    words = [*args.cards, *args.deck, *re.split("[@ ]", " ".join(args.bots))]
    export.check([args.save, args.resume, args.report, args.entrants, *map(Path, words)])
    with ExitStack() as held:
        if args.report:
            results = held.enter_context(Results(args.report))
        else:
            access = read_access(args)
            results, plan = held.enter_context(
                open_run(common.from_flags(ArenaRequest, args), access)
            )
            export.check_replays(results)
            _play(plan, results, workers, access.join_key)
        report = standings.report(results)
        export.write(report, results)
        lines = [*text.lines(report), f"The games are in {results.path}"]
        if report.seed and results.plan().is_secret:
            lines += [f"To repeat them, use the same flags with --seed {shlex.quote(report.seed)}"]
        show_result(args.json, msgspec.to_builtins(report) | {"results": str(results.path)}, lines)
    return int("fault" in report.endings)


def _play(plan: Plan, results: Results, workers: Workers, join_key: str) -> None:
    try:
        play(plan, results, workers, join_key)
    except BaseException:
        if games := results.count():
            command = ["spellstack", "arena", "--resume", str(results.path), *workers.flags]
            warn(f"\n{games:,} of {plan.games:,} games are kept. To go on: {shlex.join(command)}")
        raise


def _seed(text: str) -> int | Path:
    with suppress(ValueError):
        return int(text)
    if not os.path.isfile(text):  # noqa: PTH113
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number or a results file")
    return Path(text)
