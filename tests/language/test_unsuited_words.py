"""A word that could do nothing in a game, or in its place, is refused."""

import json

import pytest

from spellstack.testing.card_suite import Suite

HEAL = [{"do": "heal", "amount": 1}]
TYPES = {"magemaster": "familiar", "realm": "follower", "metamancers": "affix"}


def using(effect):
    return {"effects": [effect]}


ON_A_MAP = [
    ({"allow": "self"}, "allow"),
    ({"reveal": "self"}, "reveal"),
    ({"forbid": "play", "unless_paid": 1}, "in a game with a currency"),
    ({"forbid": "find"}, '"forbid" works only on'),
    ({"forbid": "play", "from": "hand"}, "from"),
    ({"when": "discard", "effects": HEAL}, "discard"),
    ({"while_in": "hand", "effects": HEAL}, "hand"),
    ({"while_in": "face down", "effects": HEAL}, "could never work"),
    ({"while_in": "anywhere", "effects": HEAL}, "could never work"),
    ({"while_in": "stack", "effects": HEAL}, "could never work"),
    ({"cost": {"discard": 1}, "effects": HEAL}, "discard"),
    (using({"do": "play", "on": "self"}), "play"),
    (using({"do": "turn_up"}), "turn_up"),
    (using({"do": "grant", "type": "spell"}), "type that a card can gain"),
    (using({"do": "deny", "keyword": "all abilities", "until": "end of game"}), "duration"),
    (using({"do": "modify", "stat": "pack", "add": 1, "on": "you", "now": True}), "of cost"),
]
CASES = [(game, *case) for game in ("magemaster", "realm") for case in ON_A_MAP] + [
    ("magemaster", {"before": "enter", "effects": HEAL}, '"before" works only on'),
    ("magemaster", {"forbid": "enter"}, '"forbid" works only on'),
    ("magemaster", {"forbid": "gain", "resource": "health"}, 'the event is "heal"'),
    ("realm", {"forbid": "lose", "resource": "lives"}, 'the event is "lose life"'),
    ("realm", {"before": "lose life", **using({"do": "divert", "to": "opponent"})}, "divert"),
    ("metamancers", {"forbid": "gain", "resource": "health"}, 'the event is "heal"'),
    pytest.param(
        *("metamancers", {"while_in": "hand", "forbid": "play"}, "would give a hidden card away"),
        marks=pytest.mark.rule("K32"),
    ),
]


@pytest.mark.parametrize(("game", "ability", "complaint"), CASES)
def test_it_is_refused(tmp_path, game, ability, complaint):
    card = {"id": "odd", "name": "Odd", "type": TYPES[game], "abilities": [ability]}
    path = tmp_path / "cards.json"
    path.write_text(json.dumps({"format": 1, "game": game, "cards": [card]}))
    assert complaint in "\n".join(problem.message for problem in Suite([path]).problems)
