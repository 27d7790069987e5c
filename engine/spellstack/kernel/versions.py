"""How every stored format refuses an unknown version: see docs/reference/formats.md."""

from spellstack.kernel.errors import FormatError

RULES_REVISION = 2  # It rises with each release that corrects a rule.


def why_unreadable(subject: str, found: int, newest: int) -> str:
    """Empty if a file of that format can be read. `subject` is its path, or "this file"."""
    if found < 1:
        return f"{subject} has format {found}, and formats count from 1"
    if found > newest:
        return (
            f"{subject} has format {found}, and this Spellstack reads up to format {newest}: "
            "it takes a newer release to open it"
        )
    return ""


def check_format(subject: str, found: int, newest: int) -> None:
    """Call it before anything else in the file is looked at, and before any write."""
    if why := why_unreadable(subject, found, newest):
        raise FormatError(why)
