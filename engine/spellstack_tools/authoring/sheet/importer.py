"""Works out what a sheet does to some card files, and checks the result before any is written."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os.path import lexists, realpath, splitext
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec.structs import replace

from spellstack.cardfile.card_loader import DuplicateId, load_cards
from spellstack.cardfile.files import FORMAT, SECTIONS, CardFile, Paths, files_in
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError, Problem, cause_of, field_name, in_order
from spellstack.kernel.errors import SetupError
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.loading.setups import read_files
from spellstack.text import normal, quoted
from spellstack_tools.authoring.sheet.merge import ABSENT, UNKNOWN, Merge, differ
from spellstack_tools.authoring.sheet.reader import ParsedRow, Row, Spreadsheet
from spellstack_tools.authoring.sheet.row_matcher import BaseTracker, match_rows, name_of, row_name
from spellstack_tools.authoring.sheet.rows import EDITABLE
from spellstack_tools.authoring.sheet.writer import FILE
from spellstack_tools.output.json_writer import pretty

_STATUSES = ("added", "changed", "same", "newer", "kept")
_NO_BASE = "the sheet does not record which is newer"
_LONGEST_VALUE = 60


@dataclass
class PendingFile:
    """One card file as it is to be."""

    path: Path
    old: CardFile | None
    value: dict[str, Any]
    bases: BaseTracker
    file_row: ParsedRow | None = None
    parsed_rows: dict[tuple[str, int], ParsedRow] = field(default_factory=dict)  # By entry.

    @property
    def is_changed(self) -> bool:
        return self.old is None or differ(self.old.source.value, self.value)


@dataclass
class Importer:
    """`target` is a .json file, or a folder. Nothing may be written if there are `problems`.

    A conflict is one of those, unless `prefer` settles it: "sheet" or "file".
    """

    sheet: Spreadsheet
    target: Path
    game: str | None
    beside: Paths
    prefer: str | None

    def __post_init__(self) -> None:
        sheet = self.sheet
        self.problems: list[Problem] = []
        self.notices = list(sheet.notices)
        self.cards: dict[str, list[str]] = {status: [] for status in _STATUSES}
        self.has_conflicts = False
        by_path: dict[Path, list[Row]] = {}
        for row in sheet.rows:
            if path := self._path_for(row, self.target):
                by_path.setdefault(path, []).append(row)
        if not sheet.rows and not sheet.problems:
            self.problems.append(Problem(sheet.name, "this sheet has a header and no rows"))
        self.files = [self._pending_file(path, rows) for path, rows in by_path.items()]
        self._is_origin = self._came_from_target()
        for pending, rows in zip(self.files, by_path.values(), strict=True):
            pending.value = pending.value or {"format": FORMAT, "game": self.game or BUILT_IN[0]}
            for section, kind in SECTIONS.items():
                self._merge(pending, section, [row for row in rows if row.kind == kind])
        if self._is_origin:  # A file that was deleted with all its entries stays so.
            self.files = [pending for pending in self.files if pending.old or pending.parsed_rows]
        self._check()
        self.problems = in_order(self.problems + sheet.problems)

    def _path_for(self, row: Row, target: Path) -> Path | None:
        if target.suffix.lower() == ".json":
            return target
        stem = Path(self.sheet.name).stem
        if not row.file:
            match self._files_by_entry.get((row.kind, row_name(row)), []):
                case [holder]:
                    return holder
                case [one, other, *_]:
                    message = f'{one} and {other} both have this: name one under "{FILE}"'
                    self.problems.append(self.sheet.at_cell(row, "id", message))
                    return None
            if len(self._present) == 1 and target.resolve().name == stem:
                return self._present[0]
        name = PureWindowsPath(row.file or f"{stem}.json")  # Either slash.
        is_plain = not name.anchor and ".." not in name.parts and str(name).isprintable()
        if is_plain and name.suffix.lower() == ".json":
            return target.joinpath(*name.parts)
        message = f"expected a .json file within the folder, got {quoted(row.file)}"
        self.problems.append(self.sheet.at_cell(row, FILE, message))
        return None

    @cached_property
    def _present(self) -> list[Path]:
        return files_in(self.target)

    @cached_property
    def _files_by_entry(self) -> dict[tuple[str, str], list[Path]]:
        holders: dict[tuple[str, str], list[Path]] = {}
        for file in read_files(self._present)[0]:
            if file.game is None or self.game in (None, file.game):
                for section, kind in SECTIONS.items():
                    for name in {normal(name_of(raw)) for _, raw in file.entries(section)}:
                        holders.setdefault((kind, name), []).append(Path(file.name))
        return holders

    def _pending_file(self, path: Path, rows: list[Row]) -> PendingFile:
        """As the file is, or for a new one as the sheet's "file" rows say."""
        old = CardFile.read(path) if lexists(path) else None
        if old and (repeated := old.repeated_keys()):  # To write it again would lose one of them.
            raise CardFileError(repeated)
        bases = BaseTracker(self.sheet, path, rows)
        pending = PendingFile(path, old, dict(old.source.value) if old else {}, bases)
        self._set_game(old.game if old else None, str(path))
        for file_row in filter(None, (bases.read(row) for row in rows if row.kind == FILE)):
            self._set_game(file_row.raw.get("game"), "the sheet")
            if old and file_row.base is not None:
                sides = (file_row.base, file_row.raw, pending.value)
                own = self._merged(pending, file_row, *map(_without_sections, sides))
                kept = {k: v for k, v in pending.value.items() if k in SECTIONS or k in own}
                pending.value = kept | own
                continue
            for key, value in file_row.raw.items():
                if differ(pending.value.get(key, value), value) and key not in SECTIONS:
                    why = f"{path} has another {quoted(key)}, and keeps it"
                    self.notices.append(f"row {file_row.row.number}: {why}")
            if not old:
                pending.file_row = pending.file_row or file_row
                pending.value = {**file_row.raw, **pending.value}
        return pending

    def _came_from_target(self) -> bool:
        """Only then is an exported entry that the target lacks one that has been deleted."""
        stems = {splitext(realpath(path))[0] for path in (self.target, self.sheet.name)}  # noqa: PTH122
        olds = [pending.old for pending in self.files if pending.old]
        held = {normal(name_of(raw)) for old in olds for _, raw in old.entries("cards")}
        is_shared = any(row_name(row) in held for row in self.sheet.rows if row.kind == "card")
        return is_shared or (bool(olds) and len(stems) == 1)

    def _set_game(self, named: object, by: str) -> None:
        if isinstance(named, str):
            if self.game not in (None, normal(named)):
                raise SetupError(f"{by} is for {named}, and the game is {self.game}")
            self.game = normal(named)

    def _merge(self, pending: PendingFile, section: str, rows: list[Row]) -> None:
        entries = [raw for _, raw in pending.old.entries(section)] if pending.old else []
        statuses = dict.fromkeys(range(len(entries)), "kept")
        old = {normal(name_of(raw)): raw for raw in entries if SECTIONS[section] in EDITABLE}
        parsed = list(filter(None, (pending.bases.read(r, old.get(row_name(r))) for r in rows)))
        for each, place in zip(parsed, list(match_rows(parsed, entries)), strict=True):
            at = len(entries) if place is None else place
            if place is not None:
                entries[at], statuses[at] = self._updated(pending, each, entries[at])
            elif self._adds(pending, each):
                entries.append(each.raw)
                statuses[at] = "added"
            if statuses.get(at) in ("added", "changed", "same"):
                pending.parsed_rows[section, at] = each
        if entries:
            pending.value[section] = entries
        if section == "cards":
            for at, status in statuses.items():
                self.cards[status].append(name_of(entries[at]))

    def _updated(self, pending: PendingFile, parsed: ParsedRow, old: Any) -> tuple[Any, str]:
        """An entry that both sides have, and its status."""
        if not differ(old, parsed.raw):
            return old, "same"
        # A sheet only carries other kinds, so without a base the file's is taken to be up to date.
        if parsed.base is None and parsed.row.kind not in EDITABLE:
            why = f"{pending.path} has another {_label(parsed)}, and keeps it"
            self.notices.append(f"row {parsed.row.number}: {why}")
            return old, "kept"
        # A sheet that was made by hand holds nothing but what its author wants.
        assumed = UNKNOWN if self.sheet.is_exported else old
        merged = self._merged(pending, parsed, parsed.base or assumed, parsed.raw, old)
        return merged, "changed" if differ(merged, old) else "newer"

    def _merged(
        self, pending: PendingFile, parsed: ParsedRow, base: Any, sheet: Any, file: Any
    ) -> Any:
        merge = Merge(base, sheet, file, self.prefer == "sheet")
        why = _NO_BASE if base is UNKNOWN else "both have changed"
        for path, ours, theirs in merge.conflicts:
            key = field_name(path) or ""
            sides = f"{_shown(ours)} here and {_shown(theirs)} in {pending.path}"
            message = f"{key} is {sides}, and {why}"
            self._conflict(parsed.row, self.sheet.heading_for(parsed, key), message)
        return merge.value

    def _adds(self, pending: PendingFile, parsed: ParsedRow) -> bool:
        """Whether a row that the file lacks goes into it."""
        row, base, file = parsed.row, parsed.base, parsed.row.file
        is_moved = row.base and file and PureWindowsPath(file) != PureWindowsPath(row.base.file)
        is_new = base is None and (pending.bases.has_bases or not self.sheet.is_exported)
        if is_new or is_moved or not self._is_origin:
            return True
        if base is None:
            self._conflict(row, "id", f"this is not in {pending.path}, and {_NO_BASE}")
        elif differ(base, parsed.raw):
            changes = Merge(UNKNOWN, parsed.raw, base, prefers_sheet=True).conflicts
            keys = ", ".join(field_name(change.path) or "" for change in changes)
            message = f"this has been deleted from {pending.path}, and here {keys} has changed"
            self._conflict(row, "id", message)
        else:
            why = f"{_label(parsed)} has been deleted from {pending.path}, and stays so"
            self.notices.append(f"row {row.number}: {why}")
            return False
        return self.prefer != "file"

    def _conflict(self, row: Row, heading: str | None, message: str) -> None:
        if not self.prefer:
            self.has_conflicts = True
            self.problems.append(self.sheet.at_cell(row, heading, message))

    def _check(self) -> None:
        files: dict[str, tuple[PendingFile, CardFile]] = {}
        for pending in self.files:
            try:
                file = CardFile(JsonFile(str(pending.path), pretty(pending.value)))
                files[file.name] = pending, file
            except CardFileError as error:
                self.problems += [
                    self.sheet.at_field(pending.file_row, problem, problem.message)
                    if pending.file_row
                    else Problem(self.sheet.name, problem.message)
                    for problem in error.problems
                ]
        definition = find_game(self.game or BUILT_IN[0])
        others, unreadable = read_files(self.beside)
        replaced = set(map(realpath, files))
        together = [
            file
            for file in others
            if realpath(file.name) not in replaced and file.game in (None, definition.name)
        ]
        together += [file for _, file in files.values()]
        catalogue = load_cards(definition.catalogue, together, self.sheet.unread_ids)
        self.notices += catalogue.notices
        self.problems += unreadable + [p for p in catalogue.problems if p.file not in files]
        for name, (pending, file) in files.items():
            if found := [problem for problem in catalogue.problems if problem.file == name]:
                self.problems += self._relocated(found, pending, file)

    def _relocated(
        self, problems: list[Problem], pending: PendingFile, file: CardFile
    ) -> Iterator[Problem]:
        """They are at lines of a text that was never saved: move each to where its cause is."""
        starts = sorted(
            (file.line_of(path), section, int(path[1]))
            for section in SECTIONS
            for path, _ in file.entries(section)
        )
        lines = [line for line, _, _ in starts]

        def entry_at(line: int) -> tuple[str, int]:
            return starts[max(bisect_right(lines, line) - 1, 0)][1:]

        def where(entry: tuple[str, int]) -> str:
            if parsed := pending.parsed_rows.get(entry):
                return f"row {parsed.row.number}"
            return f"{file.name}:{(pending.old or file).line_of(entry)}"

        for problem in problems:
            entry = entry_at(problem.line or 0)
            message, cause = problem.message, cause_of(problem)
            if isinstance(cause, DuplicateId) and cause.file is file:
                message = cause.message_for(where(entry_at(file.line_of(cause.entry))))
            if parsed := pending.parsed_rows.get(entry):
                yield self.sheet.at_field(parsed, problem, message)
            else:
                at_entry = (pending.old or file).problem(entry, message)
                yield replace(at_entry, field=problem.field)


def _without_sections(value: dict[str, Any]) -> dict[str, Any]:
    return {key: inner for key, inner in value.items() if key not in SECTIONS}


def _label(parsed: ParsedRow) -> str:
    return f"{parsed.row.kind} {quoted(name_of(parsed.raw))}"


def _shown(value: Any) -> str:
    text = "left out" if value is ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
