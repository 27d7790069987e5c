"""All printing goes through here, so that a card's name cannot steer the terminal."""

import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence

from spellstack_wire.text import one_line, printable

BOLD = "1"
STDOUT, STDERR = 1, 2


def say(line: str = "", style: str = "", end: str = "\n") -> None:
    """Prints one line. `style` is an SGR code, used only on a terminal that wants colour."""
    line = one_line(line)
    if style and _wants_colour():
        line = f"\x1b[{style}m{line}\x1b[0m"
    print(line, end=end)


def warn(text: str) -> None:
    """Prints any number of lines on standard error."""
    print(printable(text), file=sys.stderr)


def print_json(data: Mapping[str, object]) -> None:
    print(json.dumps(data))


def many(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def table(rows: Sequence[Sequence[str]], alignment: str) -> Iterator[str]:
    """`alignment` has "<" or ">" for each column. Those with nothing but a heading are left out."""
    columns = [
        [f"{cell:{side}{max(map(len, cells))}}" for cell in cells]
        for cells, side in zip(zip(*rows, strict=True), alignment, strict=True)
        if any(cells[1:])
    ]
    return ("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def reserve_stdout() -> None:
    """Only `sys.stdout` reaches standard output now. Children and C code get standard error."""
    if (old := sys.__stdout__) and old is sys.stdout:
        old.flush()
        sys.stdout = os.fdopen(os.dup(STDOUT), "w", encoding=old.encoding, errors=old.errors)
        os.dup2(STDERR, STDOUT)


def can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True


def has_screen() -> bool:
    """Whether a person is at a terminal that can be drawn on."""
    at_terminal = all(file and file.isatty() for file in (sys.stdin, sys.stdout, sys.stderr))
    return at_terminal and os.environ.get("TERM") != "dumb" and can_print("\u2500")


def _wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
