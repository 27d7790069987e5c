"""A designer's five unusual cards read well, and keep to all that a game must satisfy."""

from pathlib import Path

import spellstack
from spellstack.testing.card_suite import Suite
from spellstack.testing.conformance import check_game

HERE = Path(__file__).parent
FILES = [HERE / "oddities.json", HERE / "oddities-astral.json"]
TEXTS = {
    "debtors_ledger": "note half the number of debt counters on Debtor's Ledger (rounded up) as X."
    " Remove X debt counters from Debtor's Ledger. You lose X health.",
    "topsy_turvy": "Move each item to the top of the stack, reversing their order.",
    "collectors_cabinet": "if the number of different costs among cards in your junkyard"
    " is at least 4, you win the game.",
    "customs_officer": "As you play this, before it enters play, "
    "choose a type: creature, spell or artifact.\n"
    "Each card of the chosen type that the opponent plays costs 1 more.",
    "lopsided_djinn": "the highest power among players minus the lowest power among players.",
}


def test_their_rules_text():
    cards = {
        e.card.id: e.card.info
        for game_files in Suite(FILES).loaded_games
        for e in game_files.cards()
    }
    assert {card: text for card, text in TEXTS.items() if text not in cards[card].text} == {}


def test_a_game_of_them_can_be_copied_saved_and_sampled(tmp_path):
    cards = [*list(TEXTS)[:4], "weld", "shush", "slag_bolt", "douse", "iron_bar", "mixed_scrap"]
    deck = tmp_path / "odd.txt"
    deck.write_text("\n".join(["Odd", "orsa", "roaring_kiln", *(f"4 {card}" for card in cards)]))
    options = {"turn_limit": 10}
    game = spellstack.load("metamancers", decks=[deck, deck], cards=FILES[:1], options=options)
    assert check_game(game, 0).reason in ("victory", "limit")
