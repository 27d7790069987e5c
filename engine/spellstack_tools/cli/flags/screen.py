"""The flags of the commands that can fill the screen."""

import argparse

from spellstack_clients.text.terminal import has_screen
from spellstack_tools.cli.flags.common import number

SLOWEST_PACE = 10


def add_screen_arguments(parser: argparse.ArgumentParser, plain: str) -> None:
    parser.add_argument("--plain", action="store_true", help=plain)
    about = "pause N times as long on each move; 0 for no pauses (default: 1)"
    parser.add_argument("--pace", type=_pace, default=1.0, metavar="N", help=about)


def fills_screen(args: argparse.Namespace) -> bool:
    return not (args.plain or vars(args).get("json")) and has_screen()


def _pace(text: str) -> float:
    if not 0 <= (pace := number(text)) <= SLOWEST_PACE:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {SLOWEST_PACE}")
    return pace
