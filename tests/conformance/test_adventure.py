"""The conformance suite on Mage Master's larger tables, and a player leaving in mid-resolution."""

import json
from random import Random

import pytest

import spellstack
from spellstack.testing.conformance import check_game, check_position, with_random_decks
from spellstack.testing.conformance.cards import check_cards, count_cards

BANISH = {
    "id": "test_banish",
    "name": "Banish",
    "type": "spell",
    "targets": {"victim": "opponent"},
    "effects": [
        {"do": "teleport", "who": "victim", "within": 1},
        {"do": "may", "who": "victim", "cost": {"gold": 1}, "else": [{"do": "miss_turn"}]},
        {"do": "gain", "what": "gold", "amount": 5},
    ],
}


@pytest.mark.rule("K3", "K16", "K19", "K24", "K25", "K26")
@pytest.mark.parametrize("players", [2, 4, 8])
def test_a_table_of_sorcerers(players):
    options = {"short": True, "turn_limit": 16}
    check_game(with_random_decks("magemaster", players, players, options), seed=players, share=0.02)


@pytest.mark.rule("G3", "K19")
@pytest.mark.parametrize("players", [2, 4, 8])
@pytest.mark.parametrize("leaver", [0, 1], ids=["the caster", "the victim"])
@pytest.mark.parametrize("question", ["move", "may"])
def test_a_player_leaves_in_mid_resolution(tmp_path, players, leaver, question):
    stack = [{"card": "test_banish", "targets": ["p2"]}]
    given = {f"p{players}": {}, "p1": {"rank": 2, "play": ["flint"]}, "stack": stack}
    scenario = {"name": "banishing", "options": {"turn_limit": 8}, "given": given}
    path = tmp_path / "banish.json"
    path.write_text(json.dumps({"format": 1, "cards": [BANISH], "scenarios": [scenario]}))
    state = spellstack.load("magemaster").from_scenario(path, "banishing")
    cards = count_cards(state)
    while state.view(state.seat).prompt.kind != question:
        state.apply(state.options()[0])

    state.concede(leaver)
    check_cards(state, cards)
    if players == 2:
        assert (state.outcome.winner, state.outcome.reason) == (1 - leaver, "concession")
        return
    view = state.view()
    assert view.stack == ()
    assert leaver not in {card.controller for card in view.zone("play").cards}
    assert view.players[0].values["gold"] == (400 if leaver == 0 else 410)
    assert view.active == (1 if leaver == 0 else 0)
    if players == 4:
        check_position(state, Random(0))
    assert state.playout(0).winner != leaver
