"""`spellstack duel`: bots play one game through a real server, and it is narrated."""

import argparse

from msgspec.structs import replace

from spellstack_clients.text.narration import narrate
from spellstack_clients.text.terminal import STDERR
from spellstack_tools.cli.flags import common, match
from spellstack_tools.game_request import GameRequest, pick_seed
from spellstack_tools.output.game_summary import introduce
from spellstack_tools.runner.background_match import BackgroundMatch
from spellstack_tools.runner.bot import find_bots
from spellstack_tools.runner.match_runner import MatchRunner

add_arguments = match.add_match_arguments


def run(args: argparse.Namespace) -> int:
    request = common.from_flags(GameRequest, args)
    game = request.load_game()
    if len(args.bots) > game.players and not args.players:
        game = replace(request, players=len(args.bots)).load_game()
    bots, seed = find_bots(args.bots, game.players), pick_seed(args.seed)
    match.check_save(args)
    with MatchRunner(output=STDERR) as runner:
        table = runner.open_table(game, seed, args.timeout)
        seated = dict(enumerate(zip(bots, runner.reserve(table), strict=True)))
        with BackgroundMatch(runner, table, seated) as duel:
            if not args.json:
                introduce(game.setup, duel.names, seed)
                narrate(entry.event for entry in duel.events())
            replay, problems = duel.finish()
    return match.conclude(args, replay, problems, args.save)
