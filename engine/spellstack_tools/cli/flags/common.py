"""The flags that several commands share, and the game that they describe."""

import argparse
import math
import secrets

import spellstack
from spellstack.loading.setups import deck_argument
from spellstack_clients.bots import BUILT_IN
from spellstack_clients.text.terminal import warn

SEED_BITS = 128
DEFAULT_ADDRESS = "127.0.0.1:7420"
BOT_HELP = f"{', '.join(BUILT_IN)}, a Python file, or a command in quotes"
DECK_HELP = "a built-in deck or a deck file: give one for each seat in order, or one for all"


def add_game_arguments(parser: argparse.ArgumentParser, deck_help: str = DECK_HELP) -> None:
    """Adds the flags that `load_game` reads."""
    group = parser.add_argument_group("the game")
    group.add_argument("--game", default="metamancers", help="its name (default: metamancers)")
    group.add_argument("--deck", action="append", default=[], type=deck_argument, help=deck_help)
    group.add_argument(
        "--cards",
        action="append",
        default=[],
        metavar="PATH",
        help="a card file, or a folder of them, to add (repeatable)",
    )
    group.add_argument("--players", type=int, metavar="N", help="the number of seats")
    group.add_argument(
        "--option",
        action="append",
        default=[],
        type=key_and_value,
        metavar="K=V",
        help="set a game option (repeatable)",
    )


def add_seed_argument(parser: argparse.ArgumentParser, default: int | None = None) -> None:
    parser.add_argument(
        "--seed", type=int, default=default, metavar="N", help="the same seed gives the same game"
    )


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and no more")


def load_game(args: argparse.Namespace) -> spellstack.Game:
    """The game that the flags of `add_game_arguments` describe. Its notices go to stderr."""
    decks = args.deck
    if len(decks) == 1:
        decks = decks * (args.players or spellstack.load(args.game).players)
    game = spellstack.load(
        args.game,
        decks=decks or None,
        cards=args.cards,
        players=args.players,
        options=dict(args.option),
    )
    for notice in game.notices:
        warn(notice)
    return game


def pick_seed(args: argparse.Namespace) -> int:
    """The user's seed, or one that no bot can guess."""
    seed: int | None = args.seed
    return secrets.randbits(SEED_BITS) if seed is None else seed


def seconds(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not number > 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return number


def positive(text: str) -> int:
    if not text.isdecimal() or len(text) > 9 or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999999999")
    return int(text)


def key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not K=V, such as always_ask=true")
    return key, value
