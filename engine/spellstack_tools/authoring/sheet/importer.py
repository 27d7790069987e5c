"""Works out what a sheet does to some card files, and checks the result before any is written."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os.path import lexists, realpath, splitext
from pathlib import Path, PureWindowsPath
from typing import Any

from msgspec.structs import replace

from spellstack.cardfile.files import FORMAT, SECTIONS, CardFile, Paths, files_in
from spellstack.cardfile.jsontext.jsonfile import JsonFile
from spellstack.cardfile.jsontext.pretty import pretty
from spellstack.cardfile.problems import CardFileError, Problem, field_name, in_order
from spellstack.kernel.errors import SetupError
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.loading.setups import read_files
from spellstack.text import normal, quoted
from spellstack_tools.authoring.sheet.merge import ABSENT, UNKNOWN, Merge, differ
from spellstack_tools.authoring.sheet.reader import Reading, Row, Sheet
from spellstack_tools.authoring.sheet.row_matcher import (
    Version,
    Versions,
    name_of,
    places,
    row_name,
)
from spellstack_tools.authoring.sheet.writer import FILE

# A sheet only carries the others, so without a base a file's own are taken to be up to date.
_TUNED = ("card", "keyword")
_FATES = ("added", "changed", "same", "newer", "kept")
_NO_BASE = "the sheet does not record which is newer"
_LONGEST_VALUE = 60


@dataclass
class Draft:
    """One card file as it is to be."""

    path: Path
    old: CardFile | None
    value: dict[str, Any]
    versions: Versions
    outline: Reading | None = None
    readings: dict[tuple[str, int], Reading] = field(default_factory=dict)  # By entry.

    @property
    def is_changed(self) -> bool:
        return self.old is None or differ(self.old.source.value, self.value)


class Import:
    """`target` is a .json file, or a folder. Nothing may be written if there are `problems`.

    A conflict is one of those, unless `prefer` settles it: "sheet" or "file".
    """

    def __init__(
        self,
        sheet: Sheet,
        target: Path,
        game: str | None,
        beside: Paths = (),
        prefer: str | None = None,
    ) -> None:
        self.problems: list[Problem] = []
        self.notices = list(sheet.notices)
        self.cards: dict[str, list[str]] = {fate: [] for fate in _FATES}
        self.has_conflicts = False
        self._prefer = prefer
        self._sheet = sheet
        self._game = game
        self._target = target
        by_path: dict[Path, list[Row]] = {}
        for row in sheet.rows:
            if path := self._path_for(row, target):
                by_path.setdefault(path, []).append(row)
        if not sheet.rows and not sheet.problems:
            self.problems.append(Problem(sheet.name, "this sheet has a header and no rows"))
        self.drafts = [self._draft(path, rows) for path, rows in by_path.items()]
        self._is_origin = self._came_from_target()
        for draft, rows in zip(self.drafts, by_path.values(), strict=True):
            draft.value = draft.value or {"format": FORMAT, "game": self._game or BUILT_IN[0]}
            for section, kind in SECTIONS.items():
                self._merge(draft, section, [row for row in rows if row.kind == kind])
        if self._is_origin:  # A file that was deleted with all its entries stays so.
            self.drafts = [draft for draft in self.drafts if draft.old or draft.readings]
        self._check(beside)
        self.problems = in_order(self.problems + sheet.problems)

    def _path_for(self, row: Row, target: Path) -> Path | None:
        if target.suffix.lower() == ".json":
            return target
        if not row.file and (homes := self._homes_of(row)):
            if len(homes) == 1:
                return homes[0]
            message = f'{homes[0]} and {homes[1]} both have this: name one under "{FILE}"'
            self.problems.append(self._sheet.at_cell(row, "id", message))
            return None
        if (
            not row.file
            and len(self._present) == 1
            and target.resolve().name == Path(self._sheet.name).stem
        ):
            return self._present[0]
        name = PureWindowsPath(row.file or f"{Path(self._sheet.name).stem}.json")  # Either slash.
        is_plain = not name.anchor and ".." not in name.parts and str(name).isprintable()
        if is_plain and name.suffix.lower() == ".json":
            return target.joinpath(*name.parts)
        message = f"expected a .json file within the folder, got {quoted(row.file)}"
        self.problems.append(self._sheet.at_cell(row, FILE, message))
        return None

    def _homes_of(self, row: Row) -> list[Path]:
        """For a row that names no file: the folder's files that have its entry."""
        return self._homes.get((row.kind, row_name(row)), [])

    @cached_property
    def _present(self) -> list[Path]:
        return files_in(self._target)

    @cached_property
    def _homes(self) -> dict[tuple[str, str], list[Path]]:
        homes: dict[tuple[str, str], list[Path]] = {}
        for file in read_files(self._present)[0]:
            if file.game is None or self._game in (None, file.game):
                for section, kind in SECTIONS.items():
                    for name in {normal(name_of(raw)) for _, raw in file.entries(section)}:
                        homes.setdefault((kind, name), []).append(Path(file.name))
        return homes

    def _draft(self, path: Path, rows: list[Row]) -> Draft:
        """As the file is, or for a new one as the sheet's "file" rows say."""
        old = CardFile.read(path) if lexists(path) else None
        if old and (repeated := old.repeated_keys()):  # To write it again would lose one of them.
            raise CardFileError(repeated)
        versions = Versions(self._sheet, path, rows)
        draft = Draft(path, old, dict(old.source.value) if old else {}, versions)
        self._settle_game(old.game if old else None, str(path))
        for outline, base in filter(None, (versions.read(row) for row in rows if row.kind == FILE)):
            self._settle_game(outline.raw.get("game"), "the sheet")
            if old and base is not None:
                sides = [_without_sections(each) for each in (base, outline.raw, draft.value)]
                own = self._merged(draft, outline, *sides)
                kept = {k: v for k, v in draft.value.items() if k in SECTIONS or k in own}
                draft.value = kept | own
                continue
            for key, value in outline.raw.items():
                if differ(draft.value.get(key, value), value) and key not in SECTIONS:
                    why = f"{path} has another {quoted(key)}, and keeps it"
                    self.notices.append(f"row {outline.row.number}: {why}")
            if not old:
                draft.outline = draft.outline or outline
                draft.value = {**outline.raw, **draft.value}
        return draft

    def _came_from_target(self) -> bool:
        """Only then is an exported entry that the target lacks one that has been deleted."""
        stems = {splitext(realpath(path))[0] for path in (self._target, self._sheet.name)}  # noqa: PTH122
        olds = [draft.old for draft in self.drafts if draft.old]
        held = {normal(name_of(raw)) for old in olds for _, raw in old.entries("cards")}
        is_shared = any(row_name(row) in held for row in self._sheet.rows if row.kind == "card")
        return is_shared or (bool(olds) and len(stems) == 1)

    def _settle_game(self, named: object, by: str) -> None:
        if isinstance(named, str):
            if self._game not in (None, normal(named)):
                raise SetupError(f"{by} is for {named}, and the game is {self._game}")
            self._game = normal(named)

    def _merge(self, draft: Draft, section: str, rows: list[Row]) -> None:
        entries = [raw for _, raw in draft.old.entries(section)] if draft.old else []
        fates = dict.fromkeys(range(len(entries)), "kept")
        old = {normal(name_of(raw)): raw for raw in entries if SECTIONS[section] in _TUNED}
        versions = list(filter(None, (draft.versions.read(r, old.get(row_name(r))) for r in rows)))
        for version, place in zip(versions, list(places(versions, entries)), strict=True):
            at = len(entries) if place is None else place
            if place is not None:
                entries[at], fates[at] = self._updated(draft, version, entries[at])
            elif self._adds(draft, *version):
                entries.append(version.reading.raw)
                fates[at] = "added"
            if fates.get(at) in ("added", "changed", "same"):
                draft.readings[section, at] = version.reading
        if entries:
            draft.value[section] = entries
        if section == "cards":
            for at, fate in fates.items():
                self.cards[fate].append(name_of(entries[at]))

    def _updated(self, draft: Draft, version: Version, old: Any) -> tuple[Any, str]:
        """An entry that both sides have, and its fate."""
        reading, base = version
        if not differ(old, reading.raw):
            return old, "same"
        if base is None and reading.row.kind not in _TUNED:
            why = f"{draft.path} has another {_called(reading)}, and keeps it"
            self.notices.append(f"row {reading.row.number}: {why}")
            return old, "kept"
        # A sheet that was made by hand holds nothing but what its author wants.
        assumed = UNKNOWN if self._sheet.is_exported else old
        merged = self._merged(draft, reading, base or assumed, reading.raw, old)
        return merged, "changed" if differ(merged, old) else "newer"

    def _merged(self, draft: Draft, reading: Reading, base: Any, sheet: Any, file: Any) -> Any:
        merge = Merge(base, sheet, file, self._prefer == "sheet")
        why = _NO_BASE if base is UNKNOWN else "both have changed"
        for path, ours, theirs in merge.conflicts:
            key = field_name(path) or ""
            message = f"{key} is {_told(ours)} here and {_told(theirs)} in {draft.path}, and {why}"
            self._conflict(reading.row, self._sheet.heading_for(reading, key), message)
        return merge.value

    def _adds(self, draft: Draft, reading: Reading, base: Any) -> bool:
        """Whether a row that the file lacks goes into it."""
        row = reading.row
        is_moved = (
            row.base and row.file and PureWindowsPath(row.file) != PureWindowsPath(row.base.file)
        )
        is_new = base is None and (draft.versions.has_bases or not self._sheet.is_exported)
        if is_new or is_moved or not self._is_origin:
            return True
        if base is None:
            self._conflict(row, "id", f"this is not in {draft.path}, and {_NO_BASE}")
        elif differ(base, reading.raw):
            changes = Merge(UNKNOWN, reading.raw, base, prefers_sheet=True).conflicts
            keys = ", ".join(field_name(change.path) or "" for change in changes)
            message = f"this has been deleted from {draft.path}, and here {keys} has changed"
            self._conflict(row, "id", message)
        else:
            why = f"{_called(reading)} has been deleted from {draft.path}, and stays so"
            self.notices.append(f"row {row.number}: {why}")
            return False
        return self._prefer != "file"

    def _conflict(self, row: Row, heading: str | None, message: str) -> None:
        if not self._prefer:
            self.has_conflicts = True
            self.problems.append(self._sheet.at_cell(row, heading, message))

    def _check(self, beside: Paths) -> None:
        files: dict[str, tuple[Draft, CardFile]] = {}
        for draft in self.drafts:
            try:
                file = CardFile(JsonFile(str(draft.path), pretty(draft.value)))
                files[file.name] = draft, file
            except CardFileError as error:
                self.problems += [
                    self._sheet.at_field(draft.outline, problem.field, problem.message)
                    if draft.outline
                    else Problem(self._sheet.name, problem.message)
                    for problem in error.problems
                ]
        definition = find_game(self._game or BUILT_IN[0])
        others, unreadable = read_files(beside)
        replaced = set(map(realpath, files))
        together = [
            file
            for file in others
            if realpath(file.name) not in replaced and file.game in (None, definition.name)
        ]
        together += [file for _, file in files.values()]
        catalogue = definition.catalogue.plus(together, self._sheet.unread_ids)
        self.notices += catalogue.notices
        self.problems += unreadable + [p for p in catalogue.problems if p.file not in files]
        for name, (draft, file) in files.items():
            if found := [problem for problem in catalogue.problems if problem.file == name]:
                self.problems += self._placed(found, draft, file)

    def _placed(self, problems: list[Problem], draft: Draft, file: CardFile) -> Iterator[Problem]:
        """They are at lines of a text that was never saved: move each to where its cause is."""
        starts = sorted(
            (file.line_of(path), section, int(path[1]))
            for section in SECTIONS
            for path, _ in file.entries(section)
        )
        lines = [line for line, _, _ in starts]

        def entry_at(line: int) -> tuple[str, int]:
            return starts[max(bisect_right(lines, line) - 1, 0)][1:]

        def where(found: re.Match[str]) -> str:
            entry = entry_at(int(found[1]))
            if reading := draft.readings.get(entry):
                return f"row {reading.row.number}"
            return f"{file.name}:{(draft.old or file).line_of(entry)}"

        for problem in problems:
            entry = entry_at(problem.line or 0)
            message = re.sub(rf"{re.escape(file.name)}:(\d+)$", where, problem.message)
            if reading := draft.readings.get(entry):
                yield self._sheet.at_field(reading, problem.field, message)
            else:
                at_entry = (draft.old or file).problem(entry, message)
                yield replace(at_entry, field=problem.field)


def _without_sections(value: dict[str, Any]) -> dict[str, Any]:
    return {key: inner for key, inner in value.items() if key not in SECTIONS}


def _called(reading: Reading) -> str:
    return f"{reading.row.kind} {quoted(name_of(reading.raw))}"


def _told(value: Any) -> str:
    text = "left out" if value is ABSENT else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."
