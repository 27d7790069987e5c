"""What a stranger can learn of a table, and what its maker can before the others come."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import spellstack
from server.harness import HOST_KEY, Inbox, Server, bolt, card_file, refusal, started
from spellstack.server.access_codes import Code
from spellstack.server.table_manager import TableManager
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_clients.sdk.live import LiveClient
from spellstack_wire.v1 import lobby_pb2, lobby_pb2_grpc
from support.servers import Connection

UNSEEN = {"id": "prototype", "name": "Prototype", "type": "spell", "effects": []}
SHORT = {"turn_limit": 6}


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def lobby(server):
    with server.lobby() as lobby:
        yield lobby


def play(server, code):
    with sdk.Client(server.address) as client:
        for _ in range(2):
            client.join_table(code)
        return list(sdk.game_loop.results(random.choose, client))


def first_news(server, enter, code):
    with sdk.Client(server.address) as client:
        enter(client, code)
        return next(iter(client))


def test_a_table_is_private_unless_its_maker_asks(server, lobby):
    codes = [lobby.create_table().code]
    with Connection(server.address) as client:
        stub = lobby_pb2_grpc.LobbyServiceStub(client.channel)
        for asked in ({}, {"unlisted": False}, {"listed": True, "unlisted": True}):
            codes.append(stub.CreateTable(lobby_pb2.CreateTableRequest(**asked)).table.code)
    assert lobby.tables() == []
    with server.lobby(HOST_KEY) as host:
        assert [table.code for table in host.tables()] == codes


@pytest.mark.parametrize(("wishes", "count"), [((0, 0), 0), ((1, 0), 0), ((1, 1), 1)])
def test_a_table_from_the_queue_is_listed_only_if_all_ask(server, lobby, wishes, count):
    with Connection(server.address) as one, Connection(server.address) as other:
        for client, wish in zip((one, other), wishes, strict=True):
            client.send(join={"queue": {"listed": wish}})
        code = one.wait_for("joined").joined.code
        assert [code.startswith(table.code) for table in lobby.tables()] == [True] * count
        assert code not in [table.code for table in lobby.tables()]


def test_the_listed_code_gives_no_seat_and_nor_does_a_guess(server, lobby):
    code = lobby.create_table(sdk.Rules(options=SHORT), unlisted=False).code
    [listed] = lobby.tables()
    assert "only for watching" in refusal(first_news, server, sdk.Client.join_table, listed.code)
    for enter in (sdk.Client.join_table, sdk.Client.watch):
        assert refusal(first_news, server, enter, code[:-1] + "é").startswith("NOT_FOUND")
    assert lobby.tables()[0].free_seats == 2
    assert [result.code for result in play(server, code)] == [code, code]


def test_a_listed_table_keeps_its_secret_through_a_restart(tmp_path):
    with started(tmp_path) as manager:
        table = manager.open_table(spellstack.load(), listed=True, has_uploads=True)
    with started(tmp_path) as manager:
        settings = manager.tables[table.code].settings
    assert Code(table.full_code).shows_cards(settings)
    assert not Code(table.code).shows_cards(settings)


def test_watching_gives_only_the_uploaded_cards_that_are_revealed(server, lobby):
    sections = spellstack.load().setup.decks[0].sections
    main = dict(sections["main"]) | {"prototype": 1}
    secret = UNSEEN | {"cost": {"any": 99}, "effects": [{"do": "heal", "amount": 7}]}
    text = card_file(bolt(9), secret, decks=[{**sections, "id": "mine", "main": main}])
    with server.lobby(HOST_KEY) as host:
        rules, files = sdk.Rules(options={"turn_limit": 2}), {"mine.json": text}
        code = host.create_table(
            rules, decks=["mine"] * 2, files=files, unlisted=False, seed=1
        ).code
    [listed] = lobby.tables()
    with Connection(server.address) as stranger, Connection(server.address) as friend:
        stranger.send(join={"watch": listed.code})
        friend.send(join={"watch": code})
        assert "prototype" in [card.id for card in friend.wait_for("joined").joined.cards]
        received = [stranger.wait_for("joined")]
        play(server, code)
        while not received[-1].update.view.HasField("outcome"):
            received.append(stranger.wait_for("update"))
        stranger.send(join={"watch": listed.code})
        received += [stranger.wait_for("joined"), stranger.wait_for("update")]
    assert not any(word in str(received) for word in ("prototype", "Prototype", code))
    known = {card.id for notice in received for card in notice.update.cards}
    assert {card.card for zone in received[-1].update.view.zones for card in zone.cards} <= known


@pytest.mark.parametrize("game", ["metamancers", "astral", "magemaster", "realm"])
def test_a_spectator_knows_each_card_that_it_sees_but_gets_no_replay(server, lobby, game):
    files = {"empty.json": json.dumps({"format": 1, "cards": []})}
    code = lobby.create_table(sdk.Rules(game, options=SHORT), files=files, unlisted=False).code
    [listed] = lobby.tables()
    with LiveClient(server.address) as client, ThreadPoolExecutor() as pool:
        client.on_joined = lambda *_: pool.submit(play, server, code)
        client.watch(listed.code)
        sights = list(client)
    for sight in sights:
        seen = {card.card for zone in sight.view.zones for card in zone.cards}
        assert seen <= sight.game.cards.keys()
    assert sights[-1].game.cards
    assert refusal(lobby.replay, listed.code).startswith("PERMISSION_DENIED")
    assert json.loads(lobby.replay(code))["setup"]["game"] == game


@pytest.mark.rule("K24")
@pytest.mark.parametrize("always_ask", [False, True])
def test_nobody_sees_the_deal_until_all_are_seated(always_ask):
    game = spellstack.load("magemaster", players=3, options={"always_ask": always_ask})
    table, maker, spectator = TableManager().open_table(game, 1), Inbox(), Inbox()
    table.watch(spectator)
    table.sit(0, maker, "ann", live=True)
    table.sit(0, maker := Inbox(), "ann", live=True)
    table.sit(1, Inbox(), "bob")
    for received in (maker, spectator):
        assert not any(update.view or update.events for update in received)
        assert received[-1].names == ("ann", "bob", "")
    table.sit(2, Inbox(), "cy")
    if always_ask:
        assert (maker[-1].view.seat, spectator[-1].names) == (0, ("ann", "bob", "cy"))
        assert len(spectator[-1].events) == len(table.recording.events)
