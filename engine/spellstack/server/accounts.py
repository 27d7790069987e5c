"""Accounts: one lasting token that gives a remote player each of their seats in turn."""

from collections.abc import Callable
from time import monotonic
from typing import Protocol

from spellstack.server.errors import ApiError, Reason
from spellstack.server.table import Table


class Client(Protocol):
    def take_seat(self, table: Table, seat: int, token: str) -> None: ...

    def refuse(self, refusal: ApiError) -> None: ...


class Account:
    """Has one seat at a time, so that a client which joins again can only mean that one."""

    def __init__(self) -> None:
        self.seat: tuple[Table, int, str] | None = None  # With that seat's own token.
        self.client: Client | None = None  # The client that waits for the next seat.
        self.last_seen = monotonic()
        self.was_told_closed = False
        self.on_first_connect: Callable[[], None] | None = None
        self._is_closed = False

    def connect(self, client: Client) -> None:
        if self.client:
            self.client.refuse(ApiError(Reason.DROPPED, "the same token was used again"))
        self.client = client
        if callback := self.on_first_connect:
            self.on_first_connect = None
            callback()
        self._serve_client()

    def disconnect(self, client: Client) -> None:
        if self.client is client:
            self.client, self.last_seen = None, monotonic()

    def assign_seat(self, table: Table, seat: int, token: str) -> None:
        def release_seat(_: Table) -> None:
            if table.stage == "finished":
                self.seat = None
                if table.seats[seat].name:
                    self.last_seen = monotonic()

        self.seat = (table, seat, token)
        table.on_change.append(release_seat)
        self._serve_client()

    def close(self) -> None:
        self._is_closed = True
        self._serve_client()

    def _serve_client(self) -> None:
        if not (client := self.client):
            return
        if self._is_closed:
            self.was_told_closed = True
            client.refuse(ApiError(Reason.NO_MORE_GAMES, "you have played all your games"))
        elif self.seat:
            self.disconnect(client)
            client.take_seat(*self.seat)
