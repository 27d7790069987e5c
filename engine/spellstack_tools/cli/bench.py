"""`spellstack bench`: times the named workloads, or a user's own scenarios."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

import msgspec

from spellstack import SetupError
from spellstack_clients.text.terminal import print_json, say, warn
from spellstack_tools.bench import compare, results, suite
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.report import report
from spellstack_tools.cli.flags import bench_plan, common
from spellstack_tools.files import outputs
from spellstack_tools.files.outputs import Output

FAILED = 1
THRESHOLD = 0.2
PICTURES = (".svg", ".png", ".pdf")
INSTALL = 'run pip install ".[bench]" in the checkout'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The peer, OpenSpiel, is timed too if it is installed: {INSTALL}."
    bench_plan.add_arguments(parser)
    common.add_json_argument(parser)
    add = parser.add_argument_group("the results").add_argument
    add("--profile", action="store_true", help="show where the time goes, by card and effect")
    add("--plot", type=Path, metavar="FILE", help=f"draw cost against depth: {', '.join(PICTURES)}")
    add("--save", type=Path, metavar="FILE", help="keep this run, as JSON")
    add("--compare", type=Path, metavar="FILE", help="exit with 1 if slower than that saved run")
    add(
        "--threshold",
        type=_percent,
        metavar="PERCENT",
        help=f"how much slower is too slow (default: {THRESHOLD:.0%}%)",
    )


def run(args: argparse.Namespace) -> int:
    saved = results.read(args.compare) if args.compare else None
    plan = bench_plan.plan_from(args)
    _check_outputs(args, plan)
    try:
        found = suite.run(plan, on_progress=_show_progress)
    except WrongResult as error:
        warn(f"spellstack bench: nothing is reported, since a check failed:\n  {error}")
        if args.json:
            print_json({"error": str(error)})
        return FAILED
    finally:
        _show_progress("")

    threshold = THRESHOLD if args.threshold is None else args.threshold
    changes = compare.changes(saved, found, threshold) if saved else []
    is_slower = any(change.failed for change in changes)
    try:
        _write_files(args, found, is_slower)  # First, so that a closed pipe loses nothing.
    finally:
        _show(args, found, saved, changes)
    if plan.uses_open_spiel and not find_spec("pyspiel"):
        warn(f"\nTo time the peer, OpenSpiel, beside it, {INSTALL}.")
    if saved and not changes:
        warn(f"spellstack bench: {args.compare} has none of these workloads to compare with")
        return FAILED
    return FAILED if is_slower else 0


def _show(
    args: argparse.Namespace,
    found: results.Run,
    saved: results.Run | None,
    changes: list[compare.Change],
) -> None:
    if args.json:
        print_json(msgspec.to_builtins(found) | {"changes": msgspec.to_builtins(changes)})
    else:
        compared = ["", *compare.comparison(changes, saved, found)] if saved and changes else []
        for line in [*report(found), *compared]:
            say(line)


def _check_outputs(args: argparse.Namespace, plan: suite.Plan) -> None:
    """Before the run, which may be long."""
    if args.threshold is not None and not args.compare:
        raise SetupError("--threshold needs --compare")
    outputs.check((args.save, results.RUN_FILE), (args.plot, results.PLOT_FILE))
    if not args.plot:
        return
    if args.plot.suffix.lower() not in PICTURES:
        raise SetupError(f"--plot takes a file whose name ends in {', '.join(PICTURES)}")
    if not (plan.has_stacks or any("depth" in each.parameters for each in plan.own_scenarios)):
        raise SetupError('--plot draws cost against depth: nothing here has the parameter "depth"')
    if len(plan.depths) == 1 or not (plan.depths or plan.has_stacks):
        raise SetupError("--plot needs several depths, such as --depth 10,100,1000")
    if not find_spec("matplotlib"):
        raise SetupError(f"--plot needs matplotlib: {INSTALL}")


def _write_files(args: argparse.Namespace, found: results.Run, is_slower: bool) -> None:
    save = args.save
    if is_slower and save and save.resolve() == args.compare.resolve():
        warn(f"{save} is left as it was, since this run is slower")
        save = None
    save_run(found, save, args.plot)


def save_run(run: results.Run, save: Path | None, plot: Path | None) -> None:
    try:
        if save:
            outputs.save_results(Output(save, results.RUN_FILE, results.dumps(run)))
    finally:
        if plot:
            from spellstack_tools.bench.plot import draw

            outputs.save_results(
                Output(plot, results.PLOT_FILE, draw(run, plot.suffix[1:].lower()))
            )


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r{text:40}\r", end="", file=sys.stderr, flush=True)


def _percent(text: str) -> float:
    try:
        if (number := float(text.removesuffix("%"))) >= 0:
            return number / 100
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage, such as 10")
