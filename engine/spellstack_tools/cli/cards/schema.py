"""`spellstack cards schema`: a game's JSON Schema, or the reference of its card language."""

import argparse
import sys
from pathlib import Path

from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_clients.text.terminal import print_json
from spellstack_tools.authoring.reference import REFERENCE_FILE, reference_for
from spellstack_tools.authoring.schema import SCHEMA_FILE, schema_text
from spellstack_tools.files import outputs
from spellstack_tools.output.console import show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--game", default=BUILT_IN[0], help="the game (default: %(default)s)")
    add("--reference", action="store_true", help="write the card language, as Markdown")
    add("-o", "--output", type=Path, metavar="FILE", help="save it (default: standard output)")


def run(args: argparse.Namespace) -> int:
    definition = find_game(args.game)
    text = reference_for(definition) if args.reference else schema_text(definition)
    if args.output is not None:
        kind = REFERENCE_FILE if args.reference else SCHEMA_FILE
        outputs.save(args.output, kind, text.encode())
        show_result(args.json, {"file": str(args.output)}, [f"Wrote {args.output}."])
    elif args.reference and args.json:
        print_json({"reference": text})
    else:
        sys.stdout.write(text)
    return 0
