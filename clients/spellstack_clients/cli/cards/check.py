"""`spellstack cards check`: every mistake in some card files."""

import argparse

import msgspec

from spellstack.workbench.suite import Suite
from spellstack_clients.cli.cards.sources import add_source_arguments, read_suite
from spellstack_clients.cli.terminal import many, print_json, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return int(not check(read_suite(args), args.json))


def check(suite: Suite, as_json: bool) -> bool:
    problems = suite.all_problems()
    if as_json:
        print_json({"cards": suite.card_count, "errors": msgspec.to_builtins(problems)})
    else:
        for problem in problems:
            say(str(problem))
        checked = f"{many(suite.card_count, 'card')} checked"
        say(f"{checked}: {many(len(problems), 'error') if problems else 'no errors'}.")
    return not problems
