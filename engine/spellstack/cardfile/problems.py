"""What is wrong with a file, and where."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from spellstack.effects.syntax.diagnostics import MOST_ERRORS
from spellstack.effects.syntax.shapes import MAX_ID, CardError, Path
from spellstack.kernel.errors import SpellstackError
from spellstack_wire.text import one_line, printable

T = TypeVar("T")

MESSAGE_BYTES = 16 * 1024


class Problem(Struct, frozen=True, dict=True):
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


def with_cause(problem: Problem, error: CardError) -> Problem:
    vars(problem)["_cause"] = error  # It is no field, since a problem's fields are its JSON.
    return problem


def cause_of(problem: Problem) -> CardError | None:
    """What code may know of a problem besides its place."""
    return vars(problem).get("_cause")


class MoreProblems(Problem, frozen=True):
    """Stands for those that are only counted, at the place of the first."""

    more: int = 0


class CardFileError(SpellstackError, ValueError):
    """Card files or decks that cannot be used. `problems` holds all that was found."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        return self.summary(MESSAGE_BYTES)

    def summary(self, size: int) -> str:
        """The first problems, in about that many bytes, and how many more there are."""
        lines: list[str] = []
        for problem in self.problems:
            size -= len(f"{problem}\n".encode(errors="replace"))
            if size < 0 and lines:
                more = count_errors(self.problems[len(lines) :])
                lines.append(f"and {more} more error{'s' * (more > 1)}")
                break
            lines.append(str(problem))
        return "\n".join(lines)


def capped(
    errors: Sequence[T], placed: Callable[[T], Problem], noun: str = "errors"
) -> list[Problem]:
    """A problem for each of the first errors, and one that counts the rest."""
    problems = [placed(error) for error in errors[: MOST_ERRORS + 1]]
    if (more := len(errors) - MOST_ERRORS) > 1:
        first = replace(problems[-1], message=f"there are {more} more {noun} from here on")
        problems[-1] = MoreProblems(**asdict(first), more=more)
    return problems


def count_errors(problems: Iterable[Problem]) -> int:
    return sum(each.more if isinstance(each, MoreProblems) else 1 for each in problems)


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda each: (each.file, each.line or 0, each.column or 0))


def field_name(path: Path) -> str | None:
    keys = (f"[{key}]" if isinstance(key, int) else f".{key[:MAX_ID]}" for key in path if key != "")
    return "".join(keys).removeprefix(".") or None
