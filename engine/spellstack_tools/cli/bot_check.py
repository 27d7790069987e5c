"""`spellstack bot check`: says what a bot gets wrong, before a real game does."""

import argparse
import math
import sys
from contextlib import closing
from textwrap import indent

from msgspec import to_builtins

import spellstack
from spellstack_clients.text.terminal import BOLD, print_json, say
from spellstack_tools.arena.entrants.arguments import EVERY_DECK, Decks
from spellstack_tools.botcheck.checker import Finding, examine
from spellstack_tools.botcheck.trials import trials
from spellstack_tools.cli.flags import common
from spellstack_tools.runner.processes import find_bot

MOST_FAILURES = 5  # More would seldom say more, and each may cost a whole timeout.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=common.BOT_HELP)
    parser.add_argument(
        "--timeout",
        type=common.seconds,
        default=10.0,
        metavar="SECONDS",
        help="for one answer (default: %(default)g)",
    )
    common.add_json_argument(parser)
    common.add_game_arguments(parser)


def run(args: argparse.Namespace) -> int:
    bot, usual = find_bot(args.bot), common.load_game(args)
    decks = Decks(args.game, args.cards, usual.players, dict(args.option))
    decks.pool([EVERY_DECK])
    planned = list(trials(usual, [spellstack.restore(setup) for setup in decks.setups]))
    findings: list[Finding] = []
    failed = 0
    with closing(examine(bot, planned, args.timeout if args.timeout < math.inf else 0)) as results:
        for finding in results:
            findings.append(finding)
            if not args.json:
                _say(
                    finding,
                    is_repeat=finding.output in [f.output for f in findings[:-1] if f.problem],
                )
            if (failed := failed + bool(finding.problem)) == MOST_FAILURES:
                break
    passed, untried = len(findings) - failed, len(planned) - len(findings)
    if args.json:
        counts = {"passed": passed, "failed": failed, "untried": untried}
        print_json(counts | {"trials": to_builtins(findings)})
    else:
        rest = f", and {untried} not tried" if untried else ""
        say()
        say(f"{bot.name} in {usual.name}: {passed} passed, {failed} failed{rest}.", BOLD)
    return int(failed > 0)


def _say(finding: Finding, is_repeat: bool) -> None:
    if finding.problem:
        say(f"FAILED  {finding.trial}: it {finding.problem}.", BOLD)
        output = "Its output is as above." if is_repeat and finding.output else finding.output
        details = "\n".join([*finding.notes, output.expandtabs()])
        for line in indent(details, " " * 8).rstrip().splitlines():
            say(line)
    else:
        say(f"ok      {finding.trial}")
    sys.stdout.flush()
