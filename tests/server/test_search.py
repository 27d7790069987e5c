from random import Random

import grpc
import pytest

import spellstack
from server.harness import Server
from spellstack.ai.rollout import start_forecast
from spellstack.loading.registry import BUILT_IN
from spellstack.server.grpc import search_service
from spellstack.state import world_of
from spellstack_wire.v1 import search_pb2 as wire
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub
from support.servers import Connection
from support.trials.stalls import card_file

GAME = spellstack.load()


@pytest.fixture(scope="module")
def seated():
    """A table at its first question, its tokens with the asked seat's first, and the service."""
    with Server() as server, Connection(server.address) as client:
        table, tokens = server.open_table(GAME)
        client.join_all(tokens)
        asked = client.wait_for("update").handle
        yield table, [tokens[asked], tokens[1 - asked]], SearchServiceStub(client.channel)


def simulate(seated, *lines, **more):
    _, tokens, search = seated
    fields = {"token": tokens[0], "question": 1, "lines": lines} | more
    return search.Simulate(wire.SimulateRequest(**fields))


@pytest.mark.rule("K26")
def test_a_line_steps_through_the_sample_and_leaves_the_game_alone(seated):
    table = seated[0]
    state, moves, lines, expected = GAME.new(1).determinize(table.asked, 5), [], [], []
    for _ in range(30):
        lines.append({"seed": 5, "moves": moves.copy(), "describe": True})
        expected.append((len(moves), state.seat, [*map(state.describe, state.options())]))
        moves.append(len(state.options()) - 1)
        state.apply(state.options()[-1])
    ends = simulate(seated, *lines).ends
    assert [(end.moves, end.seat, [o.text for o in end.options]) for end in ends] == expected
    assert {end.view.seat for end in ends} == {0, 1}
    assert table.recording.state.digest() == GAME.new(1).digest()
    (stuck,) = simulate(seated, {"moves": [0, 999, 0], "playout": 1}).ends
    assert (stuck.moves, stuck.HasField("outcome")) == (1, False)


def test_playouts_repeat_and_stop_at_the_budget(seated):
    lines = [{"seed": n, "playout": n} for n in range(20)]
    whole, part = simulate(seated, *lines), simulate(seated, *lines, budget=1_000)
    assert len(whole.ends) == 20
    assert {end.outcome.winner for end in whole.ends} == {0, 1}
    assert 0 < len(part.ends) < 20
    assert list(part.ends) == whole.ends[: len(part.ends)]
    assert 990 <= part.spent <= 1_000


def ends_in(state, *lines):
    """What the service makes of lines at any position."""
    lines, reply = wire.SimulateRequest(lines=lines).lines, wire.SimulateResponse()
    list(search_service._simulate(state, state.seat, lines, 10**6, reply))
    return reply.ends


def after(choices, game):
    state, choose = game.new(1), Random(1).choice
    for _ in range(choices):
        state.apply(choose(state.options()))
    return state


def facts(end):
    winner = end.outcome.winner if end.outcome.HasField("winner") else None
    return end.turn, end.option_count, end.outcome.detail, winner


def facts_of(state):
    detail, winner = (state.outcome.detail, state.outcome.winner) if state.over else ("", None)
    return state.turn, len(state.options()), detail, winner


@pytest.mark.parametrize("always_ask", [False, True])
@pytest.mark.parametrize("name", BUILT_IN)
def test_lines_give_what_the_python_api_does(name, always_ask, monkeypatch):
    monkeypatch.setattr(search_service, "ROLLOUT_WORK", 1)  # It pauses wherever it can.
    real = after(12, spellstack.load(name, options={"turn_limit": 14, "always_ask": always_ask}))
    for seed in (0, 2**64 - 1):
        line, start = {"seed": seed, "moves": [0]}, real.determinize(real.seat, seed)
        start.apply(start.options()[0])
        for horizon, turns in [
            ({}, 0),
            ({"turns": 2}, 2),
            ({"until_turn": start.turn + 3}, 3),
            ({"until_turn": 1}, 0),
        ]:
            (end,) = ends_in(real, line | {"forecast": {"seed": seed, **horizon}, "describe": True})
            state = start.clone()
            assert (end.chances, facts(end)) == (state.forecast(seed, turns), facts_of(state))
            assert end.view.turn == state.turn
        judged, played, both = ends_in(
            real,
            line | {"appeals": True},
            line | {"playout": seed},
            line | {"forecast": {"turns": 1}, "playout": seed},
        )
        assert judged.appeals == start.option_appeals()
        (state := start.clone()).playout(seed)
        assert facts(played) == facts_of(state)
        assert both.chances == start.forecast(0, 1)
        start.playout(seed)
        assert facts(both) == facts_of(start)


def test_keys_from_one_sample_lead_through_others_as_far_as_they_are_legal():
    real, keys, texts = after(12, GAME), [], []
    state, choose = real.determinize(real.seat, 0), Random(1).randrange
    for _ in range(12):
        (end,) = ends_in(real, {"key_moves": texts, "keys": True})
        assert len(set(end.keys)) == len(state.options())
        index = choose(len(end.keys))
        keys.append(state.option_keys()[index])
        texts.append(end.keys[index])
        state.apply(state.options()[index])
    depths = set()
    for seed in range(12):
        state, depth = real.determinize(real.seat, seed), 0
        while depth < len(keys) and keys[depth] in state.option_keys():
            state.apply(state.options()[state.option_keys().index(keys[depth])])
            depth += 1
        (end,) = ends_in(real, {"seed": seed, "key_moves": texts, "forecast": {"turns": 1}})
        assert (end.moves, end.chances) == (depth, state.forecast(0, 1))
        depths.add(depth)
    assert min(depths) < max(depths) == len(keys)


def test_key_moves_follow_moves_and_an_unknown_key_ends_them(seated):
    (first,) = simulate(seated, {"moves": [0], "keys": True}).ends
    line = {"moves": [0], "key_moves": [first.keys[-1], "no such key", first.keys[0]], "playout": 1}
    by_key, by_index = simulate(seated, line, {"moves": [0, first.option_count - 1]}).ends
    assert by_key == by_index


@pytest.mark.parametrize(
    "asked", [{"forecast": {"turns": 2**32 - 1}}, {"appeals": True}, {"keys": True}]
)
def test_all_work_counts_against_the_budget(seated, asked):
    spent = simulate(seated, asked).spent
    assert spent > simulate(seated, {}).spent
    assert len(simulate(seated, asked, budget=spent).ends) == 1
    short = simulate(seated, asked, budget=spent - 1)
    assert (len(short.ends), short.spent) == (0, spent - 1)


def test_a_search_pauses_between_the_options_of_a_crowded_question(tmp_path):
    (path := tmp_path / "trial.json").write_text(card_file("many targets", 100))
    state = spellstack.load(cards=[path], decks=["trial"] * 2).new(1)
    while len(state.options()) < 100:
        state.apply(state.options()[0])
    lines, reply = [wire.Line(appeals=True)], wire.SimulateResponse()
    assert len(list(search_service._simulate(state, state.seat, lines, 10**6, reply))) > 100
    options, forecast = state.options(), start_forecast(world_of(state), 0, 1)
    assert forecast.advance(search_service.ROLLOUT_WORK) > 0
    assert state.options() == options


@pytest.mark.rule("K24")
def test_only_the_seat_that_is_asked_gets_samples_and_only_within_the_limit(seated):
    for wrong, status in [
        ({"token": seated[1][1]}, "FAILED_PRECONDITION"),
        ({"question": 2}, "FAILED_PRECONDITION"),
        ({"token": "guess"}, "UNAUTHENTICATED"),
        ({"budget": 20_001}, "RESOURCE_EXHAUSTED"),
    ]:
        with pytest.raises(grpc.RpcError) as error:
            simulate(seated, {}, **wrong)
        assert error.value.code().name == status
