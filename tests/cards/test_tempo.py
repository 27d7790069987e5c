"""The questions in the middle of a combat or an ended turn clone, save and sample like others."""

from random import Random

import pytest

from spellstack.testing.conformance import check_position
from support.staging import do, staged

pytestmark = pytest.mark.rule("K16", "K34")


def pass_twice(state):
    do(state, "pass")
    do(state, "pass")


def test_between_two_blows(tmp_path):
    state = staged(tmp_path, {"p1": {"play": ["twin_hammers"]}}, record=True, always_ask=True)
    while not state.view().stack:
        state.apply(state.options()[-1])
    pass_twice(state)
    assert [player.values["health"] for player in state.view().players] == [50, 48]
    check_position(state, Random(1))


def test_the_choice_of_a_defender(tmp_path):
    given = {"p1": {"play": [{"card": "foremans_axe", "host": "p1"}]}, "p2": {"play": ["gargoyle"]}}
    state = staged(tmp_path, given, record=True, always_ask=True)
    state.apply(state.options()[-1])
    pass_twice(state)
    assert state.view(0).prompt.text == "Choose whom to attack for Foreman's Axe."
    check_position(state, Random(1))


def test_a_turn_of_astral_masters_ends_before_its_attacks(tmp_path):
    cards = [
        {"id": "halt", "name": "Halt", "type": "spell", "effects": [{"do": "end_turn"}]},
        {"id": "ox", "name": "Ox", "type": "creature", "attack": 3, "life": 3},
    ]
    given = {"p1": {"play": ["ox"]}, "stack": ["halt"]}
    state = staged(tmp_path, given, cards, "astral", record=True, always_ask=True)
    lives = [player.values["life"] for player in state.view().players]
    while state.view().stack:
        do(state, "pass")
    assert (state.seat, [player.values["life"] for player in state.view().players]) == (1, lives)
