"""Tables, headings and wrapped text, drawn by rich. Users' text is never read as markup.

On a terminal they are fitted to its width. In a pipe nothing is wrapped, cut or styled.
`duel` and a bot's process do not import this, since rich would slow their start.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from spellstack_clients.text.terminal import is_terminal, print_json, say, wants_style
from spellstack_wire.text import one_line

UNLIMITED = 10**9  # Columns.
PROSE_WIDTH = 100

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
    rows: Sequence[Sequence[str]], alignment: str, indent: int = 0, fold: bool = True
) -> list[Line]:
    """The first row is the header. `alignment` has "<" or ">" for each column.

    A column with nothing but its heading is left out. Without `fold`, each row stays one line.
    """
    kept = [at for at in range(len(alignment)) if any(row[at] for row in rows[1:])]
    if not kept:
        return []
    header, *body = ([Text(one_line(row[at])) for at in kept] for row in rows)
    columns = (
        Column(title, justify="left" if alignment[at] == "<" else "right", overflow="fold")
        for at, title in zip(kept, header, strict=True)
    )
    grid = Table(*columns, box=None, pad_edge=False, show_header=any(header))
    for cells in body:
        grid.add_row(*cells)
    console = console_for(sys.stdout)
    options = console.options if fold else console.options.update_width(UNLIMITED)
    rendered = console.render_lines(Padding.indent(grid, indent), options, pad=False)
    lines = [Text.assemble(*((part.text, part.style or "") for part in line)) for line in rendered]
    for line in lines:
        line.rstrip()
    return [*lines]
