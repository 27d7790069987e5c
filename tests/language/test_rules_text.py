"""Generated text says what hangs on what, and keeps to English grammar."""

import json

import pytest

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.loading.registry import find_game

DRAW, HEAL = {"do": "draw"}, {"do": "heal", "amount": 1}
IF_YOUR_TURN = {"do": "if", "if": "your turn", "then": [DRAW]}
MINE = {"is": "creature", "of": "you"}


def text_of(ability):
    card = {"id": "orb", "name": "Orb", "type": "artifact", "abilities": [ability]}
    file = CardFile(JsonFile("orb", json.dumps({"format": 1, "cards": [card]})))
    return load_cards(find_game("metamancers").catalogue, [file]).cards["orb"].card.info.text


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


def hurt(on, amount=1):
    return {"do": "damage", "on": on, "amount": amount}


def roll(name):
    return {"do": "roll", "as": name}


def for_each_creature(name, *effects):
    return {"do": "for_each", "of": "creature", "as": name, "effects": list(effects)}


TWO = {"a": MINE, "b": "creature"}
ENTERS = {"when": "enter", "what": "creature"}


@pytest.mark.parametrize(
    ("ability", "text"),
    [
        (
            {"targets": TWO, "effects": [hurt("b", "a.attack"), hurt("a")]},
            (
                "Choose target creature you control. Choose target creature. Deal damage equal "
                "to the first creature's attack to the second creature. "
                "Deal 1 damage to the first creature."
            ),
        ),
        (
            {"targets": TWO, "effects": [hurt("a"), hurt("b", 2)]},
            "Deal 1 damage to target creature you control. Deal 2 damage to target creature.",
        ),
        (
            {"targets": {"a": "creature", "b": "player"}, "effects": [*map(hurt, "aba")]},
            "Deal 1 damage to target player. Deal 1 damage to that creature.",
        ),
        (
            {"effects": [roll("a"), roll("b"), hurt("you", "b"), hurt("opponent", "a")]},
            "the second roll to you. Deal damage equal to the first roll to the opponent.",
        ),
        (
            {"effects": [roll("a"), hurt("you", "a"), roll("a"), hurt("you", "a")]},
            "the roll to you. Roll a die. Deal damage equal to the roll to you.",
        ),
        (
            {**ENTERS, "targets": {"a": "creature"}, "effects": [hurt("a"), hurt("event.what", 2)]},
            "deal 1 damage to target creature. Deal 2 damage to the first creature.",
        ),
        (
            {**ENTERS, "targets": {"a": "creature"}, "effects": [hurt("a"), hurt("a", 2)]},
            (
                "choose target creature. Deal 1 damage to the second creature. "
                "Deal 2 damage to the second creature."
            ),
        ),
        (
            {
                "when": "damage",
                "from": "creature",
                "to": "creature",
                "effects": [hurt("event.from")],
            },
            "from a creature, deal 1 damage to the second creature.",
        ),
        (
            {"effects": [for_each_creature("a", for_each_creature("b", hurt("b", "a.attack")))]},
            "deal damage equal to the first creature's attack to that creature.",
        ),
        (
            {"effects": [for_each_creature("a", hurt("a")), for_each_creature("b", hurt("b"))]},
            "to that creature. For each creature, deal 1 damage to that creature.",
        ),
        (
            {
                "effects": [
                    *({"do": "choose", "from": "creature", "as": name} for name in "ab"),
                    hurt("a"),
                ]
            },
            "Deal 1 damage to the first chosen creature.",
        ),
        (
            {"modes": [{"targets": {n: "creature"}, "effects": [hurt(n)] * 2} for n in "ab"]},
            "or deal 1 damage to target creature, then deal 1 damage to that creature.",
        ),
        (
            {"effects": [{"do": "note", "amount": "you.hand", "as": "n1"}, hurt("you", "n1")]},
            "as N1. Deal N1 damage to you.",
        ),
    ],
)
def test_namesakes_and_only_they_are_told_apart(ability, text):
    assert text_of(ability)[-len(text) :] == text
