"""What is wrong with a list, and which reading was taken wherever it had two."""

from spellstack.cardfile.problems import Problem
from spellstack.text import quoted

_MOST_NAMED = 5


class Report:
    def __init__(self, file: str) -> None:
        self.file = file
        self.problems: list[Problem] = []
        self._notes: dict[str, tuple[int, list[str]]] = {}

    def error(self, number: int | None, message: str) -> None:
        self.problems.append(Problem(self.file, message, number, number and 1, kind="deck"))

    def note(self, number: int, message: str, name: str = "") -> None:
        """A message is given once, at its first line, with all the names that it was given."""
        _, names = self._notes.setdefault(message, (number, []))
        names += [quoted(name)] if name else []

    def notices(self) -> list[str]:
        notices = []
        for message, (number, names) in sorted(self._notes.items(), key=lambda each: each[1]):
            named = f": {', '.join(names[:_MOST_NAMED])}" if names else ""
            more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
            notices.append(f"{self.file}:{number}: {message}{named}{more}")
        return notices
