"""`spellstack cards test`: runs the scenarios in some card files."""

import argparse
from collections.abc import Iterator

from spellstack.cardfile.problems import Problem
from spellstack.testing.card_tests import Results
from spellstack.testing.scenarios.scenario import Failure
from spellstack_clients.text.terminal import many, warn
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import add_source_arguments, from_flags
from spellstack_tools.output.console import Line, paragraph, show_result

MOST_NAMED = 200

add_arguments = add_source_arguments


def run(args: argparse.Namespace) -> int:
    suite = from_flags(Sources, args).suite()
    results = Results(suite)
    failures = [*map(_as_failure, suite.problems), *results.failures]
    data = {"passed": results.passed, "failed": len(failures), "failures": failures}
    data |= {"skipped": results.skipped, "untouched": results.untouched}
    show_result(args.json, data, lines(results, failures))
    if not failures and not results.passed:
        warn("These files have no scenarios, so nothing was tested.")
    return int(bool(failures))


def lines(results: Results, failures: list[Failure]) -> Iterator[Line]:
    for each in failures:
        yield f"{each.file}{f':{each.line}' if each.line else ''}: FAILED: {each.name}"
        if each.step is not None:
            yield f"  step {each.step}: {each.step_text}"
        yield from (f"  {line}" for line in each.message.splitlines())
        yield from (f"    {line}" for line in each.board)
        yield ""
    if untouched := results.untouched:
        listed = ", ".join(untouched[:MOST_NAMED])
        more = ", ... (--json lists them all)" if len(untouched) > MOST_NAMED else ""
        yield from paragraph(f"No scenario touches {many(len(untouched), 'card')}: {listed}{more}")
    skipped = f", {len(results.skipped)} skipped until the errors are mended"
    yield f"{results.passed} passed, {len(failures)} failed{skipped if results.skipped else ''}"


def _as_failure(problem: Problem) -> Failure:
    message = f"{problem.field}: {problem.message}" if problem.field else problem.message
    name = f"{problem.kind} {problem.card}" if problem.card else "the file"
    return Failure(problem.file, problem.line, name, message)
