"""`spellstack games check`: the conformance suite, on any installed game."""

import argparse
import sys

from spellstack.loading.installed import BrokenGame
from spellstack.testing.conformance import Check, Report, check_conformance
from spellstack_clients.text.terminal import many, say
from spellstack_tools.cli.flags.common import add_seed_argument, positive
from spellstack_tools.output.console import show, show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="a game, as `spellstack games list` names it")
    about = "a number of seats to try (repeatable; default: the fewest and the most)"
    add("--players", action="append", default=[], type=int, metavar="N", help=about)
    add("--games", type=positive, default=3, metavar="N", help="games for each check (default: 3)")
    add_seed_argument(parser, default=0)


def run(args: argparse.Namespace) -> int:
    done: list[Check] = []

    def on_check(check: Check) -> None:
        if not args.json:
            _print_check(check, done)
        done.append(check)

    try:
        report = check_conformance(
            args.name, players=args.players, games=args.games, seed=args.seed, on_check=on_check
        )
    except BrokenGame as error:  # The game's fault, and not the arguments'.
        on_check(Check("it loads", None, str(error)))
        report = Report(args.name, done)
    data = {"game": report.game, "passed": not report.failures, "checks": report.checks}
    show_result(args.json, data | {"endings": report.endings}, [_summary(report)])
    return int(bool(report.failures))


def _print_check(check: Check, earlier: list[Check]) -> None:
    seats = f", {check.players} players" if check.players else ""
    say(f"{'ok' if check.failure is None else 'FAIL':<5} {check.name}{seats}")
    if check.failure is not None:
        lines = check.failure.splitlines()
        # One fault tends to fail many checks.
        if any(other.failure and other.failure.splitlines()[0] == lines[0] for other in earlier):
            lines = lines[:1]
        show(f"        {line}" for line in lines)
    sys.stdout.flush()


def _summary(report: Report) -> str:
    checks = many(len(report.checks), "check")
    if report.failures:
        return f"{report.game} fails {len(report.failures)} of {checks}."
    endings = ", ".join(f"{reason} {count}" for reason, count in report.endings.most_common())
    return f"{report.game} passes {checks}. Random games ended by: {endings}."
