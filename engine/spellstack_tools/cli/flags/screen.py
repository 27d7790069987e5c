"""The flags of the commands that can fill the screen."""

import argparse

from spellstack_clients.text.terminal import has_screen
from spellstack_tools.cli.flags.common import checked

SLOWEST_PACE = 10


def add_screen_arguments(parser: argparse.ArgumentParser, plain: str) -> None:
    parser.add_argument("--plain", action="store_true", help=plain)
    about = "pause N times as long on each move; 0 for no pauses (default: 1)"
    pace = checked(float, lambda n: 0 <= n <= SLOWEST_PACE, f"a number from 0 to {SLOWEST_PACE}")
    parser.add_argument("--pace", type=pace, default=1.0, metavar="N", help=about)


def fills_screen(args: argparse.Namespace) -> bool:
    return not (args.plain or vars(args).get("json")) and has_screen()
