"""Runs the full-screen client: any of its screens, a game that is under way, or a replay."""

import signal
from contextlib import closing
from typing import Any

from textual.screen import Screen

from spellstack import SpellstackError
from spellstack.replay.file import Replay
from spellstack_clients import sdk
from spellstack_clients.text.terminal import warn
from spellstack_clients.tui.app import TerminalApp
from spellstack_clients.tui.screens.connection import ServerConnection
from spellstack_clients.tui.screens.picker import Item, PickerScreen, Tab
from spellstack_clients.tui.screens.replay import ReplayScreen, WatchScreen
from spellstack_clients.tui.timeline import EVERYTHING
from spellstack_tools.play.replay_timeline import ReplayTimeline
from spellstack_tools.play.spectator import listed_tables


def show(screen: Screen[Any]) -> Any:
    """Gives what the screen ends with, or raises it if that is the loss of its server."""
    app = TerminalApp(screen)
    # A hang-up unwinds as SIGTERM does, so that a terminal which is still there is put right.
    previous = signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    try:
        result = app.run()
    finally:
        signal.signal(signal.SIGHUP, previous)
    if isinstance(result, sdk.ClientError):
        raise result
    if app.return_code:
        raise SystemExit(app.return_code)  # Textual has said why.
    return result


def watch(server: sdk.Server, code: str | None, pace: float) -> None:
    """With no `code`, the person picks from the server's list."""
    if not code:
        items = [Item(each, about, each) for each, about in listed_tables(server).items()]
        code = show(PickerScreen([Tab(server.address, "Pick a table to watch.", items)]))
    if code:
        with closing(ServerConnection(server, "", lambda client: client.watch(code))) as connection:
            show(WatchScreen(connection, pace))


def step_through(replay: Replay, pace: float, seat: int | None, you: int | None = None) -> bool:
    """False if today's rules can show no board for it."""
    try:
        timeline = ReplayTimeline(replay)
    except SpellstackError as error:
        warn(f"This game can only be narrated, as it can no longer be set up: {error}")
        return False
    show(ReplayScreen(timeline, pace, EVERYTHING if seat is None else seat, you))
    return True
