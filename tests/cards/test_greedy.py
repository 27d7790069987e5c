"""A seeded share of `bench/deck_balance.py`. `greedy` reads rules text, so rewording can hurt."""

from statistics import fmean

import pytest

from authoring.driving_tools import tool
from spellstack.loading.registry import find_game


@pytest.mark.parametrize("name", ["metamancers", "astral"])  # Mage Master has its own file.
def test_greedy_beats_random_with_the_default_decks(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    usual = find_game(name).default_decks[:2]
    decks = [f"--{flag}={deck}" for flag in ("deck", "against") for deck in usual]
    flags = ["--bot=greedy", "--bot=random", "--card=none", f"--game={name}", "--games=8", *decks]
    flags.append("--workers=1")  # More take longer to start, and give the same games.
    scores = [deck["score"] for deck in tool("cards", "playtest", *flags, "--json").json["decks"]]
    assert fmean(scores) >= 0.85
