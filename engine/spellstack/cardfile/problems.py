"""What is wrong with a file, and where."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from spellstack.effects.syntax.shapes import Path
from spellstack.kernel.errors import SpellstackError
from spellstack_wire.text import one_line, printable


class Problem(Struct, frozen=True):
    file: str
    message: str
    line: int | None = None
    column: int | None = None
    card: str | None = None  # The id of the card, deck or keyword, or the scenario's name.
    field: str | None = None  # Such as "effects[0].amount".
    kind: str = "card"

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}:{self.column}"
        within = [f"{self.kind} {self.card}"] if self.card else []
        within += [self.field] if self.field else []
        where = ": ".join([place, *([", ".join(within)] if within else [])])
        return f"{one_line(where)}: {printable(self.message)}"


class CardFileError(SpellstackError, ValueError):
    """Card files or decks that cannot be used. `problems` holds all that was found."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda each: (each.file, each.line or 0, each.column or 0))


def field_name(path: Path) -> str | None:
    text = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path if key != "")
    return text.removeprefix(".") or None
