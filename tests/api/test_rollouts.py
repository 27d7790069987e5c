"""What a state offers a search: `option_keys`, `option_appeals` and `forecast`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import spellstack
from spellstack.ai.evaluator import Evaluator
from spellstack.loading.registry import BUILT_IN, find_game
from support import parley
from support.tables import do, offered, table

ROOT = Path(__file__).parents[2]
DECKS = [(name, deck) for name in (*BUILT_IN, "parley") for deck in find_game(name).catalogue.decks]

FORECASTS = """
import spellstack
results = []
for name in ("metamancers", "astral"):
    for seed in range(6):
        state = spellstack.load(name).new(seed)
        chances = state.forecast(seed, 3 + seed)
        state.resume()
        results.append([chances, state.option_appeals(), state.digest()])
"""


def walk(name, deck, seed):
    """Every question of a random game. A forecast stops early on a board of very long standing."""
    game = spellstack.load(name, decks=deck, options={"turn_limit": 600})
    state, choose = game.new(seed), Random(seed).choice
    while not state.over:
        yield state
        state.apply(choose(state.options()))


@pytest.mark.parametrize(("name", "deck"), DECKS)
def test_keys_are_distinct_and_alike_in_samples_and_appeals_change_nothing(name, deck):
    for number, state in enumerate(walk(name, deck, 1)):
        keys, appeals = state.option_keys(), state.option_appeals()
        assert len(set(keys)) == len(appeals) == len(state.options())
        sample = state.determinize(state.seat, number)
        assert sample.option_keys() == keys
        if number % 10 == 0:
            before = sample.digest()
            sample.option_appeals()
            assert sample.digest() == before


def test_a_hidden_card_has_one_key_wherever_it_is_dealt():
    state = table({}, {"hand": "jab quake"}, {})
    keys, options = {}, {}
    for seed in range(30):
        sample = state.determinize(0, seed)
        do(sample, "pass")
        rows = zip(offered(sample), sample.option_keys(), sample.options(), strict=True)
        for text, key, option in rows:
            keys.setdefault(text, set()).add(key)
            options.setdefault(text, set()).add(option)
    assert len(options["play Jab"]) > 1
    assert {len(each) for each in keys.values()} == {1}
    assert len(set.union(*keys.values())) == len(keys)


def test_harm_appeals_most_where_it_is_lethal_and_least_at_home():
    state = table({"hand": "jab"}, {}, {"health": 2})
    do(state, "play Jab")
    ranked = sorted(zip(state.option_appeals(), offered(state), strict=True))
    assert [text for _, text in ranked] == ["target p1", "target p2", "target p3"]


@pytest.mark.parametrize(("name", "deck"), DECKS)
def test_a_forecast_stops_at_its_turn_and_the_game_can_go_on(name, deck):
    for number, state in enumerate(walk(name, deck, 2)):
        if number % 10:
            continue
        twin = state.clone()
        chances = twin.forecast(number, 2)
        assert twin.over or twin.turn == state.turn + 2
        assert len(chances) == state.game.players
        assert min(chances) >= 0
        assert sum(chances) == pytest.approx(1)
        twin.resume()
        assert twin.over or twin.options()


def test_a_forecast_of_no_turns_scores_the_position_as_it_is():
    state = table({"health": 2}, {"health": 30}, {}, {})
    state.concede(3)
    before = state.digest()
    weak, strong, middling, out = state.forecast(0, 0)
    assert 0 == out < weak < middling < strong
    assert state.digest() == before


def test_a_finished_game_has_certain_chances_and_ends_once():
    state = spellstack.load().new(1, record=True)
    chances = state.forecast(1, 10**30)
    assert chances == [seat == state.outcome.winner for seat in (0, 1)]
    assert state.forecast(2, 5) == chances
    assert [record.public.kind for record in state.take_events()].count("end") == 1
    assert state.option_keys() == state.option_appeals() == []


def test_a_draw_is_shared():
    state = spellstack.load(options={"turn_limit": 1}).new(1)
    assert state.forecast(1, 5) == [0.5, 0.5]
    assert state.outcome.reason == "limit"


def test_a_neutral_evaluator_finds_all_seats_and_options_equal(monkeypatch):
    monkeypatch.setattr(parley.Parley, "judge", lambda rules: Evaluator())
    state = table({"health": 2, "hand": "jab"}, {"health": 30}, {})
    assert state.option_appeals() == [0, 0]
    assert state.forecast(1, 0) == [1 / 3] * 3


@pytest.mark.rule("K25")
def test_compiled_and_plain_builds_forecast_alike():
    names = {}
    exec(FORECASTS, names)
    script = f"{FORECASTS}import json; print(json.dumps([spellstack.COMPILED, results]))"
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "engine")}
    plain = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert json.loads(plain) == [False, names["results"]]
