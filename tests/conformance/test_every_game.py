"""The one suite that every game passes. The checks are in `spellstack.testing.conformance`."""

from collections import Counter

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import spellstack
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.conformance import check_game, check_game_briefly, with_random_decks
from spellstack.testing.conformance.cards import count_cards
from spellstack.testing.host_decks import with_card
from support import parley

GAMES = [*BUILT_IN, parley.GAME.name]
DECKS = [(name, deck) for name in GAMES for deck in find_game(name).catalogue.decks]
# Every choice is copied, saved and sampled, so long games are left to `bench/soak.py`.
BRIEF = {
    "metamancers": {"turn_limit": 20},
    "magemaster": {"turn_limit": 12},
    "realm": {"turn_limit": 6},
}

seeds = st.integers(0, 2**64)
whole_suite = pytest.mark.rule("K3", "K5", "K16", "K19", "K24", "K25", "K26")


def examples(count):
    # A smaller seed is no simpler a game, so shrinking would only cost time.
    return settings(
        max_examples=count,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


@whole_suite
@pytest.mark.parametrize(("name", "deck"), DECKS)
def test_built_in_decks(name, deck):
    """Each sits before the decks that follow it, and so plays from every seat in some case."""
    definition = find_game(name)
    decks = list(definition.catalogue.decks)
    at, seats = decks.index(deck), range(definition.rules.players.start)
    table = [decks[(at + seat) % len(decks)] for seat in seats]
    check_game(spellstack.load(name, decks=table, options=BRIEF.get(name)), seed=at + 1)


@whole_suite
@pytest.mark.parametrize("name", GAMES)
@examples(2)
@given(seed=seeds)
def test_random_decks(name, seed):
    check_game(with_random_decks(name, seed, options=BRIEF.get(name)), seed)


@whole_suite
@pytest.mark.parametrize(
    ("name", "players"), [("parley", 4), ("parley", 8), ("metamancers", 3), ("metamancers", 4)]
)
def test_more_seats(name, players):
    seed = 2**64 - players
    check_game(with_random_decks(name, seed, players, options=BRIEF.get(name)), seed)
    check_game_briefly(with_random_decks(name, seed, players), seed)


@whole_suite
@pytest.mark.parametrize("name", GAMES)
def test_a_game_that_always_asks(name):
    check_game(spellstack.load(name, options={"always_ask": True, "turn_limit": 8}), seed=1)


@pytest.mark.rule("K17", "K18")
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("limit", ["turn_limit", "work_limit"])
def test_a_limit_ends_a_game_in_good_order(name, limit):
    outcome = check_game(spellstack.load(name, options={limit: 5}), seed=1)
    assert (outcome.winner, outcome.reason) == (None, "limit")
    assert limit in outcome.detail


@pytest.mark.rule("K18")
@pytest.mark.parametrize("name", GAMES)
def test_a_limit_on_plays_leaves_a_game_in_good_order(name):
    check_game(spellstack.load(name, options={"play_limit": 1, "turn_limit": 10}), seed=1)


@pytest.mark.rule("K18")
@pytest.mark.parametrize("name", GAMES)
@examples(30)
@given(seed=seeds)
def test_every_game_ends_with_its_cards_in_place(name, seed):
    options = {"turn_limit": 80} if name == "realm" else None  # test_soak.py plays whole ones.
    check_game_briefly(with_random_decks(name, seed, options=options), seed)


@pytest.mark.parametrize(("name", "deck"), DECKS)
def test_a_game_starts_with_the_cards_of_its_deck_lists(name, deck):
    game = spellstack.load(name, decks=deck)
    listed = sum(sum(cards.values()) for cards in game.setup.decks[0].sections.values())
    owners = Counter(owner for owner, _ in count_cards(game.new(0)).elements())
    del owners[-1]  # Cards of the table's own.
    assert owners == Counter(dict.fromkeys(range(game.players), listed))


@pytest.mark.parametrize("name", GAMES)
def test_random_decks_are_legal_and_reach_the_whole_catalogue(name):
    catalogue = find_game(name).catalogue
    decks = [deck for seed in range(60) for deck in with_random_decks(name, seed).setup.decks]
    assert not [fault for deck in decks for fault in catalogue.check_deck(catalogue.lay_out(deck))]
    dealt = {card for deck in decks for cards in deck.sections.values() for card in cards}
    wanted = {c for c in catalogue.cards if with_card(catalogue, catalogue.decks.values()[0], c)}
    assert len(dealt) >= 0.95 * len(wanted)
