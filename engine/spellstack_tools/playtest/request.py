"""Turns what a user asks of a playtest into a design and a plan, and plays it."""

import math
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

import spellstack
from spellstack import Deck, SetupError
from spellstack.loading.setups import choose_decks
from spellstack.testing.card_suite import GameFiles
from spellstack.text import normal
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.entrants.arguments import EVERY_DECK, bot_entrant
from spellstack_tools.arena.execution.run import Workers, play
from spellstack_tools.arena.request import duel_flags, time_limit
from spellstack_tools.arena.results import Results
from spellstack_tools.authoring.sources import card_id
from spellstack_tools.game_request import GameRequest
from spellstack_tools.playtest.design import Design, cards_in
from spellstack_tools.playtest.findings import Findings, findings
from spellstack_tools.playtest.plan import PlaytestPlan
from spellstack_tools.playtest.sweep import Sweep, read_sweep
from spellstack_tools.runner.bot import find_bot

NO_CARD = "none"


class PlaytestRequest(GameRequest, frozen=True):
    paths: list[str]
    card: list[str]
    against: list[str]
    bot: list[str]
    vary: list[str]
    replacement: str | None
    games: int
    tolerance: float  # In points of score.
    seed: int
    timeout: float | None

    def __post_init__(self) -> None:
        if not 0 < self.tolerance < 100:
            raise SetupError("--tolerance is in points of score, above 0 and under 100")
        if len(self.bot) > 2:
            raise SetupError("--bot is given once for both sides, or twice")
        if len(self.vary) > 1:
            raise SetupError("--vary sweeps one number at a time")


def playtest(game_files: GameFiles, request: PlaytestRequest, workers: Workers) -> Findings:
    design, opponents = _design(game_files, request)
    plan = _plan(design, opponents, request)
    with TemporaryDirectory() as folder, Results(Path(folder, "games.db"), write=True) as results:
        play(plan, results, workers)
        return findings(plan, design, results, request.tolerance / 100)


def _design(game_files: GameFiles, request: PlaytestRequest) -> tuple[Design, list[int]]:
    built_in = list(game_files.definition.catalogue.decks)
    own_cards = [
        entry.card.id for entry in game_files.cards() if request.paths and not entry.card.token
    ]
    files = [*request.paths, *request.cards]
    against = request.against or built_in
    wanted = [*against, *(built_in if request.deck == [EVERY_DECK] else request.deck)]
    catalogue, decks = choose_decks(game_files.definition, files, wanted)
    for notice in catalogue.notices:
        if notice not in game_files.catalogue.notices:  # Those have been printed.
            warn(notice)
    game_files = game_files._replace(catalogue=catalogue)
    design = Design(game_files, request.players, dict(request.option))
    opponents = [design.pin(deck) for deck in _each_once(decks[: len(against)])]

    sweep = _sweep(request.vary[0], game_files) if request.vary else None
    words = [word for word in request.card if normal(word) not in (EVERY_DECK, NO_CARD)]
    cards = [card_id(word, [game_files]) for word in words]
    chosen = _each_once(decks[len(against) :])
    subjects = chosen or game_files.decks()
    if sweep and not request.card:
        held = [card for card in own_cards if not catalogue.cards[card].card.token]
        makers = [card for card in held if design.can_bring_in([card], sweep.card)]
        cards = makers if catalogue.cards[sweep.card].card.token else [sweep.card]
    elif EVERY_DECK in map(normal, request.card):
        cards += [card for deck in subjects for card in cards_in(deck)] + own_cards
    elif not request.card:
        cards = own_cards
    if cards and not chosen:  # A deck with none of them would only take time.
        subjects = [deck for deck in subjects if set(cards) & set(cards_in(deck))]
    for deck in subjects:
        design.add_deck(deck)
    replacement = card_id(request.replacement, [game_files]) if request.replacement else None
    hosts = chosen or [catalogue.decks[deck] for deck in built_in]
    for card in dict.fromkeys(cards):
        design.add_card(card, hosts, replacement)
    if sweep:
        design.add_sweep(sweep)
    if not design.subjects:
        raise SetupError(" ".join(design.notes) or "these files have no deck or card to test")
    return design, opponents


def _each_once(decks: Sequence[Deck]) -> list[Deck]:
    return [deck for at, deck in enumerate(decks) if deck not in decks[:at]]


def _sweep(text: str, game_files: GameFiles) -> Sweep:
    name, equals, values = text.partition("=")
    card, _, number = name.partition(".")
    if not equals:
        raise SetupError("--vary takes CARD.NUMBER=VALUES, such as tin_lance.cost=1..4")
    return read_sweep(game_files.catalogue.cards[card_id(card, [game_files])].raw, number, values)


def _plan(design: Design, opponents: list[int], request: PlaytestRequest) -> PlaytestPlan:
    bots = (request.bot * 2 or ["greedy"] * 2)[:2]
    laps = math.ceil(request.games / (2 * len(opponents)))  # Each opponent is met as often.
    as_duel = replace(request, game=design.definition.name, cards=[*request.paths, *request.cards])
    return PlaytestPlan(
        engine=spellstack.__version__,
        entrants=tuple(bot_entrant(bot, bot, Path(), None) for bot in bots),
        decks=tuple(design.setups),
        pool=tuple(opponents),
        rounds=laps * len(opponents),
        seed=str(request.seed),
        timeout=time_limit(request.timeout),
        local=all(find_bot(bot).is_python for bot in bots),
        flags=tuple(duel_flags(as_duel, request.timeout)),
        deck_arguments=tuple(design.arguments),
        trials=tuple(design.trials),
    )
