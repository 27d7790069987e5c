"""What a table sends its updates to."""

from typing import Protocol

from spellstack.server.updates import Update


class Listener(Protocol):
    def send(self, update: Update) -> None:
        """Must not change the game."""

    def drop(self, why: str) -> None:
        """It will get no more updates."""

    def defer_if_full(self) -> bool:
        """True if a seat's listener is too far behind for now. It will then call `catch_up`."""
        return False
