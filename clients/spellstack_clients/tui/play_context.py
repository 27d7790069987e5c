"""What passes between the `play` command and its screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from spellstack_clients.sdk import Choose


class ExitReason(Enum):
    """How a person left the table."""

    PAUSED = auto()  # The game is not over.
    DONE = auto()
    AGAIN = auto()
    REVIEW = auto()


@dataclass(frozen=True)
class PlayContext:
    """What the command knows of a game that the server does not say."""

    hint: Choose
    names: Mapping[int, str] = field(default_factory=dict)
    invite: Callable[[str], str] = str  # Says how to join the table with that code.
    is_private: bool = True  # So nobody else waits, and no clock runs.
    leave_notice: str = ""  # What leaving in mid-game means.
    can_repeat: bool = False
    warnings: Sequence[str] = ()  # Such as that a resumed game has lost its last moves.
