"""The stream as a client in another language meets it: bare messages, with no SDK."""

import asyncio
import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

import spellstack
from server.harness import HOST_KEY, Server, card_file, eventually
from spellstack.server import table as tables
from spellstack.server.grpc import outbox, service
from spellstack.server.grpc.service import SERVICES
from spellstack.server.limits import Limits
from spellstack.server.records import Clock
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_clients.sdk import connection
from spellstack_wire.v1 import play_pb2 as wire
from support.servers import Connection
from support.trials.nonsense import status_of

GAME = spellstack.load(options={"turn_limit": 12})
TICKET = "a ticket that is long enough to be a secret"


def play_out(client, seats):
    """Takes the last option of every question, and gives all the updates."""
    updates = []
    while seats:
        notice = client.wait_for("update")
        updates.append(notice.update)
        seats -= notice.update.view.HasField("outcome")
        if (question := notice.update.question).options:
            answer = {"question": question.number, "option": len(question.options) - 1}
            client.send(handle=notice.handle, answer=answer)
    return updates


def outcome_for(client):
    views = (notice.update.view for notice in client.notices)
    return next(view.outcome for view in views if view.HasField("outcome"))


def reason_for(client):
    reason = wire.RefusalReason.Name(client.wait_for("refusal").refusal.reason)
    return reason.removeprefix("REFUSAL_REASON_")


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


@pytest.fixture
def connect(server):
    with ExitStack() as connections:
        yield lambda to=server: connections.enter_context(Connection(to.address))


def test_joining_brings_the_cards_and_the_deck_lists(server, connect):
    assert server.address.startswith("127.0.0.1:")
    client = connect()
    client.send(join={"token": server.open_table(GAME)[1][1]})
    joined = client.wait_for("joined").joined
    assert (joined.game, joined.seat, joined.players) == ("metamancers", 1, 2)
    assert {card.id: card.text for card in joined.cards} == {
        card.id: card.text for card in GAME.cards.values()
    }
    for sent, deck in zip(joined.decks, GAME.setup.decks, strict=True):
        assert {name: dict(part.counts) for name, part in sent.sections.items()} == deck.sections


@pytest.mark.rule("K25")
def test_one_stream_carries_many_games_even_in_slices(server, connect, monkeypatch):
    monkeypatch.setattr(tables, "BUDGET", 3)
    monkeypatch.setattr(outbox, "BACKLOG", 2)
    opened = [server.open_table(GAME, seed) for seed in range(3)]
    client = connect()
    client.join_all([token for _, tokens in opened for token in tokens])
    play_out(client, seats=6)
    for seed, (table, _) in enumerate(opened):
        state = GAME.new(seed)
        while not state.over:
            state.apply(state.options()[-1])
        assert table.recording.state.digest() == state.digest()


def test_a_repeated_answer_is_applied_once(server, connect):
    table, tokens = server.open_table(GAME)
    client = connect()
    client.join_all(tokens)
    answer = {"handle": client.wait_for("update").handle, "answer": {"question": 1}}
    client.send(answer, answer)
    assert reason_for(client) == "STALE"
    assert len(table.recording.choices) == 1


def test_a_token_takes_its_seat_over_and_brings_the_open_question_again(server, connect):
    old, new, (_, tokens) = connect(), connect(), server.open_table(GAME)
    old.join_all(tokens)
    first = old.wait_for("update")
    new.send(join={"token": tokens[first.handle]})
    assert new.wait_for("update").update.question.options == first.update.question.options
    assert reason_for(old) == "DROPPED"


def test_a_finished_game_frees_its_memory_and_its_token_still_brings_the_end(server, connect):
    client, (table, tokens) = connect(), server.open_table(GAME)
    table.on_change.append(lambda _: None)  # A compiled table can have no weak reference itself.
    table = weakref.ref(table.on_change[-1])
    client.join_all(tokens)
    client.send(concede={})
    last = next(update for update in play_out(client, seats=2) if update.view.HasField("outcome"))
    eventually(lambda: gc.collect() >= 0 and table() is None)
    client.send(join={"token": tokens[0]})
    assert client.wait_for("update").update.view == last.view


def test_the_same_ticket_finds_the_same_seat_and_a_full_table_says_so(server, connect):
    code = server.call(lambda: server.manager.open_table(GAME).code)
    seats = []
    for join in ({"ticket": TICKET}, {"ticket": TICKET}, {}):
        (client := connect()).send(join={"code": code.upper(), **join})
        joined = client.wait_for("joined").joined
        seats.append((joined.seat, joined.token))
    assert seats[0] == seats[1]
    assert (seats[0][0], seats[2][0]) == (0, 1)
    for join, reason in (({}, "TAKEN"), ({"ticket": "short"}, "INVALID")):
        client.send(handle=5, join={"code": code, **join})
        assert reason_for(client) == reason


def test_the_queue_matches_only_other_streams_that_want_the_same(server, connect):
    first, leaver, elsewhere, second = (connect() for _ in range(4))
    wanted = {"room": "ours", "deck": "kiln_rush"}

    def enqueue(client, *commands):
        client.send(*commands, {"handle": 9})
        assert next(client.notices).HasField("refusal")  # So no Joined came before it.

    enqueue(leaver, {"join": {"queue": wanted}}, {"leave": {}})
    enqueue(first, *({"handle": n, "join": {"queue": wanted}} for n in (0, 1)))
    enqueue(elsewhere, {"join": {"queue": wanted | {"rules": {"for_people": True}}}})
    second.send(join={"queue": {"room": "ours", "deck": "quicksilver_wards"}})
    ours, theirs = (client.wait_for("joined").joined for client in (first, second))
    assert ours.code == theirs.code
    assert [ours.decks[one.seat].id for one in (ours, theirs)] == ["kiln_rush", "quicksilver_wards"]


def test_a_silent_or_vanished_seat_loses_on_its_clock(server, connect):
    table, tokens = server.open_table(GAME, clock=Clock(choice_seconds=0.2))
    asked = table.recording.asked
    leaver, stayer = connect(), connect()
    leaver.send(join={"token": tokens[asked]})
    leaver.wait_for("joined")
    leaver.responses.cancel()
    stayer.send(join={"token": tokens[1 - asked]})
    outcome = outcome_for(stayer)
    assert (outcome.winner, outcome.reason) == (1 - asked, "forfeit")
    assert "no answer in 0.2 s" in outcome.detail


def test_a_flood_costs_the_flooder_its_game(server, connect):
    flooder, opponent = clients = connect(), connect()
    for client, token in zip(clients, server.open_table(GAME)[1], strict=True):
        client.send(join={"token": token})
        client.wait_for("joined")
    flooder.send(*[{}] * 20_000)
    assert status_of(flooder.notices) == "RESOURCE_EXHAUSTED"
    assert outcome_for(opponent).detail == "p1 flooded the server"


def test_a_spectator_that_does_not_read_is_dropped_and_the_game_goes_on(connect, monkeypatch):
    async def never_sent(self, write):
        await asyncio.Event().wait()

    with Server(unsent_bytes=5_000) as server:
        table, tokens = server.open_table(GAME)
        with monkeypatch.context() as patch:  # As when the network's buffers are full.
            patch.setattr(outbox.Outbox, "send", never_sent)
            connect(server).send(join={"watch": table.code})
            eventually(lambda: table.broadcaster.spectators)
        watched = []

        def choose(question):
            watched.append(len(table.broadcaster.spectators))
            return random.choose(question)

        results = sdk.play(choose, server.address, *tokens)
    assert (watched[0], watched[-1], results[0].outcome.reason) == (1, 0, "limit")


def test_a_long_chain_takes_turns_with_other_games(server):
    heal = {"do": "repeat", "times": 1_000, "effects": [{"do": "heal", "amount": 1}]}
    storm = {"id": "slag_bolt", "name": "Storm", "type": "spell", "effects": [heal] * 60}
    with server.lobby(HOST_KEY) as lobby, sdk.Client(server.address) as client:
        table = lobby.create_table(files={"storm": card_file(storm)}, seed=1, reserve=True)
        stormy, stages = server.manager.tables[table.code], []

        def look(_):
            server.loop.call_soon(lambda: stages.append(stormy.stage))

        stormy.on_change.append(look)
        for token in table.tokens:
            client.join(token)

        def choose(question):
            storms = [o for o in question.options if (o.verb, o.card) == ("play", "slag_bolt")]
            return (storms or question.options)[0]

        ends = list(sdk.game_loop.results(choose, client))
    assert [end.outcome.reason for end in ends] == ["limit", "limit"]
    assert len(ends[0].events) > 10_000
    assert stages.count("resolving") > 10  # Each time, the event loop ran something else.


def test_handles_spectators_and_streams_have_limits(connect):
    with Server(handles=2, spectators=1, streams=1) as server:
        client, (table, tokens) = connect(server), server.open_table(GAME)
        client.send(*({"handle": n, "join": {"watch": table.code}} for n in (7, 8)))
        assert "1 spectators" in client.wait_for("refusal").refusal.message
        client.join_all(tokens)
        assert "2 handles" in client.wait_for("refusal").refusal.message
        second = client.channel.stream_stream("/spellstack.v1.PlayService/Play")(iter(()))
        assert status_of(second) == "RESOURCE_EXHAUSTED"


def test_bots_that_want_more_games_than_they_may_have_at_once_still_play_them_all():
    def play_five(_):
        with sdk.Client(server.address) as client:
            games = sdk.play_games(lambda _: sdk.CONCEDE, client, client.queue, 5, at_once=5)
            return {result.code for result in games}

    with Server(client_tables=2) as server, ThreadPoolExecutor() as pool:
        with Connection(server.address) as client:
            client.send(*({"handle": n, "join": {"queue": {"room": "x"}}} for n in range(3)))
            assert "2 games at once" in client.wait_for("refusal").refusal.message
        first, second = pool.map(play_five, range(2))
    assert first == second
    assert len(first) == 5


@pytest.mark.parametrize(
    "method", ["LobbyService/CreateTable", "LobbyService/GetReplay", "SearchService/Simulate"]
)
def test_a_request_that_is_not_protobuf_is_an_invalid_argument(connect, method):
    replies = connect().channel.unary_stream(f"/spellstack.v1.{method}")(b"\xff\xff\xff")
    assert status_of(replies) == "INVALID_ARGUMENT"


@pytest.mark.parametrize("options", [service.OPTIONS, connection.OPTIONS], ids=["server", "SDK"])
def test_a_silent_connection_is_given_up_before_the_clock_runs_out(options):
    times = dict(options)
    for timeout in ("grpc.keepalive_timeout_ms", "grpc.http2.ping_timeout_ms"):
        assert times["grpc.keepalive_time_ms"] + times[timeout] < Limits.choice_seconds * 1_000
    least = dict(service.OPTIONS)["grpc.http2.min_ping_interval_without_data_ms"]
    assert times["grpc.keepalive_time_ms"] > least


def test_health_and_reflection_answer(connect):
    channel = connect().channel
    health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
    assert health.status == health.SERVING
    database = ProtoReflectionDescriptorDatabase(channel)
    assert set(SERVICES) <= set(database.get_services())
    assert database.FindFileContainingSymbol(SERVICES[0]).name == "spellstack/v1/lobby.proto"


def test_deltas_are_smaller_and_a_long_run_of_events_is_split(server, connect, monkeypatch):
    def updates(deltas):
        client = connect()
        client.join_all(server.open_table(GAME)[1], deltas)
        return play_out(client, seats=2)

    whole = updates(deltas=False)
    monkeypatch.setattr("spellstack.server.updates.EVENTS_PER_UPDATE", 3)
    split = updates(deltas=True)
    assert not any(update.delta for update in whole)
    assert max(len(update.events) for update in split) == 3
    assert [e for u in split for e in u.events] == [e for u in whole for e in u.events]
    assert sum(len(u.view.zones) for u in split) < sum(len(u.view.zones) for u in whole) / 2
