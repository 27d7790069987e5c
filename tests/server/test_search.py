import grpc
import pytest

import spellstack
from server.harness import Server
from spellstack_wire.v1 import search_pb2 as wire
from spellstack_wire.v1.search_pb2_grpc import SearchServiceStub
from support.servers import Connection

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
