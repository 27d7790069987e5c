"""What a scenario cannot say: taking a play back, copying a game, and how a game ends."""

import json
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest

import spellstack
from spellstack.testing.card_suite import Suite
from spellstack.testing.scenarios.runner import ScenarioRunner

HERE = Path(__file__).parent


def position(file, name, **options):
    """A scenario's `given`, under these options and its own."""
    game = spellstack.load("metamancers", options=options)
    return game.from_scenario(HERE / f"{file}.json", name)


def take(state, *beginnings):
    for text in beginnings:
        state.apply(next(o for o in state.options() if state.describe(o).startswith(text)))


def pass_to_the_end(state):
    while not state.over:
        state.apply(state.options()[0])
    return state.outcome


class Saver:
    """Stands in for a state, and checks each choice against a twin that was saved just before."""

    def __init__(self, state):
        self.state = state
        self.choices = 0

    def __getattr__(self, name):
        return getattr(self.state, name)

    def apply(self, option):
        twin = self.state.game.loads(self.state.dumps())
        twin.apply(twin.options()[self.state.options().index(option)])
        self.state.apply(option)
        assert twin.digest() == self.state.digest()
        self.choices += 1


@pytest.mark.rule("K3")
@pytest.mark.parametrize("answers", range(5))
def test_a_play_can_be_taken_back_at_each_of_its_questions(tmp_path, answers):
    card = {
        "id": "ordeal",
        "name": "Ordeal",
        "type": "spell",
        "cost": {"any": "x", "health": 1, "sacrifice": "creature"},
        "modes": [
            {"effects": [{"do": "draw"}]},
            {"targets": {"it": "any"}, "effects": [{"do": "damage", "on": "it", "amount": "x"}]},
        ],
    }
    own = {"hand": ["ordeal"], "play": ["mourner", "ember_imp"], "metals": {"iron": 1, "gold": 1}}
    scenario = {"name": "ordeal", "given": {"p1": own}}
    path = tmp_path / "ordeal.json"
    path.write_text(json.dumps({"format": 1, "cards": [card], "scenarios": [scenario]}))
    state = spellstack.load("metamancers").from_scenario(path, "ordeal")
    before = (state.digest(), state.options())
    seen = state.view(1)
    draft = ["play Ordeal", "deal", "X = 1", "target p2", "pay 1 gold", "sacrifice"]

    take(state, *draft[: answers + 1])
    assert state.view(1) == seen
    state.cancel()
    assert (state.digest(), state.options()) == before

    take(state, *draft)
    assert state.view().players[0].values["health"] == 49


@pytest.mark.rule("K3")
def test_only_an_incomplete_voluntary_play_can_be_taken_back():
    state = position("triggers", "a trigger's targets are chosen as it goes on the stack")
    with pytest.raises(spellstack.IllegalOption):
        state.cancel()
    take(state, "play Ping", "target p2's Runt")
    assert state.view(0).prompt.kind == "target"
    with pytest.raises(spellstack.IllegalOption):
        state.cancel()


@pytest.mark.rule("K3", "K18")
def test_a_play_that_is_taken_back_is_not_counted():
    state = position("stack", "a copy outlives the original", play_limit=1)
    take(state, "play Big Hit")
    state.cancel()
    assert state.why_not("big_hit") is None


@pytest.mark.rule("K16")
@pytest.mark.parametrize(
    "copy",
    [spellstack.State.clone, lambda state: pickle.loads(pickle.dumps(state))],
    ids=["cloned", "saved"],
)
def test_a_game_copied_in_mid_resolution_can_go_the_other_way(copy):
    state = position("triggers", "a resolution asks the opponent, and nobody may act meanwhile")
    take(state, "play Tribute", "pass", "pass")
    twin = copy(state)
    assert (twin.seat, twin.digest(), twin.options()) == (1, state.digest(), state.options())
    take(state, "decline")
    take(twin, "pay")
    results = [each.view().players[1].values for each in (state, twin)]
    assert [(each["health"], each["metals.gold"]) for each in results] == [(45, 1), (50, 0)]


@pytest.mark.rule("K16", "K25")
@pytest.mark.parametrize("file", ["chains", "creatures", "following", "keywords", "triggers"])
@pytest.mark.usefixtures("state_doubles")
def test_a_game_saved_at_any_point_of_a_scenario_goes_on_in_the_same_way(file):
    for scenario in Suite([HERE / f"{file}.json"]).scenarios():
        state = scenario.stage({"always_ask": True}, record=True)
        saver = Saver(state)
        ScenarioRunner(
            scenario.definition, saver, scenario.raw["steps"], scenario.catalogue.cards
        ).run()
        assert saver.choices or not any(isinstance(step, str) for step in scenario.raw["steps"])


@pytest.mark.rule("K7", "K26")
def test_a_sample_still_follows_the_cards_that_its_seat_has_not_seen():
    state = position("following", "an effect follows cards from a deck to a hand", always_ask=True)
    take(state, "play Glimpse", "pass", "pass", "choose Ox", "choose Fell")
    sample = state.determinize(1, 0)
    while sample.turn == state.turn:
        take(sample, "pass")
    assert len(sample.view(1).zone("purged", 0).cards) == 2


@pytest.mark.rule("K17")
@pytest.mark.parametrize(
    ("name", "card", "limit"),
    [
        ("an endless chain of triggers is a draw", "Salve", "work_limit"),
        ("a resolution that is too long is a draw", "Spin", "work_limit"),
        ("endless state checks are a draw", "Stillborn", "work_limit"),
        ("tokens that breed are a draw", "Breeder", "object_limit"),
    ],
)
def test_a_loop_that_asks_nothing_ends_within_one_call_and_names_its_limit(name, card, limit):
    state = position("limits", name)
    take(state, f"play {card}")
    assert (state.turn, state.options()) == (3, [])
    assert (state.outcome.winner, state.outcome.reason) == (None, "limit")
    assert limit in state.outcome.detail


@pytest.mark.rule("K18")
def test_a_free_ability_can_be_used_a_thousand_times_in_a_turn():
    state = position("timing", "the same holds in your own end step", always_ask=True)
    uses = 0
    while state.why_not("wand") is None and uses < 2000:
        take(state, "use Wand", "target p1")
        uses += 1
    assert uses == 1000
    assert [state.describe(option) for option in state.options()] == ["pass"]


@pytest.mark.rule("K18")
def test_a_duel_in_which_nothing_happens_is_drawn_after_200_turns():
    state = spellstack.load("metamancers", options={"exhaustion_damage": 0}).new(seed=0)
    outcome = pass_to_the_end(state)
    assert (state.turn, outcome.winner, outcome.reason) == (200, None, "limit")
    assert "turn_limit" in outcome.detail


@pytest.mark.rule("K19")
def test_either_player_can_concede_at_every_question_of_a_duel():
    state = spellstack.load("metamancers").new(seed=3)
    chooser = random.Random(3)
    while not state.over:
        for seat in (0, 1):
            twin = state.clone()
            twin.concede(seat)
            assert (twin.outcome.winner, twin.outcome.reason) == (1 - seat, "concession")
            assert twin.options() == []
        state.apply(chooser.choice(state.options()))
    with pytest.raises(spellstack.IllegalOption, match="over"):
        state.concede(0)


@pytest.mark.rule("K25")
def test_another_process_plays_the_same_game():
    script = (
        "import spellstack; state = spellstack.load('metamancers').new(seed=5);"
        "state.playout(6); print(state.digest())"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "random"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    state = spellstack.load("metamancers").new(seed=5)
    state.playout(6)
    assert printed.strip() == state.digest()


@pytest.mark.rule("K25")
def test_games_played_in_turns_do_not_disturb_each_other():
    game = spellstack.load("metamancers")
    alone, state, other = game.new(seed=1), game.new(seed=1), game.new(seed=2)
    chooser, choices = random.Random(1), []
    while not alone.over:
        choices.append(chooser.choice(alone.options()))
        alone.apply(choices[-1])
    for choice in choices:
        if not other.over:
            other.apply(chooser.choice(other.options()))
        state.apply(choice)
    assert state.digest() == alone.digest()
