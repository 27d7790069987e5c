"""`spellstack duel`: bots play one game through a real server, and it is narrated."""

import argparse
import os
import sys

from msgspec.structs import replace

from spellstack_clients.text.narration import narrate
from spellstack_clients.text.terminal import STDERR
from spellstack_tools.cli.flags import common, match
from spellstack_tools.game_request import GameRequest, pick_seed
from spellstack_tools.output.game_summary import introduce
from spellstack_tools.output.notes import with_notes
from spellstack_tools.runner.background_match import BackgroundMatch
from spellstack_tools.runner.bot import find_bots
from spellstack_tools.runner.match_runner import MatchRunner
from spellstack_tools.runner.output import Echo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    match.add_match_arguments(parser)
    common.add_notes_argument(parser)


def run(args: argparse.Namespace) -> int:
    request = common.from_flags(GameRequest, args)
    game = request.load_game()
    if len(args.bots) > game.players and not args.players:
        game = replace(request, players=len(args.bots)).load_game()
    bots, seed = find_bots(args.bots, game.players), pick_seed(args.seed)
    match.check_save(args)
    # Prints belong on standard error. If the narration goes there too, it puts each in its place.
    shows_prints = not (args.json or args.no_notes) and _is_one_output()
    with MatchRunner(output=Echo.UNTIED if shows_prints else Echo.ALL) as runner:
        table = runner.open_table(game, seed, args.timeout)
        seated = dict(enumerate(zip(bots, runner.reserve(table), strict=True)))
        with BackgroundMatch(runner, table, seated) as duel:
            if not args.json:
                introduce(game.setup, duel.names, seed)
                choices = () if args.no_notes else table.recording.choices
                narrate(entry.event for entry in with_notes(duel.events(), choices, shows_prints))
            replay, problems = duel.finish()
    return match.conclude(args, replay, problems, args.save)


def _is_one_output() -> bool:
    try:
        return os.path.sameopenfile(sys.stdout.fileno(), STDERR)
    except (OSError, ValueError):  # One of them is closed, or is no file.
        return False
