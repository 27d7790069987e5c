"""`spellstack cards import`: a CSV or a workbook back into card files."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from spellstack import CardFileError
from spellstack.cardfile.problems import Problem
from spellstack_clients.text.terminal import many, warn
from spellstack_tools.authoring.sheet.files import import_sheet
from spellstack_tools.cli.flags.common import add_cards_argument
from spellstack_tools.output.console import show_result

MOST_NAMED = 8
STATUSES = {
    "changed": "changed",
    "added": "added",
    "newer": "newer in the file, and kept",
    "kept": "not in the sheet, and kept",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a .csv or an .xlsx, as cards export wrote it or a spreadsheet saved it"
    add("sheet", type=Path, metavar="SHEET", help=about)
    about = "the .json file or the folder to write or update (default: the one named like SHEET)"
    add("-o", "--output", type=Path, metavar="PATH", help=about)
    about = "the side that wins where both have changed the same key (default: refuse)"
    add("--prefer", choices=("sheet", "file"), help=about)
    add("--game", help="the game of a sheet that names none")
    add_cards_argument(parser, "more card files that the sheet refers to")


def run(args: argparse.Namespace) -> int:
    try:
        result = import_sheet(args.sheet, args.output, args.game, args.cards, args.prefer)
    except CardFileError as error:
        return _refuse(error.problems, args.json)
    if result.problems:
        return _refuse(result.problems, args.json, result.has_conflicts)
    warn(*result.notices)
    written = [str(file.path) for file in result.files if file.is_changed]
    data = {"written": written, **result.cards, "errors": []}
    show_result(args.json, data, _lines(written, result.cards))
    return 0


def _refuse(problems: Sequence[Problem], as_json: bool, has_conflicts: bool = False) -> int:
    lines = [*map(str, problems), f"{many(len(problems), 'error')}. Nothing was written."]
    if has_conflicts:
        lines.append("Make the sheet and the file agree, or add --prefer sheet or --prefer file.")
    show_result(as_json, {"written": [], "errors": problems}, lines)
    return 1


def _lines(written: list[str], cards: dict[str, list[str]]) -> Iterator[str]:
    why = "The sheet has nothing new" if cards["newer"] else "Nothing differs"
    yield f"Wrote {_some(written)}." if written else f"{why}, so no card file was written."
    for status, words in STATUSES.items():
        if cards[status]:
            yield f"{many(len(cards[status]), 'card')} {words}: {_some(cards[status])}."


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
