"""Tables that let a question be described in one pass over its objects, not one for each option."""

from typing import final

from mypy_extensions import i64


@final
class QuestionCache:
    """Each is filled when it is first needed, and holds until the world changes."""

    def __init__(self) -> None:
        self.options: set[int] = set()
        self.alike: dict[int, int] = {}  # By ref: its number among those like it, or else 0.
        self.abilities: dict[int, int] = {}  # By stamp: its number among those of its source.
        self.uses: dict[int, str] = {}  # By stamp: the text of the option to use it.
        self.triggers: list[i64] = []  # For each that waits: its number, if it needs one.
        self.examples: dict[int, list[i64]] = {}  # By pile: where a few of each sort of object lie.
