"""`spellstack cards playtest`: bots measure how decks fare, and what each card does for them."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import to_builtins

import spellstack
from spellstack import Deck, SetupError
from spellstack.loading.setups import choose_decks, deck_argument
from spellstack.testing.card_suite import Shelf
from spellstack.text import normal
from spellstack_clients.text.terminal import print_json, say, warn
from spellstack_tools.arena.entrants.arguments import EVERY_DECK, bot_entrant
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.cards.card_flag import add_card_argument, card_id
from spellstack_tools.cli.cards.sources import add_option_argument, add_source_arguments, read_shelf
from spellstack_tools.cli.flags import arena_plan, common, workers
from spellstack_tools.files import outputs
from spellstack_tools.files.outputs import Output
from spellstack_tools.output import csv_writer
from spellstack_tools.playtest import report
from spellstack_tools.playtest.design import Design, cards_in
from spellstack_tools.playtest.findings import Findings, findings
from spellstack_tools.playtest.plan import Playtest
from spellstack_tools.playtest.sweep import Sweep, read_sweep
from spellstack_tools.runner.processes import find_bot

GAMES = 480
TOLERANCE = 10.0
NO_CARD = "none"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_card_argument(parser, "measure this card, or 'all' or 'none' (default: the files' own)")
    add = parser.add_argument

    def repeatable(flag: str, metavar: str, about: str) -> None:
        read = deck_argument if metavar == "DECK" else str
        add(flag, action="append", default=[], type=read, metavar=metavar, help=about)

    repeatable("--deck", "DECK", "a deck to test, by id or file (default: the files' own)")
    repeatable("--against", "DECK", "an opponent (default: each built-in deck)")
    repeatable("--bot", "BOT", "who plays (default: greedy); a second one plays the opponents")
    repeatable("--vary", "CARD.NUMBER=VALUES", "sweep one number: tin_lance.cost=1..4")
    add("--replacement", metavar="CARD", help="what replaces a card (default: its deck's others)")
    about = f"for each deck, and again for each card and value (default: {GAMES})"
    add("--games", type=common.positive, default=GAMES, metavar="N", help=about)
    about = f"the largest effect that is fair, in points of score (default: {TOLERANCE:g})"
    add("--tolerance", type=float, default=TOLERANCE, metavar="POINTS", help=about)
    add("--seed", type=int, default=1, metavar="N", help="another gives other games (default: 1)")
    add("--timeout", type=common.seconds, metavar="SECONDS", help="for one answer (default: 10)")
    add("--players", type=int, metavar="N", help="the number of seats")
    add_option_argument(parser)
    add("--html", type=Path, metavar="FILE", help="write a page with charts")
    add("--csv", type=Path, metavar="FILE", help="write a row for each card, match-up and value")
    workers.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    workers.check(args)
    if not 0 < args.tolerance < 100:
        raise SetupError("--tolerance is in points of score, above 0 and under 100")
    if len(args.bot) > 2:
        raise SetupError("--bot is given once for both sides, or twice")
    if len(args.vary) > 1:
        raise SetupError("--vary sweeps one number at a time")
    args.paths = args.paths or [deck for deck in args.deck if deck.lower().endswith(".json")]
    shelf = read_shelf(args)
    inputs = [*(file.name for file in shelf.files), *args.deck, *args.against, *args.bot]
    outputs.check(
        (args.html, report.PAGE_FILE), (args.csv, report.CSV_FILE), inputs=map(Path, inputs)
    )
    design, opponents = _design(shelf, args)
    plan = _plan(design, opponents, args)
    with (
        TemporaryDirectory() as folder,
        Results(Path(folder, "games.db"), write=True) as results,
    ):
        if not workers.play(plan, results, args):
            return 1
        found = findings(plan, design, results, args.tolerance / 100)
    try:
        _export(found, args)  # First, so that a closed pipe loses nothing.
    except SetupError:
        warn("\n".join(report.lines(found)))
        raise
    if args.json:
        print_json(to_builtins(found))
    else:
        for line in report.lines(found):
            say(line)
    return int("fault" in found.endings)


def _design(shelf: Shelf, args: argparse.Namespace) -> tuple[Design, list[int]]:
    built_in = list(shelf.definition.catalogue.decks)
    own_cards = [entry.card.id for entry in shelf.cards() if args.paths and not entry.card.token]
    files = [*args.paths, *args.cards]
    against = args.against or built_in
    wanted = [*against, *(built_in if args.deck == [EVERY_DECK] else args.deck)]
    catalogue, decks = choose_decks(shelf.definition, files, wanted)
    for notice in catalogue.notices:
        if notice not in shelf.catalogue.notices:  # Those have been told.
            warn(notice)
    shelf = shelf._replace(catalogue=catalogue)
    design = Design(shelf, args.players, dict(args.option))
    opponents = [design.pin(deck) for deck in _each_once(decks[: len(against)])]

    sweep = _sweep(args.vary[0], shelf) if args.vary else None
    words = [word for word in args.card if normal(word) not in (EVERY_DECK, NO_CARD)]
    cards = [card_id(word, [shelf]) for word in words]
    chosen = _each_once(decks[len(against) :])
    subjects = chosen or shelf.decks()
    if sweep and not args.card:
        makers = [card for card in own_cards if sweep.card in catalogue.cards[card].card.mentions]
        cards = makers if catalogue.cards[sweep.card].card.token else [sweep.card]
    elif EVERY_DECK in map(normal, args.card):
        cards += [card for deck in subjects for card in cards_in(deck)] + own_cards
    elif not args.card:
        cards = own_cards
    if cards and not chosen:  # A deck with none of them would only take time.
        subjects = [deck for deck in subjects if set(cards) & set(cards_in(deck))]
    for deck in subjects:
        design.add_deck(deck)
    stand_in = card_id(args.replacement, [shelf]) if args.replacement else None
    hosts = chosen or [catalogue.decks[deck] for deck in built_in]
    for card in dict.fromkeys(cards):
        design.add_card(card, hosts, stand_in)
    if sweep:
        design.add_sweep(sweep)
    if not design.subjects:
        raise SetupError(" ".join(design.notes) or "these files have no deck or card to test")
    return design, opponents


def _each_once(decks: Sequence[Deck]) -> list[Deck]:
    return [deck for at, deck in enumerate(decks) if deck not in decks[:at]]


def _sweep(text: str, shelf: Shelf) -> Sweep:
    name, equals, values = text.partition("=")
    card, _, number = name.partition(".")
    if not equals:
        raise SetupError("--vary takes CARD.NUMBER=VALUES, such as tin_lance.cost=1..4")
    return read_sweep(shelf.catalogue.cards[card_id(card, [shelf])].raw, number, values)


def _plan(design: Design, opponents: list[int], args: argparse.Namespace) -> Playtest:
    bots = (args.bot * 2 or ["greedy"] * 2)[:2]
    laps = math.ceil(args.games / (2 * len(opponents)))  # Each opponent is met as often.
    flags = arena_plan.duel_flags(design.definition.name, [*args.paths, *args.cards], args)
    return Playtest(
        engine=spellstack.__version__,
        entrants=tuple(bot_entrant(bot, bot, Path(), None) for bot in bots),
        decks=tuple(design.setups),
        pool=tuple(opponents),
        rounds=laps * len(opponents),
        seed=str(args.seed),
        timeout=arena_plan.timeout(args),
        local=all(find_bot(bot).is_python for bot in bots),
        flags=tuple(flags),
        deck_arguments=tuple(design.arguments),
        trials=tuple(design.trials),
    )


def _export(found: Findings, args: argparse.Namespace) -> None:
    files = []
    if args.html:
        files.append(Output(args.html, report.PAGE_FILE, report.page(found).encode()))
    if args.csv:
        files.append(Output(args.csv, report.CSV_FILE, csv_writer.to_bytes(report.rows(found))))
    outputs.save_results(*files)
