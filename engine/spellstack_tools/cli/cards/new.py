"""`spellstack cards new`: a folder to start from."""

import argparse
import os
import shlex
from pathlib import Path

from spellstack import SetupError
from spellstack.loading.definition import Definition
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_clients.text.terminal import print_json, say, table, warn
from spellstack_tools.authoring.schema import schema_text
from spellstack_tools.authoring.starter_file import starter_for
from spellstack_tools.cli.flags.common import add_json_argument
from spellstack_tools.files import kinds, outputs
from spellstack_tools.output.json_writer import pretty

CARD_FILE = "cards.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to make or use")
    parser.add_argument("--game", default=BUILT_IN[0], help=f"its name (default: {BUILT_IN[0]})")
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    definition = find_game(args.game)
    cards, schema = args.folder / CARD_FILE, args.folder / f"{definition.name}.schema.json"
    if os.path.lexists(cards):
        raise SetupError(f"{cards} is there already, and is left as it is: name another folder")
    starter = {"$schema": schema.name, **starter_for(definition)}
    outputs.make_folder(args.folder)
    if os.path.lexists(schema):
        warn(f"{schema} is there already, and is left as it is.")
    else:
        outputs.save(schema, kinds.NEW, schema_text(definition).encode())
    outputs.save(cards, kinds.NEW, pretty(starter).encode())

    steps = _next_steps(definition, cards)
    if args.json:
        print_json({"file": str(cards), "schema": str(schema), "next": list(steps)})
        return 0
    say(f"Wrote {cards}, with the card {starter['cards'][0]['name']}, a scenario and a deck.")
    say(f"Beside it, {schema.name} lets an editor complete and check as you type. Next:")
    say()
    for line in table([(command, f"# {why}") for command, why in steps.items()], "<<"):
        say(f"  {line}")
    return 0


def _next_steps(definition: Definition, cards: Path) -> dict[str, str]:
    file = shlex.quote(str(cards))
    game = "" if definition.name == BUILT_IN[0] else f" --game {definition.name}"
    return {
        f"spellstack cards show {file}": "read the card",
        f"spellstack cards check {file}": "find mistakes",
        f"spellstack cards test {file}": "run the scenario",
        f"spellstack duel{game} --deck {file}": "watch bots play it",
        f"spellstack cards playtest {file}": "learn whether it is fair",
    }
