"""`play --server` and `watch`, at a real server."""

import io
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import spellstack
from server.harness import Server, bolt, card_file, eventually
from spellstack_clients import sdk
from spellstack_clients.bots import greedy
from spellstack_tools.cli.main import main
from spellstack_tools.game_request import GameRequest
from spellstack_tools.play.seat import create_table
from support.command import run

FRIEND = "[red]Zoë[/]"


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def pool(server):
    with ThreadPoolExecutor() as pool:
        yield pool
        # Or a failed test would wait for the friend.
        for table in [*server.manager.tables.values()]:
            server.call(table.abandon)


def join_as_friend(server, code, choose=greedy.choose):
    with sdk.Client(server.address, name=FRIEND) as client:
        return next(sdk.play_games(choose, client, lambda: client.join_table(code), 1))


def test_a_friend_joins_by_code_and_the_game_outlasts_a_cut_and_a_quit(
    terminal, server, pool, tmp_path
):
    friend = []

    async def pick_first(person):
        await person.press("enter")

    async def pick_theirs(person):
        assert "a deck for your friend" in person.sees
        await person.press("down", "enter")

    async def host(person):
        await person.until("To join: spellstack play --server")
        code = re.search(r"--table\s+(\w+)", person.sees)[1]
        assert server.lobby().tables() == []
        assert person.table.scene is None
        friend.append(pool.submit(join_as_friend, server, code))
        await person.is_asked()
        assert FRIEND in person.sees
        question = person.table.chooser.question
        server.call(server.service.drop_streams)
        await person.until("Connected again.")
        await person.press("e")
        await person.is_asked()
        assert person.table.chooser.question.number > question.number
        await person.press("q")
        await person.until("Your clock runs on")
        await person.press("q")

    async def come_back(person):
        await person.is_asked()
        assert FRIEND in person.sees
        await person.concede()

    flags = ("--server", server.address, "--game=astral", "--name=ann")
    terminal("play", *flags, scripts=[pick_first, pick_theirs, host])
    terminal("play", "--resume", "--save=game.json", scripts=[come_back])
    assert friend[0].result().won
    replay = json.loads((tmp_path / "game.json").read_text())
    assert replay["players"] == ["ann", FRIEND]
    assert [deck["id"] for deck in replay["setup"]["decks"]] == ["starfall", "wildwood"]
    assert replay["setup"]["options"]["always_ask"]


def test_an_answer_that_is_lost_with_its_connection_is_sent_again(terminal, server, pool):
    async def play(person):
        await person.is_asked()
        client, number = person.table.connection.client, person.table.chooser.question.number
        client._stream.send_now, send = lambda command: None, client._stream.send_now
        await person.press("e")
        client._stream.send_now = send
        server.call(server.service.drop_streams)
        await person.is_asked()
        assert person.table.chooser.question.number > number
        await person.concede()

    with server.lobby() as lobby:
        code = lobby.create_table(sdk.Rules("astral", for_people=True)).code
        pool.submit(join_as_friend, server, code)
        terminal("play", "--server", server.address, "--table", code, scripts=[play])


def test_the_numbered_prompt_joins_a_table_at_the_server_of_the_environment(
    server, pool, monkeypatch, capsys
):
    monkeypatch.setenv("SPELLSTACK_SERVER", server.address)
    monkeypatch.setattr("spellstack_tools.cli.play.DEFAULT_ADDRESS", "nowhere")
    monkeypatch.setattr(sys, "stdin", io.StringIO("1\n" * 9_999))
    with server.lobby() as lobby:
        code = lobby.create_table(sdk.Rules("astral", for_people=True)).code
        pool.submit(join_as_friend, server, code)
        assert main(["play", "--table", code, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["reason"] == "defeat"


def test_two_card_files_of_one_name_are_both_uploaded(server, tmp_path):
    for folder, card in (("a", "slag_bolt"), ("b", "smoulder")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "set.json").write_text(card_file(bolt(9) | {"id": card, "name": card}))
    code = create_table(
        sdk.Server(server.address), GameRequest(game="", cards=[tmp_path]), listed=True
    )
    [table] = server.manager.tables.values()
    assert code == table.full_code != table.code
    assert all("9 damage" in table.game.cards[card].text for card in ("slag_bolt", "smoulder"))


@pytest.mark.parametrize("command", ["play --table", "watch"])
def test_a_wrong_code_is_named(terminal, server, capsys, command):
    async def wait(person):
        await person.until(lambda: person.pilot.app.return_value)

    terminal(*command.split(), "nope", "--server", server.address, scripts=[wait], status=2)
    assert "no table has that code" in capsys.readouterr().err


def test_a_spectator_picks_a_table_follows_it_and_steps_back(terminal, server):
    table, tokens = server.open_table(spellstack.load("astral"), listed=True)

    async def pick(person):
        assert re.search(rf"{table.code} +astral: an empty seat \(wildwood\)", person.sees)
        await person.press("enter")

    async def watch(person):
        await person.until(f"Watching table {table.code}")
        sdk.play(greedy.choose, server.address, *tokens)
        timeline = person.table.timeline
        await person.until(lambda: timeline.turns and timeline.view(-1, None).outcome)
        assert timeline.turns[-1] == table.recording.state.turn
        await person.press("end")
        await person.until(f"p{table.recording.outcome.winner + 1} wins in turn")
        await person.press("4", "enter")
        await person.until("Turn 4 p")
        assert "steps behind" in person.sees
        assert not any(zone.cards for zone in person.table.scene.view.zones if zone.name == "hand")
        await person.press("q")

    terminal("watch", "--server", server.address, scripts=[pick, watch])


def test_watching_through_a_pipe_narrates(server):
    table, tokens = server.open_table(spellstack.load("astral"), listed=True)
    assert table.code in run("watch", "--server", server.address).stdout
    with ThreadPoolExecutor() as pool:
        watcher = pool.submit(run, "watch", table.code, "--server", server.address)
        eventually(lambda: table.broadcaster.spectators)
        sdk.play(greedy.choose, server.address, *tokens)
    told = watcher.result().stdout
    assert "draws a card." in told
    assert told.endswith(f"wins: {table.recording.outcome.detail}.\n")
