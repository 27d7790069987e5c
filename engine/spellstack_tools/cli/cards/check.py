"""`spellstack cards check`: every mistake in some card files."""

import argparse
import sys
import time

import msgspec

from spellstack import SetupError
from spellstack.cardfile.problems import count_errors
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_tests import Results
from spellstack_clients.text.terminal import BOLD, many, print_json, say
from spellstack_tools.cli.cards import test
from spellstack_tools.cli.cards.excerpts import Excerpts
from spellstack_tools.cli.cards.sources import add_source_arguments, read_suite, source_paths
from spellstack_tools.files.watcher import saves


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    parser.add_argument(
        "--watch", action="store_true", help="check and test again on each save, until Ctrl-C"
    )


def run(args: argparse.Namespace) -> int:
    if args.watch:
        return _watch(args)
    return int(not check(read_suite(args), args.json))


def check(suite: Suite, as_json: bool) -> bool:
    problems = suite.all_problems()
    if as_json:
        print_json({"cards": suite.card_count, "errors": msgspec.to_builtins(problems)})
    else:
        excerpts = Excerpts(suite.texts)
        for problem in problems:
            say(str(problem))
            for line in excerpts.of(problem):
                say(line)
        pieces = [f"the {name}" for file in suite.files for name in file.components]
        checked = (
            f"{' and '.join([many(suite.card_count, 'card'), *dict.fromkeys(pieces)])} checked"
        )
        say(f"{checked}: {many(count_errors(problems), 'error') if problems else 'no errors'}.")
    return not problems


def _watch(args: argparse.Namespace) -> int:
    if args.json:
        raise SetupError("--watch reports again and again, so it cannot go with --json")
    paths = [*source_paths(args), *args.cards]
    try:
        for changed in saves(paths):
            say(f"[{time.strftime('%H:%M:%S')}] {', '.join(changed) or 'Checking'}", BOLD)
            _check_and_test(args)
            say("Watching for changes. Ctrl-C ends it.")
            say()
            sys.stdout.flush()
    except KeyboardInterrupt:
        say()
    return 0


def _check_and_test(args: argparse.Namespace) -> None:
    try:
        suite = read_suite(args)
    except SetupError as error:  # A file has gone, and may come back.
        for line in str(error).splitlines():
            say(line)
        return
    check(suite, as_json=False)
    test.show(Results(suite, skip_malformed=True), [])
