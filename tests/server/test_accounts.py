"""Lasting tokens, and the time that a client says an answer took."""

import pytest

import spellstack
from server.harness import Server, eventually
from spellstack.server.access_codes import hash_token
from spellstack.server.accounts import Account
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_wire.v1 import play_pb2 as wire
from support.servers import Connection

GAME = spellstack.load(options={"turn_limit": 3})
TOKEN = "a lasting token"


@pytest.fixture
def server():
    with Server() as server:
        yield server


def account_on(server, single=False):
    account = server.manager.accounts[hash_token(TOKEN)] = Account(single)
    return account


def give_seats(server, account, seats=(0, 1), on_taken=None):
    table, tokens = server.open_table(GAME)
    for seat in seats:
        server.call(lambda seat=seat: account.assign_seat(table, seat, tokens[seat], on_taken))
    return table, tokens


def test_each_handle_gets_a_seat_of_its_own_or_waits_for_one(server):
    account, taken = account_on(server), []
    _, first = give_seats(server, account, on_taken=taken.append)
    with Connection(server.address) as client:
        client.join_all([TOKEN] * 4)
        eventually(lambda: len(account.waiting) == 2)
        _, second = give_seats(server, account, [1], taken.append)
        joined = [client.wait_for("joined") for _ in range(3)]
        assert [notice.joined.token for notice in joined] == [*first, second[1]]
        assert [notice.handle for notice in joined] == taken == [0, 1, 2]
        server.call(account.close)
        last = client.wait_for("refusal")
        assert (last.handle, last.refusal.reason) == (3, wire.REFUSAL_REASON_NO_MORE_GAMES)


def test_a_seat_is_given_again_only_while_nobody_holds_it_and_its_game_lasts(server):
    account = account_on(server)
    table, tokens = give_seats(server, account)
    with Connection(server.address) as stays:
        stays.join_all([TOKEN])
        stays.wait_for("joined")
        for _ in range(2):
            with Connection(server.address) as goes:
                goes.join_all([TOKEN])
                assert goes.wait_for("joined").joined.token == tokens[1]
            eventually(lambda: table.seats[1].listener is None)
        server.call(lambda: table.concede(0))
        stays.send(handle=1, join={"token": TOKEN})
        eventually(lambda: account.waiting)
    assert account.seats == {}
    eventually(lambda: not account.waiting)


def test_a_competitors_second_join_takes_the_place_of_the_first(server):
    account = account_on(server, single=True)
    with Connection(server.address) as client:
        client.join_all([TOKEN] * 2)
        assert client.wait_for("refusal").handle == 0
        _, tokens = give_seats(server, account, [0])
        assert client.wait_for("joined").handle == 1
        client.send(handle=2, join={"token": TOKEN})
        again = client.wait_for("joined")
        assert (again.handle, again.joined.token) == (2, tokens[0])


def test_each_handle_keeps_its_seat_through_a_reconnection(server):
    account, seats = account_on(server), set()
    tables = [give_seats(server, account)[0] for _ in range(2)]
    with sdk.Client(server.address) as client:
        for _ in range(5):  # One waits.
            client.join(TOKEN)
        ends = []
        for count, news in enumerate(client):
            if isinstance(news, sdk.Question):
                seats.add((news.handle, client.code(news.handle), news.seat))
                client.answer(news, random.choose(news))
            else:
                ends.append(news.outcome.reason)
            if count == 5:
                server.call(server.service.drop_streams)
            if len(ends) == 4:
                server.call(account.close)
    assert ends == ["limit"] * 4
    assert sorted(seats) == [(n, tables[n // 2].code, n % 2) for n in range(4)]


@pytest.mark.parametrize(("trusted", "microseconds"), [(True, 1), (True, 0), (False, 1)])
def test_only_a_trusted_seat_is_believed_about_its_time(server, trusted, microseconds):
    table, tokens = server.open_table(GAME)
    for seat in table.seats:
        seat.is_trusted = trusted
    with Connection(server.address) as client:
        client.join_all(tokens)
        seat = client.wait_for("update").handle
        client.send(handle=seat, answer={"question": 1, "microseconds": microseconds})
        client.wait_for("update")
    spent = table.seats[seat].seconds_spent
    assert spent == 1e-6 if trusted and microseconds else spent > 1e-6
