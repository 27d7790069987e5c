"""Runs one screen of the full-screen client."""

import signal
from typing import Any

from textual.screen import Screen

from spellstack_clients.sdk import ClientError
from spellstack_clients.tui.app import TerminalApp


def show(screen: Screen[Any]) -> Any:
    """Gives what the screen ends with, or raises it if that is the loss of its server."""
    app = TerminalApp(screen)
    # A hang-up unwinds as SIGTERM does, so that a terminal which is still there is put right.
    previous = signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    try:
        result = app.run()
    finally:
        signal.signal(signal.SIGHUP, previous)
    if isinstance(result, ClientError):
        raise result
    if app.return_code:
        raise SystemExit(app.return_code)  # Textual has said why.
    return result
