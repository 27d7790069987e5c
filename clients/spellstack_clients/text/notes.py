"""A bot's note as lines for people. Whoever shows them must spell out control characters.

# p1 chooses "play Douse": It would kill us. (depth 3)
#   > visits 150  value 0.61  play Douse
#     visits  50  value 0.38  pass
"""

import math
import sys
from collections.abc import Iterator

from spellstack_clients.text.terminal import many
from spellstack_wire.notes import Note

BRIEF_OPTIONS = 4
CUT = "[Some of this note was left out, to keep within the limits.]"


def note_lines(deed: str, note: Note, most_options: int = sys.maxsize) -> list[str]:
    """`deed` is like 'p1 concedes'. Every line is marked, so none can pass for an event."""
    first, *rest = _lines(note.text) or [""]
    singles = [f"{n} {_number(v)}" for n, v in note.values.items() if not isinstance(v, tuple)]
    if singles:
        first = f"{first} ({', '.join(singles)})".lstrip()
    rest += _option_lines(note, most_options)
    rest += [f"printed: {line}" for line in _lines(note.printed)]
    rest += [CUT] * note.cut
    return [f"# {deed}: {first}".rstrip(), *(f"#   {line}".rstrip() for line in rest)]


def _lines(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").expandtabs().strip("\n")
    return text.split("\n") if text else []


def _option_lines(note: Note, most: int) -> Iterator[str]:
    """The answer comes first, and then the others from the highest of the first series down."""
    if not (series := note.series):
        return
    leading = next(iter(series.values()))

    def rank(at: int) -> tuple[bool, float]:
        number = leading[at]
        return at != note.chosen, math.inf if number is None else -number

    rows = sorted((at for at, text in enumerate(note.options) if text), key=rank)
    columns = {name: [_number(each[at]) for at in rows[:most]] for name, each in series.items()}
    widths = {name: max(map(len, cells), default=0) for name, cells in columns.items()}
    for line, at in enumerate(rows[:most]):
        cells = (f"{name} {column[line]:>{widths[name]}}" for name, column in columns.items())
        yield f"{'>' if at == note.chosen else ' '} {'  '.join(cells)}  {note.options[at]}"
    if len(rows) > most:
        yield f"  and {many(len(rows) - most, 'more option')}"


def _number(number: float | None) -> str:
    if number is None:
        return "-"
    if abs(number) == sys.float_info.max:
        return f"{math.copysign(math.inf, number)}"
    return f"{number:.0f}" if 1e3 <= abs(number) < 1e12 else f"{number:.4g}"
