"""`greedy` and its evaluator in the Realm: as in `bench/quest_endings.py`, and in detail."""

import json
from functools import partial

import pytest

import spellstack
from spellstack_clients.bots import greedy, search
from support.direct_play import Seat, play

BOTS = {"greedy": greedy.choose, "evaluator": partial(search.choose, iterations=0)}


@pytest.fixture
def staged(tmp_path):
    def stage(given, cards=()):
        file = tmp_path / "position.json"
        scenarios = [{"name": "it", "given": given}]
        raw = {"format": 1, "game": "realm", "cards": cards, "scenarios": scenarios}
        file.write_text(json.dumps(raw))
        return spellstack.load("realm").from_scenario(file, "it")

    return stage


def answer(state, bot="greedy"):
    return Seat(state.game, BOTS[bot]).move(state)


@pytest.mark.parametrize(("players", "seed"), [(2, 1), (2, 2), (4, 0)])
def test_greedy_finishes_the_quest(players, seed):
    game = spellstack.load("realm", players=players, options={"turn_limit": 150 * players})
    assert play(game, seed).outcome.reason == "quest"


def test_the_evaluator_finishes_the_quest_with_no_search():
    state = spellstack.load("realm").new(1)
    state.forecast(0, 300)
    assert state.outcome.reason == "quest"


def test_the_evaluator_sees_nothing_that_is_face_down():
    state = spellstack.load("realm").new(1)
    for seed in range(120):
        sample, appeals = state.determinize(state.seat, seed), state.option_appeals()
        assert sample.option_appeals() == appeals
        assert sample.forecast(0, 0) == state.determinize(state.seat, seed + 1).forecast(0, 0)
        state.apply(state.options()[appeals.index(max(appeals))])


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("holds", "attunes"), [(["talisman"], True), ([], False)])
def test_the_temple_is_for_attuning_or_else_for_praying(staged, bot, holds, attunes):
    state = staged(
        {"step": "move", "features": ["temple"], "p1": {"at": "Ledges 6", "play": holds}}
    )
    while state.view(0).prompt.kind != "mode":
        answer(state, bot)
    assert ("attune" in answer(state, bot).text) == attunes


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("strength", "verb"), [(3, "play"), (10, "pass")])
def test_a_spell_is_kept_for_a_close_fight(staged, bot, strength, verb):
    p1 = {"strength": strength, "hand": ["bears_arm"], "play": ["brigand"]}
    assert answer(staged({"step": "fight", "p1": p1}), bot).verb == verb


@pytest.mark.parametrize(("lives", "verb"), [(2, "play"), (4, "pass")])
def test_only_the_wounded_heal(staged, lives, verb):
    assert answer(staged({"p1": {"lives": lives, "hand": ["knit_flesh"]}})).verb == verb


@pytest.mark.parametrize(("spell", "verb"), [("clay_feet", "play"), ("second_skin", "pass")])
def test_only_a_hostile_spell_is_countered(staged, spell, verb):
    item = {"card": spell, "controller": "p2"} | ({"targets": ["p1"]} if verb == "play" else {})
    assert answer(staged({"stack": [item], "p1": {"hand": ["unsay"]}})).verb == verb


def test_a_free_ability_is_used_once_in_a_turn(staged):
    mint = {"effects": [{"do": "gain", "what": "gold"}]}
    card = {"id": "mint", "name": "Mint", "type": "follower", "abilities": [mint]}
    state = staged({"p1": {"play": ["mint"]}}, [card])
    seats, verbs = [Seat(state.game), Seat(state.game)], []
    turn = state.turn
    while state.turn == turn and len(verbs) < 20:
        verbs.append(seats[state.seat].move(state).verb)
    assert verbs.count("activate") == 1


ATTUNED = [{"card": "talisman", "host": "p1"}]


def offered(state, bot):
    """Its answer to the next offer."""
    while state.view(0).prompt.kind != "may":
        answer(state, bot)
    return answer(state, bot).value


@pytest.mark.parametrize("bot", BOTS)
def test_one_who_is_ready_takes_the_roll_at_the_crypt(staged, bot):
    p1 = {"at": "Echo Hollow 6", "strength": 9, "play": ATTUNED}
    assert offered(staged({"step": "move", "features": ["crypt"], "p1": p1}), bot) == "yes"


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize(("gold", "enters"), [(6, "yes"), (0, "no")])
def test_the_city_is_for_those_who_have_gold(staged, bot, gold, enters):
    p1 = {"at": "Amber Vale 5", "gold": gold}
    assert offered(staged({"step": "move", "features": ["city"], "p1": p1}), bot) == enters


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("start", ["Candlewick 4", "Hourglass 3", "Undercroft 3"])
def test_one_who_is_ready_leaves_a_side_board_and_wins(staged, bot, start):
    features = [{"card": "crypt", "place": "Echo Hollow"}, {"card": "city", "place": "Bell Dale"}]
    p1 = {"at": start, "strength": 18, "play": ATTUNED}
    state = staged({"features": features, "p1": p1, "p2": {"missed_turns": 99}})
    seats = [Seat(state.game, BOTS[bot]) for _ in range(2)]
    while not state.over and state.turn < 80:
        seats[state.seat].move(state)
    assert state.over


def test_greedy_buys_no_second_weapon_or_worse_armour(staged):
    p1 = {"at": "Amber Vale 5", "gold": 9, "play": ["axe", "armour", "tinker"]}
    state = staged({"step": "move", "p1": p1})
    while state.view(0).prompt.kind != "buy":
        answer(state)
    assert answer(state).card not in ("sword", "helmet")
