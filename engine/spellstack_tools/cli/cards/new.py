"""`spellstack cards new`: a folder to start from."""

import argparse
import shlex
from pathlib import Path

from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.authoring.starter_file import write_starter
from spellstack_tools.output.console import Line, show_result, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to make or use")
    parser.add_argument("--game", default=BUILT_IN[0], help=f"the game (default: {BUILT_IN[0]})")


def run(args: argparse.Namespace) -> int:
    definition = find_game(args.game)
    cards, schema, card = write_starter(definition, args.folder)
    file = shlex.quote(str(cards))
    game = "" if definition.name == BUILT_IN[0] else f" --game {definition.name}"
    steps = {
        f"spellstack cards show {file}": "read the card",
        f"spellstack cards check {file}": "find mistakes",
        f"spellstack cards test {file}": "run the scenario",
        f"spellstack duel{game} --deck {file}": "watch bots play it",
        f"spellstack cards playtest {file}": "learn whether it is fair",
    }
    rows = [("", ""), *((command, f"# {why}") for command, why in steps.items())]
    lines: list[Line] = [
        f"Wrote {cards}, with the card {card}, a scenario and a deck.",
        f"Beside it, {schema.name} lets an editor complete and check as you type. Next:",
        "",
        *table(rows, "<<", indent=2, split=False),
    ]
    show_result(args.json, {"file": str(cards), "schema": str(schema), "next": [*steps]}, lines)
    return 0
