"""Random legal decks from a game's whole catalogue, so that cards meet that no deck pairs."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from spellstack.cardfile.catalogue import Catalogue
from spellstack.game import Game
from spellstack.loading import setups
from spellstack.loading.registry import find_game
from spellstack_wire.views import Deck

TRIES = 40  # For each place in a deck.


def with_random_decks(
    name: str, seed: int, players: int | None = None, options: Mapping[str, object] | None = None
) -> Game:
    definition = find_game(name)
    catalogue = definition.catalogue
    rng = Random(f"decks {seed}")
    seats = range(setups.count_players(definition, players, None))
    fills = definition.traits.shares_cards
    decks = [_random_deck(catalogue, f"random_{seed}_{seat + 1}", rng, fills) for seat in seats]
    settled = setups.resolve_options(definition, options or {})
    return Game(definition, catalogue, setups.pin(definition, catalogue, decks, settled))


def _random_deck(catalogue: Catalogue, deck_id: str, rng: Random, fills: bool) -> Deck:
    """Swaps the cards of a built-in deck one by one, as the game's own check allows.

    It `fills` it first in a game whose built-in decks hold next to nothing.
    """
    sections = catalogue.lay_out(rng.choice(list(catalogue.decks.values())))
    pool = [entry.card for entry in catalogue.cards.values() if not entry.card.token]
    for cards in sections.values() if fills else ():
        for _ in range(TRIES):
            cards.append(rng.choice(pool))
            if catalogue.check_deck(sections):
                cards.pop()
    for cards in sections.values():
        for place, old in enumerate(cards):
            for _ in range(TRIES):
                cards[place] = rng.choice(pool)
                if not catalogue.check_deck(sections):
                    break
                cards[place] = old
    counts = {
        name: dict(sorted(Counter(card.id for card in cards).items()))
        for name, cards in sections.items()
        if cards
    }
    return Deck(deck_id, deck_id, counts)
