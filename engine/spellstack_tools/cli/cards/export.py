"""`spellstack cards export`: card files as CSV, for a spreadsheet."""

import argparse
from pathlib import Path

from spellstack import CardFileError, SetupError
from spellstack.cardfile.textfile import MAX_BYTES
from spellstack_clients.text.terminal import many, print_json, say
from spellstack_tools.authoring.sheet.reader import Spreadsheet
from spellstack_tools.authoring.sheet.writer import to_csv
from spellstack_tools.cli.cards.sources import add_source_arguments, read_shelf
from spellstack_tools.files import kinds, outputs

SHEET_FILE = kinds.Kind("a sheet by cards export", lambda path: Spreadsheet(path).is_exported)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_argument
    add(
        "-o", "--output", type=Path, metavar="CSV", help="the file to write (default: PATH as .csv)"
    )
    add("--semicolons", action="store_true", help="for a spreadsheet that writes 0,5 for a half")
    add("--force", action="store_true", help="replace an earlier sheet, with its edits")


def run(args: argparse.Namespace) -> int:
    shelf = read_shelf(args)
    only = Path(args.paths[0]) if len(args.paths) == 1 else None
    folder = only if only and only.is_dir() else None
    out = args.output or (_named_after(only) if only else Path(f"{shelf.definition.name}.csv"))
    if out.suffix.lower() != ".csv":
        raise SetupError(f"--output names the CSV to write, such as cards.csv, not {out}")
    outputs.check((out, SHEET_FILE))
    if not (args.force or kinds.may_replace(out, kinds.NEW)):
        raise SetupError(
            f"{out} is there already: add --force to replace it, after importing any edits in it"
        )
    if misfits := [
        file.problem(path, "expected an object: { ... }")
        for file in shelf.files
        for path, raw in file.entries("scenarios")
        if not isinstance(raw, dict) or not raw
    ]:
        raise CardFileError(misfits)
    data = to_csv(shelf.files, shelf.catalogue, ";" if args.semicolons else ",", folder)
    if len(data) > MAX_BYTES:
        limit = f"the limit of {MAX_BYTES // 2**20} MiB"
        raise SetupError(f"the CSV would be larger than {limit}: export fewer files at once")
    outputs.save(out, SHEET_FILE if args.force else kinds.NEW, data)
    cards = len(shelf.cards())
    if args.json:
        print_json({"file": str(out), "cards": cards})
    else:
        say(f"Wrote {out}: {many(cards, 'card')}.")
    return 0


def _named_after(path: Path) -> Path:
    """Where `cards import` finds its way back from."""
    if not path.is_dir():
        return path.with_suffix(".csv")
    if path.name in ("", ".."):
        return path / f"{path.resolve().name}.csv"
    return path.with_name(f"{path.name}.csv")
