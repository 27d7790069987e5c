"""A seeded share of `bench/deck_balance.py`. `greedy` reads rules text, so rewording can hurt."""

from statistics import fmean

import pytest

import deck_balance
from spellstack.loading.registry import find_game


@pytest.mark.parametrize("name", ["metamancers", "astral"])  # Mage Master has its own file.
def test_greedy_beats_random_with_the_default_decks(name):
    usual = find_game(name).default_decks[:2]
    decks = [f"--{flag}={deck}" for flag in ("deck", "against") for deck in usual]
    scores = deck_balance.against_random(f"--game={name}", "--games=8", *decks)
    assert fmean(scores.values()) >= deck_balance.LEAST_AGAINST_RANDOM
