"""Turns what a user asks of the tuner into a plan."""

from pathlib import Path

from spellstack import SetupError, restore
from spellstack.ai.trials import slowdown
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.deck_validator import DeckValidator
from spellstack.game import config_of
from spellstack.loading.definition import Definition
from spellstack.loading.registry import find_game
from spellstack.loading.setups import choose_decks, is_path
from spellstack.testing.card_suite import GameFiles
from spellstack.text import normal
from spellstack_tools.authoring.deck_check import game_of_deck
from spellstack_tools.authoring.sources import Sources, card_id
from spellstack_tools.experiment.request import ExperimentRequest, cards_in, with_distinct_ids
from spellstack_tools.experiment.worker import BY_APPEAL
from spellstack_tools.tuner.plan import TuningPlan

GAMES, GAMES_IF_SLOW = 800, 280  # The second is for cards that slow the engine down.
MOST_CANDIDATES = 2_000  # The fit takes time in proportion to the cube of their number.


class TuningRequest(ExperimentRequest, frozen=True):
    deck_to_tune: str
    pool: list[str]
    lock: list[str]
    swaps: int | None
    games: int | None
    bot: str


def new_plan(request: TuningRequest) -> TuningPlan:
    sets = [word for word in request.pool if is_path(word) or Path(word).exists()]
    files = [*request.cards, *sets]
    definition = find_game(game_of_deck(request.deck_to_tune, request.game, files))
    if definition.traits.shares_cards:
        raise SetupError(f"in {definition.name} the players share the cards, so no deck is tuned")
    wanted = [request.deck_to_tune, *(request.against or definition.catalogue.decks)]
    catalogue, decks = choose_decks(definition, files, wanted)
    deck, *field = with_distinct_ids(decks)
    game_files = GameFiles(definition, catalogue, [])
    locked = [card_id(word, [game_files]) for word in request.lock]
    for card in (each for each in locked if each not in cards_in(deck)):
        raise SetupError(f"--lock: {deck.id} has no {card}, so add it to the deck first")
    pool = [card for word in request.pool for card in _pool(word, definition, catalogue, files)]
    validator = DeckValidator(catalogue)
    candidates = {
        card: validator.default_section(card)
        for card in sorted({*(pool or catalogue.cards)})
        if not catalogue.cards[card].card.token
    }
    if len(candidates) > MOST_CANDIDATES:
        raise SetupError(
            f"the pool has {len(candidates):,} cards, and the limit is {MOST_CANDIDATES:,}"
        )
    bots = [request.bot, request.bot, BY_APPEAL]
    fields = request.plan_fields(definition, catalogue, [deck, *field], candidates, bots)
    is_slow = slowdown(config_of(restore(fields["decks"][0]))) > 1
    return TuningPlan(
        **fields,
        deck=deck,
        field=tuple(field),
        candidates=candidates,
        locked=tuple(locked),
        most_swaps=request.swaps,
        tuning_games=request.games or (GAMES_IF_SLOW if is_slow else GAMES),
    )


def _pool(word: str, definition: Definition, catalogue: Catalogue, files: list[str]) -> list[str]:
    """The cards of a file or a folder, those of a deck, or one card."""
    if word in files:
        return Sources([word], definition.name, files).one_game().ids("cards")
    if deck := catalogue.decks.get(normal(word)):
        return cards_in(deck)
    return [card_id(word, [GameFiles(definition, catalogue, [])])]
