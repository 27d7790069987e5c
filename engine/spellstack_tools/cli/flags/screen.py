"""What the commands that can fill the screen share. Textual loads only if they do."""

import argparse
import math
import signal
from typing import TYPE_CHECKING, Any

from spellstack_clients.sdk import ClientError
from spellstack_clients.text.terminal import has_screen

if TYPE_CHECKING:
    from textual.screen import Screen

SLOWEST_PACE = 10


def add_screen_arguments(parser: argparse.ArgumentParser, plain: str) -> None:
    parser.add_argument("--plain", action="store_true", help=plain)
    parser.add_argument(
        "--pace",
        type=_pace,
        default=1.0,
        metavar="N",
        help="pause N times as long on each move; 0 for no pauses (default: 1)",
    )


def fills_screen(args: argparse.Namespace) -> bool:
    return not (args.plain or vars(args).get("json")) and has_screen()


def show(screen: "Screen[Any]") -> Any:
    """Gives what the screen ends with, or raises it if that is the loss of its server."""
    from spellstack_clients.tui.app import TerminalApp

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


def _pace(text: str) -> float:
    try:
        pace = float(text)
    except ValueError:
        pace = math.nan
    if not 0 <= pace <= SLOWEST_PACE:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {SLOWEST_PACE}")
    return pace
