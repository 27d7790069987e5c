"""Sensible play in the Realm, by the option that `option_scores` puts highest."""

import json

import pytest

import spellstack

ATTUNED = [{"card": "talisman", "host": "p1"}]


@pytest.fixture(scope="module")
def game():
    return spellstack.load("realm", options={"turn_limit": 150})


@pytest.fixture
def staged(game, tmp_path):
    def stage(given, cards=()):
        file = tmp_path / "position.json"
        scenarios = [{"name": "it", "given": given}]
        raw = {"format": 1, "game": "realm", "cards": cards, "scenarios": scenarios}
        file.write_text(json.dumps(raw))
        return game.from_scenario(file, "it")

    return stage


def answer(state):
    scores = state.option_scores(state.turn)
    best = state.options()[scores.index(max(scores))]
    option = state.option(best)
    state.apply(best)
    return option


def answer_to(state, kind):
    turn = state.turn
    while state.view(state.seat).prompt.kind != kind:
        answer(state)
        assert state.turn == turn
    return answer(state)


def standing(staged, at, features=(), cards=(), p2=None, **p1):
    """Its move has just ended there."""
    given = {"step": "move", "features": features, "p1": {"at": at, **p1}, "p2": p2 or {}}
    return staged(given, cards)


def test_the_quest_is_finished_by_appeal_alone(game):
    state = game.new(2)
    state.forecast(0, 150)
    assert state.outcome.reason == "quest"


def test_the_evaluator_sees_nothing_that_is_face_down(game):
    state = game.new(1)
    for seed in range(40):
        sample, appeals = state.determinize(state.seat, seed), state.option_appeals()
        assert sample.option_appeals() == appeals
        assert sample.forecast(0, 0) == state.determinize(state.seat, seed + 1).forecast(0, 0)
        state.apply(state.options()[appeals.index(max(appeals))])


@pytest.mark.parametrize(("holds", "attunes"), [(["talisman"], True), ([], False)])
def test_the_temple_is_for_attuning_or_else_for_praying(staged, holds, attunes):
    state = standing(staged, "Ledges 6", ["temple"], play=holds)
    assert ("attune" in answer_to(state, "mode").text) == attunes


def test_the_roll_at_the_crypt_is_taken_even_at_long_odds(staged):
    state = standing(staged, "Echo Hollow 6", ["crypt"], strength=5, play=ATTUNED)
    assert answer_to(state, "may").value == "yes"


@pytest.mark.parametrize(("gold", "enters"), [(6, "yes"), (0, "no")])
def test_the_city_is_for_those_who_have_gold(staged, gold, enters):
    assert answer_to(standing(staged, "Amber Vale 5", ["city"], gold=gold), "may").value == enters


@pytest.mark.parametrize(("lying", "turns"), [([], "yes"), (["talisman"], "no")])
def test_a_hex_is_turned_over_to_draw_more_but_not_to_lose_a_talisman(staged, lying, turns):
    play = [{"card": card, "place": "Hazel Copse"} for card in lying]
    state = staged({"rolls": [1], "p1": {"at": "Hazel Copse 5", "play": play}})
    while state.view(0).prompt.kind != "move":
        state.apply(state.options()[0])
    state.apply(next(o for o in state.options() if state.option(o).value == "Hazel Copse 4"))
    assert answer_to(state, "turn_over").value == turns


@pytest.mark.parametrize(
    ("strength", "rival", "verb"),
    [(7, "wayfarer", "attack"), (1, "wayfarer", "encounter"), (7, "moth_witch", "encounter")],
)
def test_a_leader_is_robbed_by_one_who_can_beat_them(staged, strength, rival, verb):
    p2 = {
        "at": "Hazel Copse 4",
        "character": rival,
        "strength": 5,
        "craft": 9,
        "play": ["talisman"],
    }
    state = standing(staged, "Hazel Copse 4", p2=p2, strength=strength)
    assert answer_to(state, "encounter").verb == verb


@pytest.mark.parametrize(("strength", "verb"), [(3, "play"), (10, "pass")])
def test_a_spell_is_kept_for_a_close_fight(staged, strength, verb):
    p1 = {"strength": strength, "hand": ["bears_arm"], "play": ["brigand"]}
    assert answer(staged({"step": "fight", "p1": p1})).verb == verb


@pytest.mark.parametrize(("lives", "verb"), [(2, "play"), (4, "pass")])
def test_only_the_wounded_heal(staged, lives, verb):
    assert answer(staged({"p1": {"lives": lives, "hand": ["knit_flesh"]}})).verb == verb


def test_a_free_ability_is_not_used_for_ever(staged):
    mint = {"effects": [{"do": "gain", "what": "gold"}]}
    card = {"id": "mint", "name": "Mint", "type": "follower", "abilities": [mint]}
    state = staged({"step": "fight", "p1": {"gold": 9, "play": ["mint", "farmer"]}}, [card])
    assert [answer(state).verb for _ in range(2)] == ["activate", "pass"]


@pytest.mark.parametrize(
    "prize", [{"do": "win"}, {"do": "steal", "what": "gold", "amount": 4, "from": "opponent"}]
)
def test_the_better_mode_of_a_new_card_is_taken(staged, prize):
    modes = {"do": "one_of", "options": [[{"do": "gain", "what": "gold"}], [prize]]}
    card = {"id": "genie", "name": "Genie", "type": "stranger", "effects": [modes]}
    play = [{"card": "genie", "place": "Hazel Copse"}]
    state = standing(staged, "Hazel Copse 4", cards=[card], p2={"gold": 4}, play=play)
    assert answer_to(state, "mode").value == "2"


@pytest.mark.parametrize("start", ["Candlewick 4", "Hourglass 3", "Undercroft 3"])
def test_one_who_is_ready_leaves_a_side_board_and_wins(staged, start):
    features = [{"card": "crypt", "place": "Echo Hollow"}, {"card": "city", "place": "Bell Dale"}]
    p1 = {"at": start, "strength": 18, "play": ATTUNED}
    state = staged({"features": features, "p1": p1, "p2": {"missed_turns": 99}})
    state.forecast(0, 60)
    assert state.over


def test_one_who_is_haunted_makes_for_a_bridge(staged):
    p1 = {"at": "Ledges 2", "strength": 14, "play": ["poltergeist", "talisman"]}
    features = [{"card": "castle", "place": "Ledges"}, {"card": "crypt", "place": "Wormways"}]
    state = staged({"features": features, "p1": p1, "p2": {"missed_turns": 99}})
    state.forecast(0, 16)
    assert "poltergeist" not in [card.card for card in state.view(0).zone("play").cards]
