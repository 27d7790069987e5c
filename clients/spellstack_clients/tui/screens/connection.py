"""Reads from a server in a thread of its own, and hands what it gets to a screen."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from textual.app import App

from spellstack_clients.sdk import ClientError, Event, GameInfo, Question, Server, View
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.tui.sanitize import sanitize
from spellstack_clients.tui.screens.table import TableScreen


class Update(NamedTuple):
    game: GameInfo  # A spectator may learn of more cards as it goes on.
    view: View
    events: tuple[Event, ...]
    names: tuple[str, ...]
    question: Question | None  # As it came, to be answered. All else is sanitized.


class ServerConnection:
    """`enter` takes a seat or watches. `on_seat` gets the token and the table's code."""

    def __init__(
        self,
        server: Server,
        name: str,
        enter: Callable[[LiveClient], object],
        on_seat: Callable[[str, str], None] = lambda token, code: None,
    ) -> None:
        self.code = ""  # The table's, once the server has said.
        self._on_seat = on_seat
        self._screen: TableScreen | None = None
        self._is_cut_off = False
        self.client = LiveClient(replace(server, on_wait=self._on_wait), name)
        enter(self.client)

    def start(
        self,
        screen: TableScreen,
        on_seating: Callable[[str], None],  # With a notice, while some seats are still empty.
        on_update: Callable[[Update], None],
        on_joined: Callable[[], None] = lambda: None,  # Again after each lost connection.
    ) -> None:
        def joined(token: str, code: str) -> None:
            self.code = sanitize(code)
            self._on_seat(token, code)
            if self._is_cut_off:
                self._is_cut_off = False
                self.post(screen.show_notice, "Connected again.", "green")
            self.post(on_joined)

        def seating(names: tuple[str, ...]) -> None:
            self.post(on_seating, f"{sum(map(bool, names))} of {len(names)} players have come.")

        self._screen, self.client.on_joined, self.client.on_seating = screen, joined, seating
        threading.Thread(target=self._listen, args=[screen.app, on_update], daemon=True).start()

    def close(self) -> None:
        self._screen = None
        self.client.close()

    def post(self, callback: Callable[..., object], *args: object) -> None:
        """Has the screen's thread make that call, unless the connection is closed."""
        if screen := self._screen:
            screen.call_later(callback, *args)

    def _on_wait(self, _why: str, seconds: float) -> None:
        self._is_cut_off = True
        if screen := self._screen:
            notice = f"No connection to the server. Trying again ({seconds:.0f} s)…"
            self.post(screen.show_notice, notice, "bold red")

    def _listen(self, app: App[object], on_update: Callable[[Update], None]) -> None:
        game = shown_game = None
        try:
            for notice in self.client:
                tracker = self.client.tracker
                if tracker.game is not game:
                    game, shown_game = tracker.game, sanitize(tracker.game)
                assert shown_game
                shown = sanitize((notice.view, notice.events, tracker.names))
                question = notice if isinstance(notice, Question) else None
                self.post(on_update, Update(shown_game, *shown, question))
        except ClientError as error:
            self.post(app.exit, error)
