"""`greedy` and its evaluator in Mage Master: as in `bench/quest_endings.py`, and in detail."""

import json
from functools import partial

import pytest

import spellstack
from spellstack.loading.registry import find_game
from spellstack_clients.bots import greedy, search
from support.direct_play import VICTORIES, Seat, play

BOTS = {"greedy": greedy.choose, "evaluator": partial(search.choose, iterations=0)}
BELT = {"card": "shard_belt", "equipped": True}
LEADER = {"card": "shard_belt", "counters": {"f2": 1, "m2": 1, "j7": 1, "f12": 1}}


@pytest.fixture
def turn(tmp_path):
    """Stages a position, and lets a bot play p1 to the end of the turn, with p2 passing."""

    def run(given, bot="greedy", cards=(), until_turn=1):
        file = tmp_path / "position.json"
        scenarios = [{"name": "it", "given": given}]
        raw = {"format": 1, "game": "magemaster", "cards": cards, "scenarios": scenarios}
        file.write_text(json.dumps(raw))
        state = spellstack.load("magemaster").from_scenario(file, "it")
        seats = [Seat(state.game, BOTS[bot]), Seat(state.game, lambda asked: asked.options[0])]
        end, said = state.turn + until_turn, []
        while not state.over and state.turn < end:
            seat = state.seat
            option = seats[seat].move(state)
            said += [option.text] * (seat == 0 and option.verb != "pass")
        return state, said

    return run


def sheet(state, seat=0):
    return state.view().players[seat].values


@pytest.mark.parametrize(("players", "seed"), [(2, 0), (4, 0)])
def test_greedy_finishes_the_quest(players, seed):
    state = play(spellstack.load("magemaster", players=players), seed)
    assert state.outcome.reason in VICTORIES["magemaster"]
    assert sheet(state, state.outcome.winner)["rank"] == 2
    assert state.turn < 100 * players


def test_greedy_finds_its_way_on_another_map(tmp_path):
    raw = json.loads((find_game("magemaster").folder / "maps/five-fires.json").read_text())
    chart = raw["components"]["map"]
    chart["rows"] = [row.translate(str.maketrans("fsd", "sfs")) for row in chart["rows"]]
    chart["locations"] = dict(
        zip(chart["locations"], [*chart["locations"].values()][::-1], strict=True)
    )
    (tmp_path / "map.json").write_text(json.dumps(raw))
    state = play(spellstack.load("magemaster", cards=tmp_path / "map.json"), 0)
    assert sheet(state, state.outcome.winner)["rank"] == 2


def test_the_evaluator_finishes_the_quest_with_no_search():
    state = spellstack.load("magemaster").new(0)
    state.forecast(0, 400)
    assert sheet(state, state.outcome.winner)["rank"] == 2


@pytest.mark.parametrize("bot", BOTS)
def test_a_mage_opens_the_tomb(turn, bot):
    state, _ = turn({"p1": {"at": "J2", "rank": 2}}, bot)
    assert (state.outcome.winner, state.outcome.reason) == (0, "tomb")


def test_a_mage_spends_two_missiles_to_be_the_last_alive(turn):
    state, _ = turn({"p1": {"at": "J9", "rank": 2, "play": ["flint", "flint"]}})
    assert (state.outcome.winner, state.outcome.reason) == (0, "defeat")


@pytest.mark.parametrize(("holds", "is_attacked"), [([LEADER], True), ([], False)])
def test_only_a_leader_is_worth_killing(turn, holds, is_attacked):
    p2 = {"at": "B1", "rank": 1, "health": 2, "play": holds}
    _, said = turn({"step": "deal", "p1": {"strength": 4}, "p2": p2})
    assert ("attack p2" in said) == is_attacked


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("health", "shards"), [(12, 1), (6, 0)])
def test_a_volcano_is_climbed_only_in_health(turn, bot, health, shards):
    state, _ = turn({"p1": {"at": "I7", "rank": 1, "health": health, "play": [BELT]}}, bot)
    assert sheet(state)["shards"] == shards


@pytest.mark.parametrize(("creature", "kept"), [("bog_adder", 0), ("ditch_rat", 1)])
def test_a_potion_is_drunk_only_when_it_wins_the_fight(turn, creature, kept):
    state, _ = turn({"step": "draw", "p1": {"at": "B2", "play": [creature, "strength_potion"]}})
    held = [card.card for card in state.view().zone("play").cards]
    assert (sheet(state)["carcasses"], held.count("strength_potion")) == (1, kept)


@pytest.mark.parametrize("bot", BOTS)
def test_the_better_weapon_is_taken_up(turn, bot):
    holds = [{"card": "dagger", "equipped": True}, "headsmans_sword"]
    state, _ = turn({"step": "deal", "p1": {"play": holds}}, bot)
    assert sheet(state)["attack"] == 6


def test_a_deadly_spell_is_countered(turn):
    given = {
        "active": "p2",
        "stack": [{"card": "fire_lance", "controller": "p2", "targets": ["p1"]}],
        "p1": {"health": 3, "play": ["cold_iron_nail"]},
        "p2": {"at": "B2", "rank": 1},
    }
    state, said = turn(given)
    assert "Cold Iron Nail" in said[0]
    assert sheet(state)["health"] == 3


def test_a_free_ability_does_not_hold_it_for_ever(turn):
    mint = {"effects": [{"do": "gain", "what": "gold", "amount": 100}]}
    card = {"id": "mint", "name": "Mint", "type": "familiar", "abilities": [mint]}
    _, said = turn({"step": "deal", "p1": {"play": ["mint"]}}, cards=[card])
    assert len(said) == greedy.magemaster.MOST_ACTS


@pytest.mark.parametrize("bot", BOTS)
def test_an_affliction_is_rested_away_on_an_oasis(turn, bot):
    given = {"active": "p2", "step": "deal", "p1": {"at": "J3", "play": ["marsh_fever"]}}
    state, _ = turn(given, bot, until_turn=2)
    assert "marsh_fever" not in [card.card for card in state.view().zone("play").cards]


@pytest.mark.parametrize("bot", BOTS)
def test_gear_that_would_bar_the_volcanoes_is_taken_off(turn, bot):
    holds = [{"card": "siege_plate", "equipped": True}]
    state, _ = turn({"step": "deal", "p1": {"play": holds}}, bot)
    assert sheet(state)["movement"] == 6


@pytest.mark.parametrize("bot", BOTS)
def test_one_who_cannot_come_round_starts_afresh(turn, bot):
    state, _ = turn({"step": "land", "p1": {"at": "C4", "health": 0, "forced_rests": 1}}, bot)
    assert sheet(state)["health"] == 12


def test_no_missile_is_wasted_on_a_defence_that_stops_it(turn):
    _, said = turn({"p1": {"at": "J9", "rank": 2, "play": ["flint"] * 2}, "p2": {"toughness": 12}})
    assert not any("Missile" in text for text in said)
