"""`spellstack cards scenario`: turns a point of a replay into a scenario."""

import argparse
from pathlib import Path

from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.arena.reports.games import read_replay
from spellstack_tools.authoring.capture.builder import capture
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.replay import add_replay_arguments
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.output.json_writer import pretty


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    point = parser.add_argument_group("the point (default: the end)").add_mutually_exclusive_group()
    add = point.add_argument
    add("--turn", type=common.positive, metavar="T", help="as that turn's main phase begins")
    add("--choice", type=common.positive, metavar="N", help="just before that choice is made")
    about = "a new card file (default: standard output)"
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=about)


def run(args: argparse.Namespace) -> int:
    outputs.check((args.output, file_kinds.NEW))
    found = capture(read_replay(args.file, args.number), args.turn, args.choice)
    if args.output:
        outputs.save(args.output, file_kinds.NEW, pretty(found.content).encode())
    if args.json:
        print_json(found._asdict() | {"file": args.output and str(args.output)})
    elif args.output:
        start = "the deal" if found.from_turn is None else f"a position in turn {found.from_turn}"
        steps = many(found.steps, "step")
        say(f'{args.output} has the scenario "{found.name}": {start}, and {steps}.')
    else:
        print(pretty(found.content, ensure_ascii=True), end="")
    return 0
