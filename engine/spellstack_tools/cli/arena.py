"""`spellstack arena`: many games between bots, with statistics."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

import msgspec

from spellstack import SetupError
from spellstack_clients.text.terminal import print_json, say, warn
from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.plan import Plan
from spellstack_tools.arena.reports import standings, text
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.flags import arena_output, arena_plan, common, workers
from spellstack_tools.cli.flags.listen import add_access_arguments
from spellstack_tools.files import outputs

FOLDER = Path("spellstack-arena")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arena_plan.add_arguments(parser)
    add = workers.add_arguments(parser).add_argument
    add("--local", action="store_true", help="skip the network; for Python bots")
    results = parser.add_argument_group("results")
    add = results.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, metavar="FILE", help=f"keep them there (default: in {FOLDER}/)")
    add("--resume", type=Path, metavar="FILE", help="finish that run, or with --games extend it")
    add("--report", type=Path, metavar="FILE", help="play nothing, and report on that run")
    arena_output.add_arguments(results)
    common.add_json_argument(parser)
    guests = parser.add_argument_group("entrants who connect with a token")
    guests.add_argument(
        "--wait",
        type=common.seconds,
        metavar="SECONDS",
        help=f"one who is away for longer forfeits (default: {arena_plan.WAIT:g})",
    )
    add_access_arguments(guests)


def run(args: argparse.Namespace) -> int:
    _check(args)
    with ExitStack() as held:
        if args.report:
            results = held.enter_context(Results(args.report))
        else:
            results, plan = held.enter_context(_opened(args))
            arena_output.check_replays(results, args)
            if not _play(plan, results, args):
                return 1
        report = standings.report(results)
        arena_output.write(report, results, args)
        if args.json:
            print_json(msgspec.to_builtins(report) | {"results": str(results.path)})
        else:
            for line in (*text.lines(report), f"The games are in {results.path}"):
                say(line)
            if report.seed and results.plan().is_secret:
                say(f"To repeat them, use the same flags with --seed {shlex.quote(report.seed)}")
    return int("fault" in report.endings)


def _check(args: argparse.Namespace) -> None:
    if args.resume or args.report:
        arena_plan.refuse_changes(args, may_extend=bool(args.resume))
    workers.check(args)
    arena_output.check(args)


@contextmanager
def _opened(args: argparse.Namespace) -> Iterator[tuple[Results, Plan]]:
    """A file that we made goes again if no game comes to be in it."""
    if args.resume and not args.resume.exists():
        raise SetupError(f"there is no file {args.resume} to resume")
    asked = None if args.resume else arena_plan.from_arguments(args)
    path = args.resume or args.save or _new_file()
    is_new = not (path.exists() and path.stat().st_size)
    with Results(path, write=True) as results:
        try:
            results.set_plan(plan := arena_plan.settle(results, asked, args))
            yield results, plan
        finally:
            is_new = is_new and not results.count()
            if is_new:
                results.discard()


def _new_file() -> Path:
    outputs.make_folder(FOLDER)
    for path in (FOLDER / f"run-{number}.db" for number in count(1)):
        try:
            path.touch(0o600, exist_ok=False)
        except FileExistsError:
            continue
        break
    return path


def _play(plan: Plan, results: Results, args: argparse.Namespace) -> bool:
    if not plan.has_guests and (args.wait or args.listen != common.DEFAULT_ADDRESS):
        warn("No entrant has a token, so nothing listens for one or waits.")
    if Progress(plan, results).is_over:
        warn(
            f"{results.path} is already finished, so nothing is played. A new run needs a new file."
        )
    is_over = False
    try:
        is_over = workers.play(plan, results, args)
    finally:
        if not is_over and (games := results.count()):
            where = [f"--cluster={args.cluster}"] * bool(args.cluster)
            where += [f"--ship={path}" for path in args.ship]
            command = shlex.join(["spellstack", "arena", "--resume", str(results.path), *where])
            warn(f"\n{games:,} of {plan.games:,} games are kept. To go on: {command}")
    return is_over
