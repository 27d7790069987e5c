"""`spellstack bot check`: says what a bot gets wrong, before a real game does."""

import argparse
import sys
from contextlib import closing
from textwrap import indent

from msgspec.structs import replace

import spellstack
from spellstack_clients.text.terminal import BOLD, print_json, say
from spellstack_tools.arena.entrants.arguments import EVERY_DECK, Decks
from spellstack_tools.botcheck.cases import make_cases
from spellstack_tools.botcheck.checker import CaseResult, run_cases
from spellstack_tools.cli.flags import common
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.bot import find_bot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=common.BOT_HELP)
    common.add_timeout_argument(parser, "time per answer (default: %(default)g)", 10.0)
    common.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    request = common.from_flags(GameRequest, args)
    bot, usual = find_bot(args.bot), request.load_game()
    decks = Decks(replace(request, players=usual.players))
    decks.pool([EVERY_DECK])
    cases = list(make_cases(usual, [spellstack.restore(setup) for setup in decks.setups]))
    results: list[CaseResult] = []
    with closing(run_cases(bot, cases, args.timeout)) as running:
        for result in running:
            if not args.json:
                _say(result, is_repeat=result.output in [r.output for r in results if r.problem])
            results.append(result)
    failed = sum(bool(result.problem) for result in results)
    passed, untried = len(results) - failed, len(cases) - len(results)
    if args.json:
        counts = {"passed": passed, "failed": failed, "untried": untried}
        print_json(counts | {"trials": results})
    else:
        rest = f", and {untried} not tried" if untried else ""
        say()
        say(f"{bot.name} in {usual.name}: {passed} passed, {failed} failed{rest}.", BOLD)
    return int(failed > 0)


def _say(result: CaseResult, is_repeat: bool) -> None:
    if result.problem:
        say(f"FAILED  {result.trial}: it {result.problem}.", BOLD)
        output = "Its output is as above." if is_repeat and result.output else result.output
        details = "\n".join([*result.notes, output.expandtabs()])
        for line in indent(details, " " * 8).rstrip().splitlines():
            say(line)
    else:
        say(f"ok      {result.trial}")
    sys.stdout.flush()
