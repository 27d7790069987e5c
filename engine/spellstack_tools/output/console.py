"""Tables, headings and wrapped text, drawn by rich. Users' text is never read as markup.

On a terminal they are fitted to its width. In a pipe nothing is wrapped, cut or styled.
`duel` and a bot's process do not import this, since rich would slow their start.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from spellstack_clients.text.terminal import is_terminal, print_json, say, wants_style
from spellstack_wire.text import one_line

UNLIMITED = 10**9  # Columns.
PROSE_WIDTH = 100
GAP = 2  # Between a table's columns.

Line = str | Text


def console_for(stream: TextIO) -> Console:
    return Console(
        file=stream,
        force_terminal=is_terminal(stream),
        width=None if is_terminal(stream) else UNLIMITED,
        color_system="auto" if wants_style(stream) else None,
        markup=False,
        emoji=False,
        highlight=False,
    )


def show(lines: Iterable[Line]) -> None:
    console = console_for(sys.stdout)
    for line in lines:
        if isinstance(line, Text) and console.color_system:
            console.print(line, soft_wrap=True)
        else:
            say(str(line))


def show_result(as_json: bool, data: object, lines: Iterable[Line]) -> None:
    """A command's result: one JSON object for a program, or lines for a person."""
    if as_json:
        print_json(data)
    else:
        show(lines)


def bold(text: str) -> Text:
    return Text(one_line(text), "bold")


def paragraph(text: str, indent: str = "") -> list[Line]:
    if not is_terminal(sys.stdout):
        return [indent + text]
    console = console_for(sys.stdout)
    width = max(min(console.width, PROSE_WIDTH) - len(indent), 20)
    return [indent + line.plain.rstrip() for line in Text(one_line(text)).wrap(console, width)]


def table(
    rows: Sequence[Sequence[str]], alignment: str, indent: int = 0, split: bool = True
) -> Iterator[Line]:
    """The first row is the header. `alignment` has "<" or ">" for each column.

    A column with nothing but its heading is left out. With `split`, columns that do not fit the
    terminal go on in another table below, after those that name the row.
    """
    cells = [[Text(one_line(cell)) for cell in row] for row in rows]
    kept = [at for at in range(len(alignment)) if any(row[at] for row in rows[1:])]
    names = [at for at in kept if at <= alignment.find("<")]
    console = console_for(sys.stdout)
    room = console.width - indent if split else UNLIMITED
    widths = {at: max(row[at].cell_len for row in cells) + GAP for at in kept}
    parts: list[list[int]] = []
    for at in kept[len(names) :]:
        if not parts or sum(widths[each] for each in (*names, *parts[-1], at)) - GAP > room:
            parts.append([])
        parts[-1].append(at)
    for part in parts:
        grid = Table(box=None, pad_edge=False, show_header=any(rows[0]))
        for at in names + part:
            grid.add_column(cells[0][at], justify="left" if alignment[at] == "<" else "right")
        for row in cells[1:]:
            if part is parts[0] or any(row[at] for at in part):
                grid.add_row(*(row[at] for at in names + part))
        if part is not parts[0]:
            yield ""
        # rich would break names and figures in two to fit them, so it gets all the room it wants.
        for segments in console.render_lines(
            grid, console.options.update_width(UNLIMITED), pad=False
        ):
            line = Text.assemble(
                " " * indent, *((each.text, each.style or "") for each in segments)
            )
            line.rstrip()
            yield line
