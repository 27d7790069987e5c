"""Card files as a CSV."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spellstack.cardfile.files import SECTIONS, CardFile
from spellstack.kernel.errors import SetupError
from spellstack.testing.card_suite import GameFiles
from spellstack.text import normal
from spellstack_tools.authoring.sheet import cells
from spellstack_tools.authoring.sheet.bases import BASE, Base
from spellstack_tools.authoring.sheet.history import ImportHistory
from spellstack_tools.authoring.sheet.rows import JSON, META, WORD_LISTS, Cells, RowWriter
from spellstack_tools.output import csv_writer

FORMAT = 1
KIND = f"kind (format {FORMAT})"
FILE = "file"  # A column, and the kind of row that holds a file's own keys.
TEXT = "(text)"

_FIRST = (KIND, FILE, "id", "name", "type", *WORD_LISTS)
_LAST = (TEXT, "text", "flavor", "rarity", "number", "artist", "art", META)
_LONGEST_TEXT = 2_000


def to_csv(game_files: GameFiles, delimiter: str, folder: Path | None) -> bytes:
    """The files must have been read without a problem.

    If they are those of a `folder`, each row says where in it it belongs.
    """
    _, catalogue, files = game_files
    paths = [Path(os.path.normpath(Path(file.name).absolute())) for file in files]
    has_files = bool(folder or files[1:])
    root = os.path.normpath(folder.absolute()) if folder else os.path.commonpath(paths)
    rows: list[Cells] = []
    for file, path in zip(files, paths, strict=True):
        place = path.relative_to(root).as_posix() if has_files else ""
        if csv_writer.INNER_FORMULA.search(place):
            raise SetupError(f"a spreadsheet would run part of the name {file.name}: rename it")
        origin = {FILE: cells.to_cell(place)} if has_files else {}
        stamp = ImportHistory(path).stamp
        for kind, raw in _entries(file):
            row = {KIND: kind, **RowWriter(kind, raw).cells, **origin}
            if kind == "card":
                text = " ".join(catalogue.cards[normal(raw["id"])].card.info.rules_text.split())
                row[TEXT] = cells.to_cell(cells.CONTROL.sub(" ", text[:_LONGEST_TEXT]))
            rows.append(row | Base(kind, place, raw, stamp).to_cells())
    rows.sort(key=lambda row: row[KIND] != "card")
    headings = _headings(rows, list(catalogue.vocabulary.stats))
    body = ([row.get(heading, "") for heading in headings] for row in rows)
    # Without a byte-order mark, Excel garbles accents.
    return csv_writer.to_bytes([headings, *body], delimiter, "utf-8-sig")


def _entries(file: CardFile) -> Iterator[tuple[str, Any]]:
    for section, kind in SECTIONS.items():
        for _, raw in file.entries(section):
            yield kind, raw
    whole = file.source.value
    yield FILE, {key: value for key, value in whole.items() if key not in SECTIONS or not value}


def _headings(rows: list[Cells], stats: list[str]) -> list[str]:
    """What names a card, its cost, its other numbers with the commonest first, and then prose."""
    uses = Counter(heading for row in rows for heading in row)
    group_uses = Counter(group for row in rows for group in {name.split(".")[0] for name in row})
    commonest_stat = max((group_uses[stat] for stat in stats), default=0)
    arrival = {group: at for at, group in enumerate(dict.fromkeys(h.split(".")[0] for h in uses))}

    def rank(heading: str) -> tuple[int, ...]:
        group, digits = heading.split(".", maxsplit=1)[0], re.search(r" (\d+)", heading)
        if heading in _FIRST:
            return 0, _FIRST.index(heading)
        if heading.startswith(BASE[:-1]):
            return 6, int(digits[1]) if digits else 0
        if heading.split(maxsplit=1)[0] == JSON:
            return 5, int(digits[1]) if digits else 0
        if digits:
            return 3, int(digits[1]), not heading.startswith("(")
        if group in _LAST:
            return 4, _LAST.index(group), -uses[heading]
        if group in stats and group != "cost":  # They stay together, in the game's order.
            return 2, -commonest_stat, -1, stats.index(group)
        return 1 + (group != "cost"), -group_uses[group], arrival[group], -uses[heading]

    return sorted(dict.fromkeys([*uses, "id", "name", "type"]), key=rank)
