"""A game from the kit has the whole shared language, and its own words keep their names."""

import json

import pytest

import spellstack
from spellstack import gamekit as kit
from spellstack.loading import registry
from spellstack.testing.card_suite import Suite


class Crown(kit.Effect):
    def __init__(self, node):
        super().__init__(node.where(), "take the crown")

    def run(self, world, frame):
        kit.win(world, frame.controller, "took the crown")


def card(id, type="trick", **keys):
    return {"id": id, "name": id.title(), "type": type, **keys}


def pawn(id, *abilities, **keys):
    return card(id, "pawn", life=2, abilities=abilities, **keys)


HURT = [{"do": "damage", "on": "opponent", "amount": 1}]
CARDS = [
    card("dash", cost={"move": 2}, effects=HURT),
    card("die", "die", faces=6, counters=1),
    card("coup", effects=[{"do": "reset"}]),
    card("lunge", cost={"move": 9}, alternatives=[{"cost": {"discard": 1}}], effects=HURT),
    card(
        "feint",
        cost={"move": 1, "optional": {"pressed": {"move": 1}}},
        effects=[{"do": "if", "if": "pressed", "then": HURT}],
    ),
    card("gift", effects=[{"do": "play", "on": {"is": "card", "in": "hand"}, "cost": {}}]),
    card("hush", effects=[{"do": "deny", "keyword": "all abilities", "on": {"all": "pawn"}}]),
    card("haste", effects=[{"do": "extra_turn"}]),
    pawn("censor", {"forbid": "play", "what": {"is": "card", "card": "dash"}}),
    pawn("regent", {"forbid": "win", "by": "opponent"}),
    pawn("mask", token=True),
    pawn("spy", {"while_in": "face down", "at_once": True}, face_down="mask"),
]
HIT = {"expect": {"p2": {"life": 4}}}
SCENARIOS = {
    "a resource named as a cost is": (
        {"p1": {"hand": ["dash"], "move": 3}},
        ["p1 play dash", "settle", HIT, {"expect": {"p1": {"move": 1}}}],
    ),
    "stats named as keys of cards are": (
        {"p1": {"hand": ["die"]}},
        ["p1 play die", "settle", {"expect": {"die": {"zone": "play", "faces": 6}}}],
    ),
    "a verb named as a shared one is": (
        {"p1": {"hand": ["coup"]}},
        ["p1 play coup", "settle", {"expect": {"outcome": "p1"}}],
    ),
    "the game's own win is forbidden": (
        {"p1": {"hand": ["coup"]}, "p2": {"play": ["regent"]}},
        ["p1 play coup", "settle", {"expect": {"outcome": "none"}}],
    ),
    "a restriction is lost": (
        {"p1": {"hand": ["dash", "hush"], "move": 2}, "p2": {"play": ["censor"]}},
        [
            {"illegal": "p1 play dash", "because": "censor"},
            "p1 play hush",
            "settle",
            "p1 play dash",
        ],
    ),
    "an alternative replaces the price": (
        {"p1": {"hand": ["lunge", "haste"]}},
        ["p1 play lunge", "settle", HIT],
    ),
    "an optional cost adds to the price": (
        {"p1": {"hand": ["feint", "feint"], "move": 3}},
        ["p1 play feint with pressed", "settle", HIT, {"illegal": "p1 play feint with pressed"}],
    ),
    "an effect has a card played for free": (
        {"p1": {"hand": ["gift", "dash"]}},
        ["p1 play gift", "settle", "p1 play dash", HIT],
    ),
    "a card is played face down, and turned up": (
        {"p1": {"hand": ["spy"]}},
        [
            *["p1 play spy way face down", "settle", {"expect": {"spy": {"known_to": ["p1"]}}}],
            *["p1 use spy", {"expect": {"spy": {"face_down": False}}}],
        ],
    ),
    "an extra turn": (
        {"p1": {"hand": ["haste"]}},
        ["p1 play haste", "settle", "next turn", {"expect": {"active": "p1"}}],
    ),
}


@pytest.fixture
def write(tmp_path, monkeypatch):
    life, faces, counters = kit.Stat("life"), kit.Stat("faces"), kit.Stat("counters")
    rules = kit.SimpleRules(
        "court",
        players=range(2, 3),
        steps=kit.usual_turn(hand=1),
        life=kit.Value("life"),
        starting_life=5,
        resources=[kit.Value("move")],
        toughness=life,
        stats=[faces, counters],
    )
    types = [
        kit.TypeOfCard("trick"),
        kit.TypeOfCard("pawn", permanent=True, stats=[life]),
        kit.TypeOfCard("die", permanent=True, stats=[faces, counters]),
    ]
    language = kit.SimpleLanguage(rules, types, [kit.verb("reset", Crown, "You win.", {})])
    monkeypatch.setattr(registry, "_known", dict(registry._known))
    kit.register(kit.Definition(language, folder=tmp_path, default_decks=("all",)))

    def write(name, **content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"format": 1, "game": "court", **content}))
        return path

    write("sets/all.json", cards=CARDS)
    main = {each["id"]: 2 for each in CARDS if "token" not in each}
    write("decks/all.json", decks=[{"id": "all", "main": main}])
    return write


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(write, name):
    given, steps = SCENARIOS[name]
    path = write("test.json", scenarios=[{"name": name, "given": given, "steps": steps}])
    (scenario,) = Suite([path]).scenarios()
    failure = scenario.run()
    assert failure is None, f"{failure.step_text}: {failure.message}"


def test_a_toll_is_refused_where_there_is_no_currency(write):
    path = write("test.json", cards=[pawn("gate", {"forbid": "play", "unless_paid": 1})])
    with pytest.raises(spellstack.CardFileError, match="in a game with a currency"):
        spellstack.load("court", cards=[path])
