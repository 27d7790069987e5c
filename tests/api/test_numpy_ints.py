"""NumPy's integers work wherever an int does. Only the compiled build would refuse most of them."""

import numpy as np
import pytest

import spellstack
from server.harness import HOST_KEY, Server
from spellstack.gamekit import check_conformance
from spellstack_clients import sdk

KINDS = [np.int64, np.uint8]


def at_a_play():
    state = spellstack.load("astral").new(1)
    while not state.view(state.seat).zone("hand", state.seat).cards:
        state.apply(state.options()[0])
    return state


def first_in_hand(state):
    return state.view(state.seat).zone("hand", state.seat).cards[0].id


def paused(state, n):
    state.apply(state.options()[0], budget=n(0))
    state.resume(budget=n(1))


CALLS = {
    "new": lambda state, n: state.game.new(n(5), budget=n(3)).digest(),
    "option": lambda state, n: state.option(np.int64(state.options()[1])),
    "describe": lambda state, n: state.describe(np.int64(state.options()[1])),
    "apply": lambda state, n: state.apply(np.int64(state.options()[1]), budget=n(200)),
    "resume": paused,
    "concede": lambda state, n: state.concede(n(1), budget=n(200)),
    "playout": lambda state, n: state.playout(n(5)),
    "forecast": lambda state, n: state.forecast(n(5), n(2)),
    "determinize": lambda state, n: state.determinize(n(1), n(5)).dumps(),
    "view": lambda state, n: repr(state.view(n(1))),
    "why_not": lambda state, n: state.why_not(n(first_in_hand(state))),
    "load": lambda state, n: repr(
        spellstack.load("realm", players=n(3), options={"turn_limit": n(50)}).setup
    ),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", CALLS)
def test_a_call_does_the_same_as_with_an_int(name, kind):
    plain, other = at_a_play(), at_a_play()
    assert CALLS[name](other, kind) == CALLS[name](plain, int)
    assert other.digest() == plain.digest()


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"option", "describe", "load"}))
def test_a_float_is_no_int(name):
    with pytest.raises(TypeError):
        CALLS[name](at_a_play(), np.float64)


def test_the_conformance_checks():
    one = np.int64(1)
    assert not check_conformance("astral", players=np.array([2]), games=one, seed=one).failures


def test_the_sdk():
    rules = sdk.Rules("astral", players=np.int64(2), options={"turn_limit": np.int64(2)})
    with Server() as server, server.lobby(HOST_KEY) as lobby:
        table = lobby.create_table(rules, seed=np.int64(5), game_seconds=np.int64(99), reserve=True)
        with sdk.Client(server.address) as client:
            handles = [client.join(token) for token in table.tokens]
            question = next(news for news in client if isinstance(news, sdk.Question))
            assert question.sample(np.int64(3)).digest() == question.sample(3).digest()
            assert client.token(np.int64(handles[1])) == table.tokens[1]
