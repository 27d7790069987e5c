"""The conformance suite at the Realm's larger tables, and in the middle of its long games."""

from random import Random

import pytest

import spellstack
from spellstack.testing.conformance import check_game, check_position, with_random_decks
from spellstack.testing.conformance.cards import check_cards, count_cards

pytestmark = pytest.mark.rule("K3", "K16", "K19", "K24", "K25", "K26")


@pytest.mark.parametrize("players", [2, 4, 6])
def test_a_table_of_each_size(players):
    options = {"turn_limit": 12, "lamb": players == 4}
    check_game(with_random_decks("realm", players, players, options), seed=players, share=0.03)


@pytest.mark.parametrize("kind", ["character", "take", "teleport", "drop", "visit"])
def test_a_rare_question_late_in_a_game_and_a_player_who_leaves_at_it(kind):
    game, chance = spellstack.load("realm", players=4, options={"turn_limit": 100}), Random(0)
    state = game.new(0)
    while state.turn < 10 or state.option(state.options()[-1]).verb != kind:
        state.apply(chance.choice(state.options()))
        if state.over:
            state = game.new(chance.getrandbits(32))
    check_position(state, chance)
    cards, leaver = count_cards(state), state.seat
    state.concede(leaver)
    assert state.playout(0).winner != leaver
    check_cards(state, cards)
