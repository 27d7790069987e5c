"""Reads from a server in a thread of its own, and posts what it gets to a screen as messages."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from textual.message import Message

from spellstack_clients.sdk import ClientError, Event, GameInfo, Question, Server, Sight, View
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.tui.sanitize import sanitize


@dataclass
class Joined(Message):
    """For the first time, or again after a lost connection."""

    game: GameInfo
    code: str


@dataclass
class Seating(Message):
    """Some seats are still empty, and nothing has been dealt."""

    names: tuple[str, ...]

    @property
    def notice(self) -> str:
        return f"{sum(map(bool, self.names))} of {len(self.names)} players have come."


@dataclass
class Revealed(Message):
    """A spectator has learnt of more cards."""

    game: GameInfo


@dataclass
class Updated(Message):
    view: View
    events: tuple[Event, ...]
    names: tuple[str, ...]
    question: Question | None  # As it came, to be answered. All else is sanitized.


@dataclass
class Explained(Message):
    card: int
    why: str


@dataclass
class CommandRefused(Message):
    why: str


@dataclass
class Reconnecting(Message):
    """The connection is lost, and being made again."""

    seconds: float

    @property
    def notice(self) -> str:
        return f"No connection to the server. Trying again ({self.seconds:.0f} s)…"


@dataclass
class ConnectionFailed(Message):
    error: ClientError


class ServerConnection:
    """`enter` takes a seat or watches, returning the handle. `on_seat` gets the token and code."""

    def __init__(
        self,
        server: Server,
        name: str,
        enter: Callable[[LiveClient], int],
        on_seat: Callable[[str, str], None] = lambda token, code: None,
    ) -> None:
        self._post: Callable[[Message], Any] = lambda message: None
        self._on_seat = on_seat
        self._game: GameInfo | None = None
        waiting = replace(server, on_wait=lambda _, seconds: self._post(Reconnecting(seconds)))
        self.client = LiveClient(waiting, name)
        self.client.on_joined = self._on_joined
        self.client.on_seating = lambda names: self._post(Seating(sanitize(names)))
        self.client.on_explanation = lambda card, why: self._post(Explained(card, sanitize(why)))
        self.client.on_refusal = lambda why: self._post(CommandRefused(sanitize(why)))
        self.handle = enter(self.client)

    def start(self, post: Callable[[Message], object]) -> None:
        self._post = post
        threading.Thread(target=self._listen, daemon=True).start()

    def close(self) -> None:
        self._post = lambda message: None
        self.client.close()

    def _on_joined(self, handle: int, game: GameInfo) -> None:
        self._game = self._game or game
        self._on_seat(self.client.token(handle), self.client.code(handle))
        self._post(Joined(sanitize(game), sanitize(self.client.code(handle))))

    def _listen(self) -> None:
        try:
            for notice in self.client:
                if isinstance(notice, Sight) and notice.game is not self._game:
                    self._game = notice.game
                    self._post(Revealed(sanitize(notice.game)))
                shown = sanitize((notice.view, notice.events, self.client.names(self.handle)))
                self._post(Updated(*shown, notice if isinstance(notice, Question) else None))
        except ClientError as error:
            self._post(ConnectionFailed(error))
