"""Accounts: one lasting token that gives a player each of their seats."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Protocol

from spellstack.server.errors import ApiError, Reason
from spellstack.server.table import Table

OnTaken = Callable[[int], None]


class Client(Protocol):
    handle: int

    def take_seat(self, table: Table, seat: int, token: str) -> None: ...

    def refuse(self, refusal: ApiError) -> None: ...


class Account:
    """Each Join with its token gets one of its seats that nobody holds, or else waits for one.

    If it is `single`, it is given one seat at a time. A second Join can then only mean that seat,
    and takes the place of the first.
    """

    def __init__(self, single: bool = True) -> None:
        self.seats: dict[
            tuple[Table, int], tuple[str, OnTaken | None]
        ] = {}  # Each with its own token.
        self.waiting: list[Client] = []
        self.last_seen = monotonic()
        self.has_connected = False
        self.was_told_closed = False
        self.on_first_connect: Callable[[], object] = lambda: None
        self._is_single = single
        self._is_closed = False

    def connect(self, client: Client) -> None:
        if self._is_single and self.waiting:
            self.waiting[0].refuse(ApiError(Reason.DROPPED, "the same token was used again"))
        self.waiting.append(client)
        if not self.has_connected:
            self.has_connected = True
            self.on_first_connect()
        if self._is_closed:
            self.close()
        elif free := next((each for each in self.seats if self._is_free(*each)), None):
            self._seat_client(*free)

    def disconnect(self, client: Client) -> None:
        if client in self.waiting:
            self.waiting.remove(client)
            self.last_seen = monotonic()

    def assign_seat(
        self, table: Table, seat: int, token: str, on_taken: OnTaken | None = None
    ) -> None:
        """`on_taken` is told the handle of the client that gets it."""
        if not table.is_open:
            return
        self.seats[table, seat] = token, on_taken
        table.on_finish.append(partial(self._release, seat))
        if self.waiting:
            self._seat_client(table, seat)

    def close(self) -> None:
        self._is_closed = True
        for client in self.waiting.copy():
            self.was_told_closed = True
            client.refuse(ApiError(Reason.NO_MORE_GAMES, "you have played all your games"))

    def _is_free(self, table: Table, seat: int) -> bool:
        return self._is_single or table.seats[seat].listener is None

    def _seat_client(self, table: Table, seat: int) -> None:
        self.disconnect(client := self.waiting[0])
        token, on_taken = self.seats[table, seat]
        if on_taken:
            on_taken(client.handle)
        client.take_seat(table, seat, token)

    def _release(self, seat: int, table: Table) -> None:
        del self.seats[table, seat]
        if table.seats[seat].name:
            self.last_seen = monotonic()
