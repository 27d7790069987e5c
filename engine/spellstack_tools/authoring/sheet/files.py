"""Which files an export or an import reads and writes, and the saving of them."""

from pathlib import Path, PureWindowsPath

from spellstack import CardFileError, SetupError
from spellstack.cardfile.files import files_in
from spellstack.cardfile.textfile import MAX_BYTES
from spellstack.loading.registry import find_game
from spellstack_tools.authoring.sheet.importer import Importer, PendingFile
from spellstack_tools.authoring.sheet.reader import Spreadsheet
from spellstack_tools.authoring.sheet.writer import to_csv
from spellstack_tools.authoring.sources import Sources, must_exist
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.outputs import Output
from spellstack_tools.output.json_writer import pretty

SHEET_FILE = file_kinds.Kind("a sheet by cards export", lambda path: Spreadsheet(path).is_exported)


def export_sheet(
    sources: Sources, out: Path | None, delimiter: str, force: bool
) -> tuple[Path, int]:
    """Gives the file that it wrote, and the number of cards in it."""
    game_files = sources.one_game()
    only = Path(sources.paths[0]) if len(sources.paths) == 1 else None
    folder = only if only and only.is_dir() else None
    out = out or (_named_after(only) if only else Path(f"{game_files.definition.name}.csv"))
    if out.suffix.lower() != ".csv":
        raise SetupError(f"--output names the CSV to write, such as cards.csv, not {out}")
    outputs.check((out, SHEET_FILE))
    if not (force or file_kinds.may_replace(out, file_kinds.NEW)):
        raise SetupError(
            f"{out} is there already: add --force to replace it, after importing any edits in it"
        )
    if malformed := [
        file.problem(path, "expected an object: { ... }")
        for file in game_files.files
        for path, raw in file.entries("scenarios")
        if not isinstance(raw, dict) or not raw
    ]:
        raise CardFileError(malformed)
    data = to_csv(game_files, delimiter, folder)
    if len(data) > MAX_BYTES:
        limit = f"the limit of {MAX_BYTES // 2**20} MiB"
        raise SetupError(f"the CSV would be larger than {limit}: export fewer files at once")
    outputs.save(out, SHEET_FILE if force else file_kinds.NEW, data)
    return out, len(game_files.cards())


def import_sheet(
    path: Path, output: Path | None, game: str | None, beside: list[str], prefer: str | None
) -> Importer:
    """Saves the card files, unless the result has problems. Raises CardFileError."""
    must_exist([path, *beside])
    if output and output.suffix.lower() != ".json" and output.is_file():
        raise SetupError(f"--output is a .json file or a folder, and {output} is neither")
    game = game and find_game(game).name
    sheet = Spreadsheet(path)
    target = output or _default_target(path, sheet)
    # An exported folder's cards may refer to those in files that the sheet no longer has.
    around = [target] if not output and target.is_dir() else []
    result = Importer(sheet, target, game, [*beside, *around], prefer)
    if not result.problems:
        _save(result.files)
    return result


def _named_after(path: Path) -> Path:
    """Where `cards import` finds its way back from."""
    if not path.is_dir():
        return path.with_suffix(".csv")
    if path.name in ("", ".."):
        return path / f"{path.resolve().name}.csv"
    return path.with_name(f"{path.name}.csv")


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


def _save(pending_files: list[PendingFile]) -> None:
    """The histories go last: a crash must not leave one that tells of an edit that was not made."""
    files, histories = [], []
    for pending in pending_files:
        if pending.is_changed:
            outputs.make_folder(pending.path.parent)
            kind = file_kinds.unchanged(pending.old.source.text) if pending.old else file_kinds.NEW
            files.append(Output(pending.path, kind, pretty(pending.value).encode()))
        if data := pending.bases.new_history():
            history = pending.bases.history
            histories.append(
                Output(history.path, file_kinds.unchanged(history.data.decode()), data)
            )
    outputs.save_all([*files, *histories])
