"""An outside game's `check_deck` gives pairs, and names a card in the reason."""

import json
from dataclasses import replace

import pytest

from spellstack import gamekit as kit
from spellstack.loading import registry
from spellstack_tools.authoring.deck_check import DeckChecker
from support import parley

RESTRICTED = "veto is restricted to one copy"


def check_deck(sections):
    yield from kit.deck_limits(main=kit.Section(10, 20, copies=9))(sections)
    if sum(card.id == "veto" for card in sections["main"]) > 1:
        yield "main", RESTRICTED


@pytest.fixture
def errors(monkeypatch, tmp_path):
    monkeypatch.setitem(registry._known, "parley", replace(parley.GAME, check_deck=check_deck))

    def found(name, text):
        (tmp_path / name).write_text(text)
        [verdict] = DeckChecker("parley", []).verdicts(str(tmp_path / name))
        return verdict.errors

    return found


def test_deck_limits_gives_pairs():
    check = kit.deck_limits(main=kit.Section(1, 2))
    assert check({"main": []}) == [("main", '"main" must have 1 to 2 cards, not 0')]


def test_a_fault_is_placed_at_the_card_that_it_names(errors):
    [in_list] = errors("deck.txt", "9 jab\n1 quake\n2 veto\n")
    assert (in_list.line, in_list.message) == (3, RESTRICTED)
    content = {"format": 1, "decks": [{"id": "mine", "main": {"jab": 9, "veto": 2}}]}
    [in_file] = errors("deck.json", json.dumps(content))
    assert (in_file.field, in_file.message) == ("main.veto", RESTRICTED)


def test_what_stands_in_for_a_misspelt_card_is_not_blamed(errors):
    [error] = errors("deck.txt", "1 jab\n12 quakke\n")
    assert error.message.startswith('unknown card "quakke"')
