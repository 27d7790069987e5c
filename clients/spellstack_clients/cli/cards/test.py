"""`spellstack cards test`: runs the scenarios in some card files."""

import argparse

import msgspec

from spellstack.cardfile.problems import Problem
from spellstack.workbench.scenarios import Failure
from spellstack.workbench.suite import Suite
from spellstack_clients.cli.cards.sources import add_source_arguments, read_suite
from spellstack_clients.cli.terminal import print_json, say, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return int(not test(read_suite(args), args.json))


def test(suite: Suite, as_json: bool) -> bool:
    # With a card broken, its scenarios would run on the built-in one or on none.
    failures = [_as_failure(problem) for problem in suite.problems]
    results = [] if failures else [scenario.run() for scenario in suite.scenarios()]
    failures += [failure for failure in results if failure is not None]
    passed = results.count(None)
    if as_json:
        listed = msgspec.to_builtins(failures)
        print_json({"passed": passed, "failed": len(failures), "failures": listed})
    else:
        for failure in failures:
            _show(failure)
        say(f"{passed} passed, {len(failures)} failed")
    if not failures and not passed:
        warn("These files have no scenarios, so nothing was tested.")
    return not failures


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
