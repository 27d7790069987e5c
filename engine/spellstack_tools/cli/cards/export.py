"""`spellstack cards export`: card files as CSV, for a spreadsheet."""

import argparse
from pathlib import Path

from spellstack_clients.text.terminal import many
from spellstack_tools.authoring.sheet.files import export_sheet
from spellstack_tools.authoring.sources import Sources
from spellstack_tools.cli.flags.common import add_source_arguments, from_flags
from spellstack_tools.output.console import show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_argument
    about = "the file to write (default: PATH as .csv)"
    add("-o", "--output", type=Path, metavar="CSV", help=about)
    add("--semicolons", action="store_true", help="for a spreadsheet with decimal commas")
    add("--force", action="store_true", help="replace an earlier sheet, with its edits")


def run(args: argparse.Namespace) -> int:
    delimiter = ";" if args.semicolons else ","
    file, cards = export_sheet(from_flags(Sources, args), args.output, delimiter, args.force)
    lines = [f"Wrote {file}: {many(cards, 'card')}."]
    show_result(args.json, {"file": str(file), "cards": cards}, lines)
    return 0
