"""Writes a table of the reference for one game, or for several side by side."""

from collections.abc import Sequence

from spellstack.loading.definition import Definition
from spellstack_tools.authoring.reference.examples import first_valid_example
from spellstack_tools.authoring.reference.tables import Row, Table


def markdown(table: Table, games: Sequence[Definition]) -> str:
    """What only some of the games have is marked with their initials. No rows give no text."""
    versions: dict[tuple[str, str], list[tuple[Definition, Row]]] = {}
    for game in games:
        for row in table.rows(game):
            versions.setdefault((row.label, row.about), []).append((game, row))
    labels: dict[tuple[str, ...], list[str]] = {}  # Words with the same mark and cells share a row.
    for (label, _), rows in versions.items():
        mark = _initials([game for game, _ in rows], len(games))
        labels.setdefault((mark, *_cells(table, rows)), []).append(label)
    marks = ["", *(row[0] for row in labels)]  # What all the games share comes first.
    headings = [*table.headings, *["example"] * bool(table.place)]
    lines = [headings, ["---"] * len(headings)]
    for (mark, *cells), names in sorted(labels.items(), key=lambda entry: marks.index(entry[0][0])):
        lines.append([f"{', '.join(names)} {mark}".strip(), *cells][: len(headings)])
    text = "".join(f"| {' | '.join(cells)} |\n".replace("|  |", "| |") for cells in lines)
    return text if labels else ""


def _cells(table: Table, rows: list[tuple[Definition, Row]]) -> tuple[str, ...]:
    first = rows[0][1]
    cells = []
    for column in range(len(first.lists)):
        games_by_item: dict[str, list[Definition]] = {}
        for game, row in rows:
            for item in row.lists[column]:
                games_by_item.setdefault(item, []).append(game)
        marks = {item: _initials(games, len(rows)) for item, games in games_by_item.items()}
        cells.append(", ".join(f"{it} ({mark})" if mark else it for it, mark in marks.items()))
    found = (first_valid_example(game, table.place, row.examples) for game, row in rows)
    example = next(filter(None, found), None)
    return (*cells, first.about, f"`{example.text}`" if example else "")


def _initials(games: list[Definition], among: int) -> str:
    marks = [game.traits.letter or game.name[0].upper() for game in games]
    return "".join(marks) if len(games) < among else ""
