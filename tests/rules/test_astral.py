"""The rules of Astral Masters that a scenario cannot show: set-up, deck lists, the card check."""

import json
from pathlib import Path

import pytest

import spellstack
from spellstack.loading.registry import find_game
from spellstack.loading.setups import pin
from spellstack.testing.card_suite import Suite
from spellstack.testing.host_decks import with_card

LANES = Path(__file__).with_name("astral-lanes.json")
FILLERS = [
    {"id": f"filler_{n}", "name": f"Filler {n}", "type": "spell", "cost": 99} for n in range(16)
]
LOSE_MANA = {"do": "lose", "what": "mana"}


@pytest.fixture
def write(tmp_path):
    def write(**contents):
        path = tmp_path / "file.json"
        path.write_text(json.dumps({"format": 1, "game": "astral", **contents}))
        return path

    return write


def first_question(seed=0, **options):
    return spellstack.load("astral", options={"always_ask": True, **options}).new(seed, record=True)


def take(state, text):
    state.apply(next(option for option in state.options() if state.describe(option) == text))


@pytest.mark.rule("A1")
@pytest.mark.parametrize(("options", "life"), [({}, 40), ({"life": 7}, 7)])
def test_players_start_with_the_life_in_the_options(options, life):
    assert [p.values["life"] for p in first_question(**options).view().players] == [life, life]


@pytest.mark.rule("A2", "A3")
def test_players_start_without_power_or_mana():
    players = first_question().view().players
    assert [(p.values["power"], p.values["mana"]) for p in players] == [(0, 0), (0, 0)]


@pytest.mark.rule("A6")
def test_each_player_is_dealt_seven_and_the_first_draws_in_turn_one():
    view = first_question().view()
    assert view.turn == 1
    assert view.zone("hand", view.active).size == 8
    assert view.zone("hand", 1 - view.active).size == 7


@pytest.mark.rule("A6")
def test_chance_picks_who_starts():
    assert {first_question(seed).view().active for seed in range(20)} == {0, 1}


def load_deck(write, size, copies):
    counts = [copies] * (size // copies) + [size % copies]
    main = {f"filler_{n}": count for n, count in enumerate(counts)}
    path = write(cards=FILLERS, decks=[{"id": "trial", "main": main}])
    return spellstack.load("astral", cards=[path], decks=["trial", "trial"])


@pytest.mark.rule("A6")
@pytest.mark.parametrize("size", [30, 60])
def test_a_deck_may_have_30_to_60_cards_in_fours(write, size):
    view = load_deck(write, size, 4).new(0).view()
    assert view.zone("deck", 0).size + view.zone("hand", 0).size == size


@pytest.mark.rule("A6")
@pytest.mark.parametrize(
    ("size", "copies", "fault"), [(29, 4, "not 29"), (61, 4, "not 61"), (40, 5, "copies")]
)
def test_any_other_deck_is_refused(write, size, copies, fault):
    with pytest.raises(spellstack.SpellstackError, match=fault):
        load_deck(write, size, copies)


def faults(write, **fields):
    card = {"id": "trial", "name": "Trial", "type": "spell", **fields}
    return [problem.message for problem in Suite([write(cards=[card])]).all_problems()]


def granted(effect):
    return {"do": "grant", "on": "it", "ability": {"when": "turn_start", "effects": [effect]}}


@pytest.mark.rule("A5")
@pytest.mark.parametrize(
    ("target", "effect"),
    [
        ("player", {**LOSE_MANA, "who": "opponent"}),
        ("player", {"do": "gain", "what": "mana", "who": "opponent"}),
        ("player", {**LOSE_MANA, "who": "it"}),
        ("player", {**LOSE_MANA, "who": {"all": "player"}}),
        ("player", {**LOSE_MANA, "who": "active_player"}),
        ("creature", {**LOSE_MANA, "who": {"controller_of": "it"}}),
        ("creature", granted(LOSE_MANA)),
        ("creature", granted({"do": "delay", "ability": {"when": "draw", "effects": [LOSE_MANA]}})),
        ("player", {"do": "may", "who": "opponent", "cost": 1, "else": [{"do": "draw"}]}),
        ("player", {"do": "may", "who": "it", "cost": {"mana": 1}, "else": [{"do": "draw"}]}),
    ],
)
def test_a_card_that_could_change_the_opponents_mana_fails_the_check(write, target, effect):
    (message,) = faults(write, targets={"it": target}, effects=[effect])
    assert "only its own controller's mana" in message


@pytest.mark.rule("A5")
@pytest.mark.parametrize(
    "effect",
    [
        LOSE_MANA,
        {"do": "lose", "what": "power", "who": "opponent"},
        {"do": "may", "cost": 1, "effects": [{"do": "draw"}]},
        {"do": "may", "who": "opponent", "cost": {"life": 3}, "else": [{"do": "draw"}]},
    ],
)
def test_a_card_may_touch_its_own_mana_and_the_opponents_power_and_life(write, effect):
    assert faults(write, effects=[effect]) == []


@pytest.mark.rule("A14")
def test_a_view_never_shows_attack_below_zero():
    state = spellstack.load("astral").from_scenario(LANES, "attack is read as 0, never less")
    take(state, "cast Test Sap")
    (grunt,) = state.view().zone("play").cards
    assert grunt.values["attack"] == 0


def test_a_creature_that_changes_sides_is_not_told_to_face_itself():
    name = "summoning_delay does not hold back a stolen veteran"
    state = spellstack.load("astral").from_scenario(LANES, name, record=True)
    take(state, "cast Test Steal")
    told = [record.public.text for record in state.take_events() if record.public.kind == "place"]
    assert told == ["Test Grunt takes p1's slot 1, facing nothing."]


def test_every_built_in_card_can_turn_up_in_a_game():
    catalogue = find_game("astral").catalogue
    games = [spellstack.load("astral", decks=[deck, deck]) for deck in catalogue.decks]
    # The classics are for players' own decks.
    classics = [
        card for card, entry in catalogue.cards.items() if entry.file.endswith("classics.json")
    ]
    hosts = [with_card(catalogue, catalogue.decks["wildwood"], card) for card in classics]
    options = games[0].setup.options
    games += [
        spellstack.restore(pin(find_game("astral"), catalogue, [host, host], options))
        for host in hosts
        if host
    ]
    assert {card for game in games for card in game.cards} >= set(catalogue.cards) - {"blank"}
