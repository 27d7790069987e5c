"""A deck, a plain list and `--card` find a card by the same words."""

import pytest

import spellstack
from authoring.driving_tools import tool
from cardfile.samples import FILLERS, deck_with, spell, write
from spellstack import SetupError
from spellstack.testing.card_suite import Suite
from spellstack_tools.authoring.sources import card_id

NAMES = {"zap_v1": "Zap", "zap_v2": "Zap", "bun": "Éclair", "my_smoulder": "Smoulder"}
CARDS = [spell(id=key, name=name) for key, name in NAMES.items()]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("zap_v1", "zap_v1"),
        ("Zap V2", "zap_v2"),
        ("eclair", "bun"),
        ("smoulder", "smoulder"),
        ("Smoulder", "my_smoulder"),
    ],
)
def test_a_word_for_one_card(tmp_path, word, meant):
    [game_files] = Suite([write(tmp_path, cards=CARDS, decks=[deck_with(word)])]).loaded_games
    assert set(game_files.decks()[0].sections["main"]) == {*FILLERS, meant}
    assert card_id(word, [game_files]) == meant


def test_a_list_means_its_authors_card_though_a_built_in_one_has_that_name(tmp_path):
    lines = ["Smoulder", "plain_metamancer", "plain_crucible", *(f"4 {card}" for card in FILLERS)]
    deck, cards = write(tmp_path, "\n".join(lines), "deck.txt"), write(tmp_path, cards=CARDS)
    assert "my_smoulder" in spellstack.load(decks=deck, cards=cards).setup.decks[0].sections["main"]


def test_a_word_for_two_cards_is_refused(tmp_path):
    word, ids = "Zap", "zap_v1, zap_v2"
    message = f'"{word}" could be 2 cards: write one of the ids {ids}'
    cards = write(tmp_path, cards=CARDS)
    with pytest.raises(SetupError, match=message):
        card_id(word, Suite([cards]).loaded_games)
    lines = [word, "plain_metamancer", "plain_crucible", *(f"4 {card}" for card in FILLERS)]
    for deck in (
        write(tmp_path, name="deck.json", decks=[deck_with(word)]),
        write(tmp_path, "\n".join(lines), "deck.txt"),
    ):
        [verdict] = tool("decks", "check", deck, "--cards", cards, "--json").json["decks"]
        assert [error["message"] for error in verdict["errors"]] == [message]
