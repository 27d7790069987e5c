"""`spellstack decks tune`: improves a deck against a field, and writes the new list."""

import argparse
from pathlib import Path

from spellstack import SetupError
from spellstack.loading.setups import deck_argument
from spellstack_tools.arena.execution.run import Workers
from spellstack_tools.authoring.deck_writer import as_plain_list
from spellstack_tools.cli.flags import common
from spellstack_tools.experiment.run import Storage, open_file, running, settled_plan
from spellstack_tools.files import outputs
from spellstack_tools.files.file_kinds import NEW
from spellstack_tools.output.console import show_result
from spellstack_tools.runner.bot import DEFAULT_BOT
from spellstack_tools.tuner import report
from spellstack_tools.tuner.plan import TuningFile, TuningPlan
from spellstack_tools.tuner.request import GAMES, GAMES_IF_SLOW, TuningRequest, new_plan
from spellstack_tools.tuner.tuning import Tuner


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_plan_arguments(parser)
    about = "the new list (default: the deck's id and -tuned.txt)"
    common.add_storage_arguments(parser).add_argument(
        "--output", type=Path, metavar="FILE", help=about
    )
    common.add_worker_arguments(parser)


def _add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    """The flags that say what is played."""
    add = parser.add_argument
    add("deck_to_tune", nargs="?", type=deck_argument, metavar="DECK", help="its id or its file")
    about = "a deck of the field (default: each built-in deck)"
    common.add_repeatable(parser, "--against", "DECK", about, deck_argument)
    about = "a card that may come in, or a deck's id or a card file for its cards (default: all)"
    common.add_repeatable(parser, "--pool", "CARDS", about)
    common.add_repeatable(parser, "--lock", "CARD", "a card that keeps all its copies")
    add("--swaps", type=common.positive, metavar="N", help="the most copies to change")
    add("--bot", default=DEFAULT_BOT, help=f"who plays both sides (default: {DEFAULT_BOT})")
    about = f"that bot's games for tuning (default: {GAMES}, or {GAMES_IF_SLOW} with slow cards)"
    add("--games", type=common.positive, metavar="N", help=about)
    add("--seed", type=int, default=1, metavar="N", help="seed for the games (default: 1)")
    common.add_timeout_argument(parser, "time per answer (default: 10)")
    add("--game", help="the deck's game, if its file and its cards do not tell")
    common.add_cards_argument(parser, "a card file, or a folder of them, to add")
    common.add_players_and_options(parser)


def run(args: argparse.Namespace) -> int:
    workers, storage = common.from_flags(Workers, args), common.from_flags(Storage, args)
    asked, args.deck = None, []
    if args.resume:
        common.refuse_changes(args, _add_plan_arguments)
    elif args.deck_to_tune:
        asked = new_plan(common.from_flags(TuningRequest, args))
    else:
        raise SetupError("name the deck to tune, as in 'decks tune mydeck.txt'")
    with open_file(TuningFile, storage, workers, {"output": args.output}) as results:
        plan = settled_plan(results, TuningPlan, asked)
        output = args.output or Path(f"{plan.deck.id}-tuned.txt")
        outputs.check((output, NEW), inputs=[results.path])
        with running(plan, results, workers) as experiment:
            tuned = Tuner(experiment).run(str(output))
        if tuned.output:
            text = as_plain_list(plan.catalogue, tuned.deck)
            outputs.save_results(outputs.Output(output, NEW, text.encode()))
    show_result(args.json, tuned, report.lines(tuned, plan.catalogue))
    return 0
