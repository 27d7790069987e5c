"""What the journal stores. The fields' names are a stored format: see `schema.VERSION`."""

from spellstack.kernel.data import Setup
from spellstack.replay.file import Choice
from spellstack_wire.views import Data, View


class Clock(Data, frozen=True):
    """Each seat's time, in seconds. 0 is no limit."""

    choice_seconds: float = 0.0
    game_seconds: float = 0.0


class TableSettings(Data, frozen=True):
    """All that a table is opened with, besides its game."""

    clock: Clock = Clock()
    secret: str = ""  # Only a listed table has one: the part of its code that the list lacks.
    has_uploads: bool = False
    seeded: bool = False  # The host chose the seed, and may use it again.


class Opened(Data, frozen=True, tag="opened"):
    """A table's first record."""

    setup: Setup
    seed: str
    terms: TableSettings  # Stored under this name, here and in `Ending`.


class Seated(Data, frozen=True, tag="seated"):
    """A seat's player has joined, for the first time."""

    seat: int
    name: str


class Chose(Data, frozen=True, tag="chose"):
    choice: Choice
    seconds: float = 0.0  # Charged to its seat.


JournalRecord = Opened | Seated | Chose


class Ending(Data, frozen=True):
    """With the replay, what a seat or a spectator is sent if it joins after the end."""

    terms: TableSettings
    views: tuple[View, ...]
    events_before: tuple[int, ...]  # For each seat, the events that it is known to have received.
    public_view: View | None = None
