"""`spellstack cards scenario`: turns a point of a replay into a scenario."""

import argparse
import json
from pathlib import Path

from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.authoring.capture.scene import Scene, capture
from spellstack_tools.cli.cards.printing import say_card_file
from spellstack_tools.cli.flags import common
from spellstack_tools.cli.replay import add_replay_arguments, read_replay
from spellstack_tools.files import kinds, outputs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_replay_arguments(parser)
    point = parser.add_argument_group("the point (default: the end)").add_mutually_exclusive_group()
    add = point.add_argument
    add("--turn", type=common.positive, metavar="T", help="as that turn's main phase begins")
    add("--choice", type=common.positive, metavar="N", help="just before that choice is made")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="a new card file (default: standard output)",
    )
    common.add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    outputs.check((args.output, kinds.NEW))
    scene = capture(read_replay(args), args.turn, args.choice)
    if args.output:
        outputs.save(args.output, kinds.NEW, scene.text.encode())
    if args.json:
        print_json(
            {
                "name": scene.name,
                "turn": scene.turn,
                "choices": scene.choices,
                "from_turn": scene.from_turn,
                "steps": scene.steps,
                "file": args.output and str(args.output),
                "content": json.loads(scene.text),
            }
        )
    elif args.output:
        say(f'{args.output} has the scenario "{scene.name}": {_summary(scene)}.')
    else:
        say_card_file(scene.text)
    return 0


def _summary(scene: Scene) -> str:
    start = "the deal" if scene.from_turn is None else f"a position in turn {scene.from_turn}"
    return f"{start}, and {many(scene.steps, 'step')}"
