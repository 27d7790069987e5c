import json
from importlib.resources import files

import pytest

import spellstack
from spellstack.game import config_of
from spellstack.loading.registry import BUILT_IN
from spellstack.state import world_of


@pytest.mark.parametrize("name", BUILT_IN)
def test_worth_is_the_sum_that_a_fit_takes_it_for(name):
    game = spellstack.load(name)
    judge, state = config_of(game).evaluator, game.new(2)
    fitted = json.loads(files(f"spellstack.games.{name}").joinpath("weights.json").read_bytes())
    features = zip(judge.features.names, judge.features.guesses, strict=True)
    weights = [fitted["worth"].get(feature, [guess, guess]) for feature, guess in features]
    assert len(set(judge.features.names)) == len(weights)
    assert set(fitted["appeal"]) <= set(judge.tuned)
    state.forecast(2, 9)
    world = world_of(state)
    for seat in (0, 1):
        terms = zip(judge.amounts(world, seat), weights, strict=True)
        total = sum(amount * pair[seat != world.active] for amount, pair in terms)
        assert judge.worth(world, seat) == total != 0
