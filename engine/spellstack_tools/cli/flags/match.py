"""What `duel` and `play` share: their flags, and the report on a game that has ended."""

import argparse
from pathlib import Path

from spellstack.replay import file as replays
from spellstack.replay.file import Replay
from spellstack_clients.text.terminal import print_json, say, warn
from spellstack_tools.cli.flags import common
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.outputs import Output
from spellstack_tools.output.game_summary import say_result, summary
from spellstack_tools.runner.bot import DEFAULT_BOT

BOT_HELP = f"{common.BOT_HELP} (default: {DEFAULT_BOT})"


def add_match_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bots", nargs="*", metavar="BOT", help=BOT_HELP)
    common.add_seed_argument(parser)
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the game's replay")
    about = "a bot that takes longer over one answer forfeits (default: %(default)g)"
    common.add_timeout_argument(parser, about, 30.0)
    common.add_game_arguments(parser)


def check_save(args: argparse.Namespace) -> None:
    outputs.check((args.save, file_kinds.REPLAY))


def conclude(
    args: argparse.Namespace, replay: Replay | None, problems: list[str], path: Path | None
) -> int:
    """Reports and saves a game that has just been played, and gives the exit status."""
    warn(*problems)
    if not replay:  # Only another's server can withhold it.
        if args.json:
            print_json({"error": problems[-1]})
        return int(bool(path or args.json))
    if path:
        outputs.save_results(Output(path, file_kinds.REPLAY, replays.dumps(replay)))
    failed = bool(problems) or replay.outcome.reason == "fault"
    if failed and args.seed is None:
        warn(f"To get this game again, add --seed {replay.seed}")
    if args.json:
        print_json(summary(replay))
    else:
        say_result(replay)
        if path:
            say(f"The replay is in {path}")
    return int(failed)
