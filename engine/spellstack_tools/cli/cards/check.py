"""`spellstack cards check`: every mistake in some card files, and warnings of likely ones."""

import argparse
import sys
import time
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace
from rich.cells import cell_len

from spellstack import SetupError
from spellstack.cardfile.problems import Problem, count_errors
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_tests import Results
from spellstack.testing.card_warnings import warnings_in
from spellstack_clients.text.terminal import many, say
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.cards import test
from spellstack_tools.cli.flags.common import add_source_arguments, from_flags
from spellstack_tools.files.watcher import saves
from spellstack_tools.output.console import bold, show, show_result
from spellstack_wire.text import printable

BEFORE, AFTER = 50, 40  # In an excerpt, the characters on each side of the column.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    about = "check and test again on each save, until Ctrl-C"
    parser.add_argument("--watch", action="store_true", help=about)


def run(args: argparse.Namespace) -> int:
    sources = from_flags(Sources, args)
    if args.watch and args.json:
        raise SetupError("--watch reports again and again, so it cannot go with --json")
    if args.watch:
        return _watch(sources)
    suite = sources.suite()
    problems, warnings = suite.all_problems(), warnings_in(suite)
    report = {"cards": suite.card_count, "errors": problems, "warnings": warnings}
    show_result(args.json, report, _lines(suite, problems, warnings))
    return int(bool(problems))


def _lines(suite: Suite, problems: list[Problem], warnings: list[Problem]) -> Iterator[str]:
    lines_of = cache(lambda file: suite.texts[file].replace("\t", " ").split("\n"))
    labelled = [replace(each, message=f"warning: {each.message}") for each in warnings]
    for problem in labelled + problems:  # Errors matter more, so they end nearest the prompt.
        yield str(problem)
        if problem.line and problem.column and problem.file in suite.texts:
            yield from _excerpt(lines_of(problem.file)[problem.line - 1], problem.column - 1)
    pieces = [f"the {name}" for file in suite.files for name in file.components]
    checked = " and ".join([many(suite.card_count, "card"), *dict.fromkeys(pieces)])
    errors = many(count_errors(problems), "error") if problems else "no errors"
    warned = f", {many(count_errors(warnings), 'warning')}" if warnings else ""
    yield f"{checked} checked: {errors}{warned}."


def _excerpt(line: str, at: int) -> Iterator[str]:
    """The line that an error is about, with a mark under its column."""
    head = line[max(at - 2 * BEFORE, 0) : at].lstrip()
    head = head if len(head) <= BEFORE else f"...{head[-BEFORE:]}"
    tail = line[at : at + AFTER] + ("..." if len(line) > at + AFTER else "")
    if (head + tail).strip():
        yield f"    {head}{tail}".rstrip()
        yield f"    {' ' * cell_len(printable(head))}^"


def _watch(sources: Sources) -> int:
    try:
        for changed in saves([*sources.own_paths(), *sources.cards]):
            show([bold(f"[{time.strftime('%H:%M:%S')}] {', '.join(changed) or 'Checking'}")])
            _check_and_test(sources)
            show(["Watching for changes. Ctrl-C ends it.", ""])
            sys.stdout.flush()
    except KeyboardInterrupt:
        say()
    return 0


def _check_and_test(sources: Sources) -> None:
    try:
        suite = sources.suite()
    except SetupError as error:  # A file has gone, and may come back.
        show(str(error).splitlines())
    else:
        show(_lines(suite, suite.all_problems(), warnings_in(suite)))
        results = Results(suite, skip_malformed=True)
        show(test.lines(results, results.failures))
