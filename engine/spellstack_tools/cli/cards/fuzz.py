"""`spellstack cards fuzz`: random games that force the author's cards into play."""

import argparse
import shlex
from collections.abc import Iterator
from pathlib import Path

from spellstack_clients.text.terminal import many
from spellstack_tools.authoring.fuzz.fuzzer import RETRY_FACTOR, Fuzzer
from spellstack_tools.authoring.fuzz.report import FOLDER, Report, fuzz_cards
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags import common
from spellstack_tools.output.console import show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It plays its games for every card, so a large set takes minutes; a terminal shows\n"
        "the time left. For a shorter run, lower --games or name some cards with --card."
    )
    common.add_source_arguments(parser)
    common.add_repeatable(parser, "--card", "CARD", "only this card")
    add = parser.add_argument
    about = f"games for each card, or {RETRY_FACTOR} times as many if part of it has not worked"
    add("--games", type=common.positive, default=60, metavar="N", help=f"{about} (%(default)s)")
    add("--seed", type=int, default=1, metavar="N", help="seed for the games (%(default)s)")
    common.add_players_and_options(parser)
    about = "where to save the replays of what it finds (default: %(default)s)"
    add("--save", type=Path, default=FOLDER, metavar="DIR", help=about)


def run(args: argparse.Namespace) -> int:
    games = common.from_flags(Sources, args).each_game()
    fuzzers = [Fuzzer(files, args.seed, dict(args.option), args.players) for files in games]
    report = fuzz_cards(fuzzers, args.card, args.games, args.save)
    show_result(args.json, report, _lines(report))
    return int(bool(report.findings))


def _lines(report: Report) -> Iterator[str]:
    for each in (findings := report.findings):
        place = each.file + f":{each.line}" * bool(each.line)
        yield f"{place}: {each.kind}: card {each.card}" + f", {each.field}" * bool(each.field)
        yield f"  {each.message[0].upper()}{each.message[1:].removesuffix('.')}."
        yield f"  See it: spellstack replay {shlex.quote(each.replay)}"
    found = many(len(findings), "finding") if findings else "all of it worked, and nothing looped"
    yield f"{many(report.cards, 'card')} in {many(report.games, 'game')}: {found}."
