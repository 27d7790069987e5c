"""`spellstack cards import`: a CSV or a workbook back into card files."""

import argparse
from pathlib import Path, PureWindowsPath

import msgspec

from spellstack import CardFileError, SetupError
from spellstack.cardfile.files import files_in
from spellstack.cardfile.problems import Problem
from spellstack.loading.registry import find_game
from spellstack_clients.text.terminal import many, print_json, say, warn
from spellstack_tools.authoring.sheet.importer import Importer, PendingFile
from spellstack_tools.authoring.sheet.reader import Spreadsheet
from spellstack_tools.cli.flags.common import add_json_argument
from spellstack_tools.files import kinds, outputs
from spellstack_tools.files.outputs import Output
from spellstack_tools.output.json_writer import pretty

MOST_NAMED = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sheet",
        type=Path,
        metavar="SHEET",
        help="a .csv or an .xlsx, as cards export wrote it or a spreadsheet saved it",
    )
    add(
        "-o",
        "--output",
        type=Path,
        metavar="PATH",
        help="the .json file or the folder to write or update (default: the one named like SHEET)",
    )
    add(
        "--prefer",
        choices=("sheet", "file"),
        help="the side that wins where both have changed the same key (default: refuse)",
    )
    add("--game", help="for a sheet that names none")
    add(
        "--cards",
        action="append",
        default=[],
        metavar="PATH",
        help="more card files that the sheet refers to (repeatable)",
    )
    add_json_argument(parser)


def run(args: argparse.Namespace) -> int:
    for path in [args.sheet, *args.cards]:
        if not Path(path).exists():
            raise SetupError(f"{path}: there is no such file or folder")
    if args.output and args.output.suffix.lower() != ".json" and args.output.is_file():
        raise SetupError(f"--output is a .json file or a folder, and {args.output} is neither")
    game = args.game and find_game(args.game).name
    try:
        sheet = Spreadsheet(args.sheet)
        target = args.output or _default_target(args.sheet, sheet)
        # An exported folder's cards may refer to those in files that the sheet no longer has.
        around = [target] if not args.output and target.is_dir() else []
        result = Importer(sheet, target, game, [*args.cards, *around], args.prefer)
    except CardFileError as error:
        return _refuse(list(error.problems), args.json)
    if result.problems:
        status = _refuse(result.problems, args.json)
        if result.has_conflicts and not args.json:
            say("Make the sheet and the file agree, or add --prefer sheet or --prefer file.")
        return status
    _save(result.files)
    for notice in result.notices:
        warn(notice)
    written = [str(draft.path) for draft in result.files if draft.is_changed]
    if args.json:
        print_json({"written": written, **result.cards, "errors": []})
    else:
        _tell(written, result.cards)
    return 0


def _default_target(path: Path, sheet: Spreadsheet) -> Path:
    """The file or folder that the sheet is named after."""
    file = path.with_suffix(".json")
    named = {PureWindowsPath(row.file).as_posix() for row in sheet.rows if row.file}
    if not named and file.is_file():
        return file
    is_inside = path.resolve().parent.name == path.stem
    for folder in [path.with_suffix(""), *([path.parent] if is_inside else [])]:
        held = {each.relative_to(folder).as_posix() for each in files_in(folder)}
        if held & named if named else held:
            return folder
    if named:
        raise SetupError(f"{path} holds a folder's files: name that folder with --output")
    return file


def _refuse(problems: list[Problem], as_json: bool) -> int:
    if as_json:
        print_json({"written": [], "errors": msgspec.to_builtins(problems)})
    else:
        for problem in problems:
            say(str(problem))
        say(f"{many(len(problems), 'error')}. Nothing was written.")
    return 1


def _save(drafts: list[PendingFile]) -> None:
    """The histories go last: a crash must not leave one that tells of an edit that was not made."""
    files, histories = [], []
    for draft in drafts:
        if draft.is_changed:
            outputs.make_folder(draft.path.parent)
            kind = kinds.unchanged(draft.old.source.text) if draft.old else kinds.NEW
            files.append(Output(draft.path, kind, pretty(draft.value).encode()))
        if data := draft.bases.new_history():
            history = draft.bases.history
            histories.append(Output(history.path, kinds.unchanged(history.data.decode()), data))
    outputs.save_all([*files, *histories])


def _tell(written: list[str], cards: dict[str, list[str]]) -> None:
    why = "The sheet has nothing new" if cards["newer"] else "Nothing differs"
    say(f"Wrote {_some(written)}." if written else f"{why}, so no card file was written.")
    fates = {
        "changed": "changed",
        "added": "added",
        "newer": "newer in the file, and kept",
        "kept": "not in the sheet, and kept",
    }
    for fate, words in fates.items():
        if cards[fate]:
            say(f"{many(len(cards[fate]), 'card')} {words}: {_some(cards[fate])}.")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
