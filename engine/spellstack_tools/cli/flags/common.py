"""The flags that several commands share, and the types of their values."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from inspect import signature
from pathlib import Path
from typing import TypeVar

from spellstack import SetupError
from spellstack.loading.setups import deck_argument
from spellstack_clients.bots import BUILT_IN

BOT_HELP = f"{', '.join(BUILT_IN)}, a Python file, or a command in quotes"
DECK_HELP = "a built-in deck or a deck file: give one for each seat in order, or one for all"
POSITIONAL = {"bots": "a BOT", "paths": "a PATH", "deck_to_tune": "a DECK"}

Flags = argparse._ActionsContainer  # A parser, or a group of its flags.
T = TypeVar("T")


def add_game_arguments(parser: argparse.ArgumentParser, deck_help: str = DECK_HELP) -> None:
    """Adds the flags of a `GameRequest`."""
    group = parser.add_argument_group("the game")
    group.add_argument("--game", default="metamancers", help="the game (default: metamancers)")
    group.add_argument("--deck", action="append", default=[], type=deck_argument, help=deck_help)
    add_cards_argument(group, "a card file, or a folder of them, to add")
    add_players_and_options(group)


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags of `Sources`, by which the card tools name their files."""
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: the built-in ones)")
    add("--game", help="the game of files that name none (default: metamancers)")
    add_cards_argument(parser, "more card files that these refer to")


def add_cards_argument(parser: Flags, about: str) -> None:
    add_repeatable(parser, "--cards", "PATH", about)


def add_players_and_options(parser: Flags) -> None:
    parser.add_argument("--players", type=int, metavar="N", help="the number of seats")
    add_repeatable(parser, "--option", "K=V", "set a game option", key_and_value)


def add_worker_arguments(parser: argparse.ArgumentParser) -> Flags:
    group = parser.add_argument_group("where the games are played")
    add = group.add_argument
    add("--workers", type=positive, metavar="N", help="how many (default: one for each core)")
    about = "the most games in one bot's process (default: 64, or 1 if it changes its globals)"
    add("--at-once", type=positive, metavar="N", help=about)
    add("--cluster", metavar="ADDRESS", help="play on that Dask scheduler's workers")
    add_repeatable(group, "--ship", "PATH", "a file or folder that a bot needs there", Path)
    return group


def add_storage_arguments(parser: argparse.ArgumentParser) -> Flags:
    """Adds the flags of an experiment's `Storage`."""
    group = parser.add_argument_group("results")
    add = group.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, metavar="FILE", help="keep the games in that file")
    add("--resume", type=Path, metavar="FILE", help="finish that run, or report on it again")
    return group


def add_repeatable(
    parser: Flags, flag: str, metavar: str, about: str, read: Callable[[str], object] = str
) -> None:
    about += " (repeatable)"
    parser.add_argument(flag, action="append", default=[], type=read, metavar=metavar, help=about)


def add_seed_argument(parser: argparse.ArgumentParser, default: int | None = None) -> None:
    about = "the same seed gives the same game"
    parser.add_argument("--seed", type=int, default=default, metavar="N", help=about)


def add_timeout_argument(parser: Flags, about: str, default: float | None = None) -> None:
    parser.add_argument("--timeout", type=seconds, default=default, metavar="SECONDS", help=about)


def from_flags(request: type[T], args: argparse.Namespace) -> T:
    """An object whose fields hold the flags of the same names."""
    return request(**{name: getattr(args, name) for name in signature(request).parameters})


def flag_of(name: str) -> str:
    """What a message calls the argument that has this name in a namespace."""
    return POSITIONAL.get(name) or f"--{name.replace('_', '-')}"


def refuse_changes(
    args: argparse.Namespace,
    add_plan_arguments: Callable[[argparse.ArgumentParser], None],
    allowed: str = "",
) -> None:
    """For a run that is resumed."""
    add_plan_arguments(parser := argparse.ArgumentParser())
    for name, default in vars(parser.parse_args([])).items():
        if getattr(args, name) != default and name != allowed:
            flag = flag_of(name)
            raise SetupError(f"the results file says what is played, so {flag} cannot be given")


def checked(read: Callable[[str], T], holds: Callable[[T], bool], what: str) -> Callable[[str], T]:
    """The type of a flag whose value is `what`. "nan" fails any test of range."""

    def convert(text: str) -> T:
        with suppress(ValueError):
            if holds(value := read(text)):
                return value
        raise argparse.ArgumentTypeError(f"{text!r} is not {what}")

    return convert


def whole_number(least: int, most: int) -> Callable[[str], int]:
    return checked(int, lambda n: least <= n <= most, f"a whole number from {least} to {most}")


positive = whole_number(1, 999_999_999)
seconds = checked(float, lambda n: n > 0, "a number of seconds above 0")


def key_and_value(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not K=V, such as always_ask=true")
    return key, value


def add_notes_argument(parser: argparse.ArgumentParser) -> None:
    about = "leave the bots' notes out of the narration"
    parser.add_argument("--no-notes", action="store_true", help=about)
