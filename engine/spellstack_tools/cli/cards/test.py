"""`spellstack cards test`: runs the scenarios in some card files."""

import argparse
from textwrap import wrap

import msgspec

from spellstack.cardfile.problems import Problem
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_tests import Results
from spellstack.testing.scenarios.scenario import Failure
from spellstack_clients.text.terminal import many, print_json, say, warn
from spellstack_tools.cli.cards.sources import add_source_arguments, read_suite

MOST_NAMED = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return int(not test(read_suite(args), args.json))


def test(suite: Suite, as_json: bool) -> bool:
    results, broken = Results(suite), [_as_failure(problem) for problem in suite.problems]
    failures = broken + results.failures
    if as_json:
        print_json(
            {
                "passed": results.passed,
                "failed": len(failures),
                "failures": msgspec.to_builtins(failures),
                "skipped": results.skipped,
                "untouched": results.untouched,
            }
        )
    else:
        show(results, broken)
    if not failures and not results.passed:
        warn("These files have no scenarios, so nothing was tested.")
    return not failures


def show(results: Results, broken: list[Failure]) -> None:
    failures = broken + results.failures
    for failure in failures:
        _show(failure)
    if untouched := results.untouched:
        listed = ", ".join(untouched[:MOST_NAMED])
        more = ", ... (--json lists them all)" if len(untouched) > MOST_NAMED else ""
        for line in wrap(
            f"No scenario touches {many(len(untouched), 'card')}: {listed}{more}", 100
        ):
            say(line)
    skipped = f", {len(results.skipped)} skipped until the errors are mended"
    say(f"{results.passed} passed, {len(failures)} failed{skipped if results.skipped else ''}")


def _as_failure(problem: Problem) -> Failure:
    message = f"{problem.field}: {problem.message}" if problem.field else problem.message
    name = f"{problem.kind} {problem.card}" if problem.card else "the file"
    return Failure(problem.file, problem.line, name, message)


def _show(failure: Failure) -> None:
    say(f"{failure.file}{f':{failure.line}' if failure.line else ''}: FAILED: {failure.name}")
    if failure.step is not None:
        say(f"  step {failure.step}: {failure.step_text}")
    for line in failure.message.splitlines():
        say(f"  {line}")
    for line in failure.board:
        say(f"    {line}")
    say("")
