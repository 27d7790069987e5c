"""Sensible play in Mage Master, by the highest of `option_scores`."""

import json

import pytest

import spellstack
from spellstack.loading.registry import find_game

BELT = {"card": "shard_belt", "equipped": True}
LEADER = {"card": "shard_belt", "counters": {"f2": 1, "m2": 1, "j7": 1, "f12": 1}}
DAGGER = {"card": "dagger", "equipped": True}
MINT = {"effects": [{"do": "gain", "what": "gold", "amount": 100}]}
WISH = {"modes": [{"effects": MINT["effects"]}, {"effects": [{"do": "win"}]}]}
CARDS = [
    {"id": "mint", "name": "Mint", "type": "familiar", "abilities": [MINT]},
    {"id": "wish", "name": "Wish", "type": "item", "uses": 1, "abilities": [WISH]},
]


def sorcerer(at, *holds, **values):
    return {"at": at, "rank": 1, "gold": 0, "play": list(holds), **values}


def rival(holds, health=8):
    return {
        "p1": sorcerer("B2", "brimstone", "brimstone"),
        "p2": sorcerer("B4", *holds, health=health),
    }


POSITIONS = {
    "tomb": {"p1": {"at": "J2", "rank": 2}},
    "oasis": {"p1": {"at": "J3", "rank": 2}},
    "last alive": {"p1": {"at": "J9", "rank": 2, "play": ["flint", "flint"]}},
    "armoured": {"p1": {"at": "J9", "rank": 2, "play": ["flint"] * 2}, "p2": {"toughness": 12}},
    "leader": {"step": "deal", **rival([LEADER])},
    "laggard": {"step": "deal", **rival([])},
    "healthy leader": {"step": "deal", **rival([LEADER], 12)},
    "fit": {"p1": sorcerer("I7", BELT)},
    "hurt": {"p1": sorcerer("I7", BELT, health=6)},
    "draught": {"p1": sorcerer("I7", BELT, "healing_draught", health=6)},
    "shelter": {"p1": sorcerer("I7", BELT, "brimstone")},
    "carpet": {"p1": sorcerer("J3", BELT, "threadbare_carpet")},
    "adder": {"step": "draw", "p1": {"at": "B2", "play": ["bog_adder", "strength_potion"]}},
    "rat": {"step": "draw", "p1": {"at": "B2", "play": ["ditch_rat", "strength_potion"]}},
    "harpy": {"step": "draw", "p1": sorcerer("E2", "rime_harpy", "flint", "flint")},
    "sword": {"step": "deal", "p1": {"play": [DAGGER, "headsmans_sword"]}},
    "plate": {"step": "deal", "p1": {"play": [{"card": "siege_plate", "equipped": True}]}},
    "lance": {
        "active": "p2",
        "stack": [{"card": "fire_lance", "controller": "p2", "targets": ["p1"]}],
        "p1": sorcerer("A1", LEADER, "cold_iron_nail", health=3),
        "p2": sorcerer("B2"),
    },
    "fever": {"active": "p2", "step": "deal", "p1": {"at": "J3", "play": ["marsh_fever"]}},
    "two fevers": {
        "active": "p2",
        "step": "deal",
        "p1": sorcerer("H11", BELT, "marsh_fever", "marsh_fever", health=10),
    },
    "swamp": {"step": "land", "p1": {"at": "C4", "health": 0, "forced_rests": 1}},
    "market": {"step": "deal", "p1": sorcerer("C2", BELT, gold=100)},
    "mint": {"step": "deal", "p1": {"play": ["mint"]}},
    "wish": {"p1": {"play": ["wish"]}},
}


def choose(state):
    scores = state.option_scores(state.turn)
    return state.options()[scores.index(max(scores))]


@pytest.fixture(scope="module")
def turn(tmp_path_factory):
    """Plays p1 from a position to the end of the turn, with p2 passing."""
    folder, head = tmp_path_factory.mktemp("positions"), {"format": 1, "game": "magemaster"}
    scenarios = [{"name": name, "given": given} for name, given in POSITIONS.items()]
    (folder / "cards.json").write_text(json.dumps({**head, "cards": CARDS}))
    (folder / "positions.json").write_text(json.dumps({**head, "scenarios": scenarios}))
    game = spellstack.load("magemaster", cards=folder / "cards.json")

    def run(name, turns=1):
        state = game.from_scenario(folder / "positions.json", name)
        end = state.turn + turns
        while not state.over and state.turn < end:
            state.apply(choose(state) if state.seat == 0 else state.options()[0])
        return state

    return run


def sheet(state, seat=0):
    return state.view().players[seat].values


def held(state):
    return [card.card for card in state.view().zone("play").cards if card.controller == 0]


@pytest.mark.parametrize("name", ["tomb", "oasis", "last alive", "wish"])
def test_a_win_is_taken(turn, name):
    assert turn(name).outcome.winner == 0


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("fit", {"shards": 1}),
        ("hurt", {"shards": 0}),
        ("draught", {"shards": 1}),
        ("shelter", {"shards": 1, "health": 12}),
        ("carpet", {"shards": 1}),
        ("harpy", {"carcasses": 1, "health": 12}),
        ("sword", {"attack": 6}),
        ("plate", {"movement": 6}),
        ("lance", {"health": 3}),
        ("swamp", {"health": 12}),
    ],
)
def test_how_the_turn_ends(turn, name, values):
    assert sheet(turn(name)).items() >= values.items()


@pytest.mark.parametrize(
    ("name", "card", "left"),
    [
        ("adder", "strength_potion", 0),
        ("rat", "strength_potion", 1),
        ("armoured", "flint", 2),
        ("laggard", "brimstone", 2),
        ("healthy leader", "brimstone", 2),
    ],
)
def test_a_supply_is_used_only_where_it_counts(turn, name, card, left):
    assert held(turn(name)).count(card) == left


def test_wards_against_a_mage_are_the_first_things_bought(turn):
    assert {"warding_gauntlets", "sextons_seal"} <= set(held(turn("market")))


def test_a_leader_is_killed_with_two_spells(turn):
    assert sheet(turn("leader"), 1)["shards"] == 0


def test_an_affliction_is_rested_away_on_an_oasis(turn):
    assert "marsh_fever" not in held(turn("fever", 2))


def test_one_whom_a_rest_would_not_heal_sets_out(turn):
    state = turn("two fevers", 0)
    while state.option(state.options()[0]).verb != "plan":
        state.apply(state.options()[0])
    assert state.option(choose(state)).value == "travel"


def test_a_free_ability_is_used_but_not_for_ever(turn):
    assert 400 < sheet(turn("mint"))["gold"] < 4_000


def test_appeal_alone_finishes_the_quest_on_another_map(tmp_path):
    raw = json.loads((find_game("magemaster").folder / "maps/five-fires.json").read_text())
    chart = raw["components"]["map"]
    chart["rows"] = [row.translate(str.maketrans("fsd", "sfs")) for row in chart["rows"]]
    places = chart["locations"]
    chart["locations"] = dict(zip(places, [*places.values()][::-1], strict=True))
    (tmp_path / "map.json").write_text(json.dumps(raw))
    state = spellstack.load("magemaster", cards=tmp_path / "map.json").new(0)
    state.forecast(0, 400)
    assert sheet(state, state.outcome.winner)["rank"] == 2
