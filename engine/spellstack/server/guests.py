"""Players who hold a lasting token, which opens each of their seats in turn."""

from collections.abc import Callable
from time import monotonic
from typing import Protocol

from spellstack.server.errors import Reason, Refused
from spellstack.server.table import Table


class Visitor(Protocol):
    def show_in(self, table: Table, seat: int, token: str) -> None: ...

    def refuse(self, refused: Refused) -> None: ...


class Guest:
    """Has one seat at a time, so that a client which joins again can only mean that one."""

    def __init__(self) -> None:
        self.seat: tuple[Table, int, str] | None = None  # With that seat's own token.
        self.visitor: Visitor | None = None  # The client that waits for the next.
        self.last_seen = monotonic()
        self.knows_it_is_over = False
        self.on_first_arrival: Callable[[], None] | None = None
        self._is_dismissed = False

    def arrive(self, visitor: Visitor) -> None:
        if self.visitor:
            self.visitor.refuse(Refused(Reason.DROPPED, "the same token was used again"))
        self.visitor = visitor
        if greet := self.on_first_arrival:
            self.on_first_arrival = None
            greet()
        self._attend()

    def depart(self, visitor: Visitor) -> None:
        if self.visitor is visitor:
            self.visitor, self.last_seen = None, monotonic()

    def give_seat(self, table: Table, seat: int, token: str) -> None:
        def take_back(_: Table) -> None:
            if table.stage == "finished":
                self.seat = None
                if table.seats[seat].name:
                    self.last_seen = monotonic()

        self.seat = (table, seat, token)
        table.on_change.append(take_back)
        self._attend()

    def dismiss(self) -> None:
        self._is_dismissed = True
        self._attend()

    def _attend(self) -> None:
        if not (visitor := self.visitor):
            return
        if self._is_dismissed:
            self.knows_it_is_over = True
            visitor.refuse(Refused(Reason.NO_MORE_GAMES, "you have played all your games"))
        elif self.seat:
            self.depart(visitor)
            visitor.show_in(*self.seat)
