"""Picks the subcommand, and turns errors and signals into messages and exit statuses.

A subcommand is a module here, or a tool in a package here, with `run(args) -> int` and, if it has
flags besides --json, `add_arguments(parser)`. Only the one that is asked for is imported, so that
start-up stays quick.
"""

import argparse
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from keyword import iskeyword
from types import FrameType
from typing import Any, NoReturn

from spellstack_clients.text.terminal import print_json, warn
from spellstack_tools.errors import Failed

OBJECTS_PER_COLLECTION = 20_000  # With Python's 700, collecting is a twentieth of the start-up.

COMMANDS = {
    "duel": "narrate a game between bots, each a gRPC client in its own process",
    "play": "play against a bot, or against a friend on a server",
    "watch": "follow a game on a server",
    "serve": "run a server that keeps its games through a restart",
    "bot": "have a bot play games on a server",
    "bot check": "put a bot through every kind of question, and say what it gets wrong",
    "arena": "play many games between bots, and say which is better",
    "replay": "step through a saved game, or check that it still plays the same",
    "cards": "make, check, test and balance cards",
    "decks": "list, show, check and tune decks",
    "games": "list the games, or check one that you have added",
    "bench": "measure the engine's speed",
}
TOOLS = {
    "cards": {
        "new": "make a starter folder with a card, a scenario and a deck",
        "check": "find every broken card, deck and scenario in card files",
        "test": "run the scenarios in card files",
        "show": "print cards with their rules text, or make a sheet to print",
        "fuzz": "force cards into random games, to find what never works and what never ends",
        "playtest": "have bots measure how decks fare, and what each card does for them",
        "scenario": "turn a point of a replay into a scenario",
        "export": "write cards as CSV, for a spreadsheet",
        "import": "read cards back from CSV or .xlsx",
        "schema": "write a game's JSON Schema, or the reference of its card language",
    },
    "decks": {
        "list": "list the built-in decks, or those in your files",
        "show": "print a deck as a plain list",
        "check": "give every reason why a deck is illegal",
        "tune": "have bots find swaps that make a deck better",
    },
    "games": {
        "list": "list the games that are installed, and say why any is broken",
        "check": "run the conformance suite on a game",
    },
}
LISTS = ("bots", "paths", "workloads")  # The positional arguments that take any number of words.
WITHOUT_JSON = ("watch",)
JSON_HELP = "print the result as one JSON object"
FAILED = 1
UNUSABLE_ARGUMENTS = 2
KILLED_BY = 128  # Plus the signal's number, as shells report it.


class Terminated(KeyboardInterrupt):
    """SIGTERM. As a SystemExit it would be taken for a bot's own sys.exit()."""


class UsageError(Failed):
    """Unusable arguments. The user has been told what is wrong."""


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # Or a flag that a command lacks could pass for the start of another.
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        warn(f"{self.prog}: {message}")
        raise UsageError(message)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command line and returns its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Card names outrun some locales.
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")  # Its chatter would break a log of JSON.
    previous_handler = signal.signal(signal.SIGTERM, _unwind)
    is_own_process, argv = argv is None, sys.argv[1:] if argv is None else argv
    if is_own_process:
        gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        try:
            status = _run(argv, is_own_process)
        except Failed as error:
            if "--json" in argv:
                print_json({"error": str(error)})
            status = UNUSABLE_ARGUMENTS if isinstance(error, UsageError) else FAILED
        sys.stdout.flush()
        return status
    except Terminated:
        return KILLED_BY + signal.SIGTERM
    except KeyboardInterrupt:
        warn("\nInterrupted.")
        return KILLED_BY + signal.SIGINT
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return KILLED_BY + signal.SIGPIPE
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


def _unwind(_number: int, _frame: FrameType | None) -> None:
    raise Terminated


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """Raises UsageError."""
    if " ".join(argv[:2]) in COMMANDS:
        argv = [" ".join(argv[:2]), *argv[2:]]
    parser = parser_for([word for word in argv if not word.startswith("-")])
    args, extra = parser.parse_known_args(argv)
    # argparse ends a list of positional arguments at the first flag: `duel A --seed 1 B`.
    listed = next((vars(args)[name] for name in LISTS if name in args), None)
    if listed is not None and not any(word.startswith("-") for word in extra):
        listed += extra
    elif extra:
        args.parser.error(f"unrecognized arguments: {' '.join(extra)}")
    return args


def _run(argv: Sequence[str], is_own_process: bool) -> int:
    args = parse(argv)
    if "run_command" not in args and not args.version:
        args.parser.print_help(sys.stderr)
        return UNUSABLE_ARGUMENTS

    import spellstack

    if is_own_process:
        gc.freeze()  # Collecting our modules at the exit would take a fifth of a short command.
    if args.version:
        kernel = "compiled" if spellstack.COMPILED else "plain Python"
        print(f"spellstack {spellstack.__version__} ({kernel} kernel)")
        return 0
    try:
        status: int = args.run_command(args)
    except spellstack.SpellstackError as error:
        warn(f"spellstack {args.command}: {error}")
        raise UsageError(str(error)) from None
    return status


def parser_for(wanted: list[str]) -> argparse.ArgumentParser:
    """Only the command that `wanted` begins with has its arguments."""
    parser = Parser(
        prog="spellstack",
        description="A card-game engine with a stack, for bots and people.",
        epilog="Try 'spellstack duel'. Each command has its own --help.",
    )
    parser.add_argument(
        "--version", action="store_true", help="show the version, and which kernel is in use"
    )
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    parser.set_defaults(parser=parser)
    _add_commands(commands, [], wanted)
    return parser


def _add_commands(group: Any, parents: list[str], wanted: list[str]) -> None:
    for name, summary in (TOOLS[parents[0]] if parents else COMMANDS).items():
        description, path = f"{summary[0].upper()}{summary[1:]}.", [*parents, name]
        parser = group.add_parser(name, help=summary, description=description)
        parser.set_defaults(parser=parser)
        if not parents and name in TOOLS:
            _add_commands(parser.add_subparsers(title="tools", metavar="TOOL"), path, wanted)
        elif wanted[: len(path)] == path:
            file = ".".join(path).replace(" ", "_") + "_" * iskeyword(name)
            module = importlib.import_module(f"{__package__}.{file}")
            if hasattr(module, "add_arguments"):
                module.add_arguments(parser)
            if name not in WITHOUT_JSON:
                parser.add_argument("--json", action="store_true", help=JSON_HELP)
            parser.set_defaults(run_command=module.run)
