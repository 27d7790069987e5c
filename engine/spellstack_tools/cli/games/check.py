"""`spellstack games check`: the conformance suite, on any installed game."""

import argparse
import sys
from dataclasses import asdict

from spellstack.loading.installed import BrokenGame
from spellstack.testing.conformance import Check, Report, check_conformance
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.cli.flags.common import add_json_argument, add_seed_argument, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="a game, as `spellstack games list` names it")
    add(
        "--players",
        action="append",
        default=[],
        type=int,
        metavar="N",
        help="a number of seats to try (repeatable; default: the fewest and the most)",
    )
    add("--games", type=positive, default=3, metavar="N", help="of each sort (default: 3)")
    add_seed_argument(parser, default=0)
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    told: list[Check] = []

    def tell(check: Check) -> None:
        if not args.json:
            _tell(check, told)
        told.append(check)

    try:
        report = check_conformance(
            args.name, players=args.players, games=args.games, seed=args.seed, on_check=tell
        )
    except BrokenGame as error:  # The game's fault, and not the arguments'.
        tell(Check("it loads", None, str(error)))
        report = Report(args.name, told)
    if args.json:
        checks = [asdict(check) for check in report.checks]
        verdict = {"game": report.game, "passed": not report.failures}
        print_json({**verdict, "checks": checks, "endings": report.endings})
    else:
        _sum_up(report)
    return int(bool(report.failures))


def _tell(check: Check, earlier: list[Check]) -> None:
    seats = f", {check.players} players" if check.players else ""
    say(f"{'ok' if check.failure is None else 'FAIL':<5} {check.name}{seats}")
    if check.failure is not None:
        lines = check.failure.splitlines()
        # One fault tends to fail many checks.
        if any(other.failure and other.failure.splitlines()[0] == lines[0] for other in earlier):
            lines = lines[:1]
        for line in lines:
            say(f"        {line}")
    sys.stdout.flush()


def _sum_up(report: Report) -> None:
    checks = many(len(report.checks), "check")
    if report.failures:
        say(f"{report.game} fails {len(report.failures)} of {checks}.")
    else:
        endings = ", ".join(f"{reason} {count}" for reason, count in report.endings.most_common())
        say(f"{report.game} passes {checks}. Random games ended by: {endings}.")
