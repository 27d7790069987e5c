"""The interface between a `MatchRunner` and whoever it seats."""

from abc import ABC, abstractmethod

from spellstack.server.table import Table


class Player(ABC):
    """Holds one seat in each of its games."""

    # Once it is broken, it can play none of its games on. It forfeits the `culprit`, and any
    # others must be played again.
    is_broken = False
    culprit: Table | None = None
    failure = ""  # Why it forfeits, as in "raised KeyError", unless its table has timed it out.
    never_joined = False  # Its command exited without joining.
    has_mixed_games = False  # They shared its notes, so that not even those that are over count.

    def room(self) -> int:
        """How many games it can have at once, just now."""
        return 1

    def show(self, deal: int) -> None:  # noqa: B027
        """Notes that a game with the seed of that number begins."""

    @abstractmethod
    def join(self, table: Table, seat: int, token: str) -> None:
        """Called on the server's event loop."""

    def poll(self) -> None:  # noqa: B027
        """Finds out whether it is broken, without waiting."""

    def leave(self, table: Table, forfeited: bool) -> str:
        """Called when that game is over. Returns what it printed."""
        return ""
