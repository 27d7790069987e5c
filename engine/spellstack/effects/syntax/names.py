"""What an author has named on a card, and the names that its text would call alike."""

from dataclasses import dataclass, field
from typing import Final, final

from spellstack.kernel.definitions import Zone

# What brought a name into the text.
RESULT: Final = "result"
TARGET: Final = "target"
EVENT: Final = "event"
LOOP: Final = "loop"
MOVE: Final = "move"

ANY_TARGET: Final = "that target"


@final
@dataclass(eq=False)
class Name:
    """A local that an author has named. Text says `first` of it once, and `again` afterwards."""

    slot: int
    holds: int  # 0 for a number.
    first: str = ""
    again: str = ""
    origin: str = RESULT
    word: str = ""  # What bots know it by,
    kinds: list[str] = field(default_factory=list)  # and see `Things.kind_words`.
    rank: int = 0  # Among those that text calls alike, from 1.
    mentioned: bool = False
    is_read: bool = False
    intent: str = ""
    zone: Zone | None = None  # See `Things.zone`.
    is_you: bool = False
    is_yours: bool = False
    is_outside: bool = False  # See `Things.is_outside`.
    is_own: bool = False  # See `Things.is_own`.
    plural: str = ""  # If it may hold several things, what follows "the" for them together,
    first_group: str = ""  # and for targets what brings them in.
    is_card: bool = False  # Its number is a named card's rank, plus 1.
    yes: str = ""  # For a number that is also a condition: the text for when it is above 0,
    no: str = ""  # and for when it is not.
    # If it is a chosen type, its number picks from one of these, counting from 1.
    types: list[int] = field(default_factory=list)
    subtypes: list[str] = field(default_factory=list)

    def is_type(self) -> bool:
        return bool(self.types or self.subtypes)


@final
@dataclass(eq=False)
class References:
    """The names that a reader of one ability has in mind."""

    alike: dict[str, list[Name]] = field(default_factory=dict)  # By what text calls them.
    targets: list[Name] = field(default_factory=list)
    # Even of those whose word now names something else.
    counts: dict[str, int] = field(default_factory=dict)

    def copy(self) -> "References":
        return References(self.alike.copy(), self.targets.copy(), self.counts.copy())

    def add(self, name: Name) -> None:
        series = series_of(name)
        name.rank = self.counts.get(series, 0) + 1
        self.counts[series] = name.rank
        self.alike[name.again] = [*self.called(name.again), name]
        if name.origin == TARGET:
            self.targets.append(name)
            if name.again == ANY_TARGET:
                name.rank = len(self.targets)

    def drop(self, name: Name) -> None:
        self.alike[name.again] = [each for each in self.called(name.again) if each is not name]

    def close(self, name: Name) -> None:
        """A loop's name is out of mind once the loop is over."""
        self.drop(name)
        self.counts[series_of(name)] -= 1

    def called(self, text: str) -> list[Name]:
        return self.alike.get(text, [])


def series_of(name: Name) -> str:
    """A card that was moved may be one that is counted already, so those are counted apart."""
    return "the card so moved" if name.origin == MOVE and name.again == "that card" else name.again
