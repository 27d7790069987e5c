"""What counts as a control character: one that could steer a terminal, or reorder a line.

The engine refuses them in what it reads, and clients spell them out in what they show. The
definition is here because this is the one package that both may import.
"""

import re

# C0, DEL, C1, the line and paragraph separators, and bidi embeddings, overrides and isolates.
# Joiners and direction marks are not among them: honest text needs those.
_BUT_LAYOUT = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"

CONTROL = re.compile(f"[{_BUT_LAYOUT}\t\n]")
CONTROL_IN_PROSE = re.compile(f"[{_BUT_LAYOUT}]")
_CONTROL_IN_LINES = re.compile(f"[{_BUT_LAYOUT}\t]")


def printable(text: str) -> str:
    """The text with its control characters spelled out. Newlines stay."""
    return _CONTROL_IN_LINES.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    """The text with its control characters spelled out, newlines too."""
    return printable(text).replace("\n", "\\n")
