"""`spellstack bench`: times the named workloads, or a user's own scenarios."""

import argparse
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import msgspec

from spellstack import SetupError
from spellstack_clients.text.terminal import warn
from spellstack_tools.bench import compare, export, results, suite, wire
from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.export import INSTALL, PICTURES
from spellstack_tools.bench.report import report
from spellstack_tools.bench.request import NAMES, ROUNDS, SECONDS, BenchRequest
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.flags.common import whole_number
from spellstack_tools.errors import Failed
from spellstack_tools.output.console import show_result
from spellstack_tools.output.progress import status_line

THRESHOLD = 0.2
MAX_DEPTH = 50_000
MAX_SIZE = 10_000
MAX_AT_ONCE = 500
MAX_ROUNDS = 1_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The peer, OpenSpiel, is timed too if it is installed: {INSTALL}."
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help=f"{', '.join(NAMES)} (default: all)")
    add = parser.add_argument_group("what to time").add_argument
    add("--scenario", type=Path, metavar="FILE", help="your own scenarios; WORKLOAD picks by name")
    about = "how deep each stack is (default: 10,100,1000)"
    add("--depth", type=_numbers(1, MAX_DEPTH), default=[], metavar="N,N", help=about)
    about = "how many idle cards are in play (default: 0)"
    add("--size", type=_numbers(0, MAX_SIZE), default=[], metavar="N,N", help=about)
    about = f"games on one stream, for wire (default: {suite.AT_ONCE})"
    add("--at-once", type=whole_number(1, MAX_AT_ONCE), metavar="N", help=about)
    about = "wire's journal waits for the disk (default: on, or as in the run to compare with)"
    add("--sync", action="append_const", const=True, default=[], help=about)
    about = "it does not; give both flags to time both"
    add("--no-sync", action="append_const", const=False, dest="sync", help=about)
    about = "how often each workload is timed (default: %(default)s)"
    add("--rounds", type=whole_number(1, MAX_ROUNDS), default=ROUNDS, metavar="N", help=about)
    about = "the least time for a workload in a round (default: %(default)s)"
    add("--seconds", type=common.seconds, default=SECONDS, metavar="S", help=about)
    common.add_game_arguments(parser)
    parser.set_defaults(game=None)
    common.add_seed_argument(parser)
    add = parser.add_argument_group("the results").add_argument
    add("--profile", action="store_true", help="show where the time goes, by card and effect")
    add("--plot", type=Path, metavar="FILE", help=f"draw cost against depth: {', '.join(PICTURES)}")
    add("--save", type=Path, metavar="FILE", help="keep this run, as JSON")
    add("--compare", type=Path, metavar="FILE", help="exit with 1 if slower than that saved run")
    about = f"how much slower is too slow (default: {THRESHOLD:.0%}%)"
    share = common.checked(_from_percent, lambda n: n >= 0, "a percentage, such as 10")
    add("--threshold", type=share, metavar="PERCENT", help=about)


def run(args: argparse.Namespace) -> int:
    saved = results.read(args.compare) if args.compare else None
    request = common.from_flags(BenchRequest, args)
    if saved and "wire" in request.names and not request.sync:
        request = msgspec.structs.replace(request, sync=wire.sync_settings(saved))
    if args.threshold is not None and not args.compare:
        raise SetupError("--threshold needs --compare")
    export.check(request, args.save, args.plot)
    try:
        with status_line() as set_status:
            found = suite.run(request, on_progress=set_status)
    except WrongResult as error:
        warn(f"spellstack bench: nothing is reported, since a check failed:\n  {error}")
        raise Failed(str(error)) from None

    threshold = THRESHOLD if args.threshold is None else args.threshold
    changes = compare.changes(saved, found, threshold) if saved else []
    is_slower = any(change.failed for change in changes)
    if is_slower and args.save and args.save.resolve() == args.compare.resolve():
        warn(f"{args.save} is left as it was, since this run is slower")
        args.save = None
    try:
        export.save_run(found, args.save, args.plot)  # First, so that a closed pipe loses nothing.
    finally:
        compared = ["", *compare.comparison(changes, saved, found)] if saved and changes else []
        data = msgspec.to_builtins(found) | {"changes": changes}
        show_result(args.json, data, [*report(found), *compared])
    uses_open_spiel = request.scenario or request.names - {"wire", "duel"}  # They have other peers.
    if uses_open_spiel and not find_spec("pyspiel"):
        warn(f"\nTo time the peer, OpenSpiel, beside it, {INSTALL}.")
    if saved and not changes:
        warn(f"spellstack bench: {args.compare} has none of these workloads to compare with")
        return 1
    return int(is_slower)


def _numbers(least: int, most: int) -> Callable[[str], list[int]]:
    def read(text: str) -> list[int]:
        parts = text.split(",")
        if any(len(part) > 1 and part.startswith("0") for part in parts):
            raise argparse.ArgumentTypeError(f"commas part the numbers in {text!r}: write 1000")
        return sorted(set(map(whole_number(least, most), parts)))

    return read


def _from_percent(text: str) -> float:
    return float(text.removesuffix("%")) / 100
