"""Printing that spells out control characters, so that a card's name cannot steer the terminal.

`duel` and every bot's process import this, so it does without rich, which would slow their start.
"""

import json
import os
import sys
from typing import TextIO

import msgspec

from spellstack_wire.text import one_line, printable

BOLD, FAINT = "1", "2"
STDOUT, STDERR = 1, 2


def say(line: str = "", style: str = "", end: str = "\n") -> None:
    """Prints one line. `style` is an SGR code, used only on a terminal that wants colour."""
    line = one_line(line)
    if style and wants_style(sys.stdout):
        line = f"\x1b[{style}m{line}\x1b[0m"
    print(line, end=end)


def warn(*texts: str) -> None:
    """Prints on standard error. Each text may have several lines."""
    for text in texts:
        print(printable(text), file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, default=msgspec.to_builtins))


def many(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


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
    return all(map(is_terminal, (sys.stdin, sys.stdout, sys.stderr))) and can_print("\u2500")


def is_terminal(stream: TextIO | None) -> bool:
    return bool(stream and stream.isatty()) and os.environ.get("TERM") != "dumb"


def wants_style(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")
