"""The flags of the commands that can fill the screen."""

import argparse
import math

from spellstack_clients.text.terminal import has_screen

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


def _pace(text: str) -> float:
    try:
        pace = float(text)
    except ValueError:
        pace = math.nan
    if not 0 <= pace <= SLOWEST_PACE:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {SLOWEST_PACE}")
    return pace
