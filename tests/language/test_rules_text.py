"""Generated text says what hangs on what, and keeps to English grammar."""

import json

import pytest

from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.games.registry import find_game

DRAW, HEAL = {"do": "draw"}, {"do": "heal", "amount": 1}
IF_YOUR_TURN = {"do": "if", "if": "your turn", "then": [DRAW]}
MINE = {"is": "creature", "of": "you"}


def text_of(ability):
    card = {"id": "orb", "name": "Orb", "type": "artifact", "abilities": [ability]}
    file = CardFile(JsonFile("orb", json.dumps({"format": 1, "cards": [card]})))
    return find_game("metamancers").catalogue.plus([file]).cards["orb"].card.info.text


@pytest.mark.parametrize(
    ("effect", "text"),
    [
        (
            {"do": "repeat", "times": 2, "effects": [IF_YOUR_TURN, HEAL]},
            "Do this twice: (if it is your turn, draw a card), then you gain 1 health.",
        ),
        (
            {"do": "damage", "amount": 1, "on": {"all": "any", "of": "opponent"}},
            "Deal 1 damage to the opponent and each creature they control.",
        ),
        (
            {"do": "move", "on": {"top": 2, "of": "opponent"}, "to": "junkyard"},
            "Put the top 2 cards of the opponent's deck into their owner's junkyard.",
        ),
        (
            {"do": "destroy", "on": {"all": "card", "with": {"counters.rust": {"at_least": 1}}}},
            "Destroy each card with at least 1 rust counter.",
        ),
        (
            {"do": "modify", "stat": ["attack", "defense"], "set": 0, "on": {"all": "creature"}},
            "Each creature's attack and defense become 0.",
        ),
        (
            {"do": "modify", "stat": "attack", "add": {"minus": [0, "you.iron"]}},
            "Orb loses attack equal to your iron.",
        ),
    ],
)
def test_an_effect(effect, text):
    assert text_of({"effects": [effect]}) == f"Free: {text}"


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        ({"exists": MINE}, "you control a creature"),
        ({"not": {"exists": MINE}}, "you control no creature"),
        ({"exists": "spell"}, "there is a spell on the stack"),
        ({"amount": "opponent.hand", "equals": 1}, "the opponent has exactly 1 card in hand"),
        ({"not": {"amount": "you.iron", "at_least": 2}}, "you do not have at least 2 iron"),
        ({"thing": "active player", "matches": "you"}, "you are the active player"),
    ],
)
def test_a_triggers_condition_governs_all_its_effects(condition, text):
    ability = {"when": "attack", "what": "creature", "if": condition, "effects": [DRAW, HEAL]}
    told = f"Whenever a creature attacks, if {text}, draw a card, then you gain 1 health."
    assert text_of(ability) == told
