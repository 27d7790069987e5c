"""What `duel`, `play` and `replay` share: flags, and how a game is introduced and summed up."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from spellstack import Setup, SetupError
from spellstack.loading.registry import title_of
from spellstack.replay import file as replays
from spellstack.replay.file import Replay
from spellstack_clients.text.narration import departures
from spellstack_clients.text.terminal import BOLD, print_json, say, warn
from spellstack_tools.cli.flags import common
from spellstack_tools.files import kinds, outputs
from spellstack_tools.files.outputs import Output

DEFAULT_BOT = "greedy"
BOT_HELP = f"{common.BOT_HELP} (default: {DEFAULT_BOT})"


def add_match_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="*", metavar="BOT", help=BOT_HELP)
    common.add_seed_argument(parser)
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the game's replay")
    parser.add_argument(
        "--timeout",
        type=common.seconds,
        default=30.0,
        metavar="SECONDS",
        help="a bot that takes longer over one answer forfeits (default: %(default)g)",
    )
    common.add_json_argument(parser)
    common.add_game_arguments(parser)


def check_save(args: argparse.Namespace) -> None:
    outputs.check((args.save, kinds.REPLAY))


def bot_names(given: list[str], seats: int) -> list[str]:
    """A BOT for each of that many seats."""
    if len(given) > seats:
        raise SetupError(f"{len(given)} bots were given, but this game has room for {seats}")
    return given + [DEFAULT_BOT] * (seats - len(given))


def introduce(setup: Setup, players: Sequence[str], seed: int | str | None) -> None:
    say(title_of(setup.game) + ("" if seed is None else f", seed {seed}"), BOLD)
    for seat, name in enumerate(players):
        deck = f", with the deck {setup.decks[seat].name}" if seat < len(setup.decks) else ""
        say(f"p{seat + 1}: {name}{deck}")


def conclude(replay: Replay | None, complaints: list[str], args: argparse.Namespace) -> int:
    """Reports and saves a game that has just been played, and gives the exit status."""
    for complaint in complaints:
        warn(complaint)
    if not replay:  # Only another's server can withhold it.
        if args.json:
            print_json({"error": complaints[-1]})
        return int(bool(args.save or args.json))
    if args.save:
        save(replay, args.save)
    failed = bool(complaints) or replay.outcome.reason == "fault"
    if failed and args.seed is None:
        warn(f"To get this game again, add --seed {replay.seed}")
    if args.json:
        print_json(summary(replay))
    else:
        say_result(replay)
        if args.save:
            say(f"The replay is in {args.save}")
    return int(failed)


def save(replay: Replay, path: Path) -> None:
    outputs.save_results(Output(path, kinds.REPLAY, replays.dumps(replay)))


def say_result(replay: Replay) -> None:
    outcome = replay.outcome
    winner = outcome.winner
    result = "A draw" if winner is None else f"p{winner + 1} ({replay.players[winner]}) wins"
    when = f"in turn {replay.turns}" if replay.turns else "before the first turn"
    say()
    if replay.setup.players > 2:
        for departure in departures(entry.event for entry in replay.events):
            say(departure)
    say(f"{result} {when}: {outcome.detail or outcome.reason}.", BOLD)


def summary(replay: Replay) -> dict[str, object]:
    return {
        "game": replay.setup.game,
        "players": replay.players,
        "seed": replay.seed,
        "winner": replay.outcome.winner,
        "reason": replay.outcome.reason,
        "detail": replay.outcome.detail,
        "turns": replay.turns,
        "choices": len(replay.choices),
        "digest": replay.digest,
    }
