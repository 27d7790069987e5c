"""`spellstack serve` and `spellstack bot`, each in its own process."""

import json
import resource
import shlex
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from server.harness import bolt, card_file, eventually, refusal
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_clients.sdk.connection import open_channel
from spellstack_tools.cli.main import main
from support import PATIENCE
from support.command import run
from support.servers import ServerProcess


@pytest.fixture
def server(tmp_path):
    with ServerProcess(tmp_path) as server:
        yield server


def test_two_bots_play_their_games_through_a_shutdown_and_a_kill(server, tmp_path):
    flags = ["--server", server.address, "--games=4", "--at-once=2", "--option=turn_limit=20"]
    flags += ["--json", "--save", str(tmp_path / "replays")]
    with ThreadPoolExecutor() as pool:
        bots = [pool.submit(run, "bot", name, *flags) for name in ("greedy", "random")]
        eventually(lambda: any(line["event"] == "table opened" for line in server.log()))
        server.process.send_signal(signal.SIGTERM)
        server.process.communicate(timeout=PATIENCE)
        assert (server.process.returncode, server.log()[-1]["event"]) == (0, "stopped")
        server.start()
        eventually(lambda: any(line["event"] == "game over" for line in server.log()))
        server.kill()
        server.start()
        first, second = (json.loads(bot.result().stdout) for bot in bots)
    assert (first["games"], second["games"], first["forfeits"], second["forfeits"]) == (4, 4, 0, 0)
    assert (first["wins"], first["draws"]) == (second["losses"], second["draws"])
    saved = list((tmp_path / "replays").iterdir())
    assert [main(["replay", str(path), "--verify"]) for path in saved] == [0] * 4
    assert [line for line in server.log() if line["level"] != "info"] == []


def test_a_command_plays_at_a_table_by_its_code(server):
    code = "from spellstack_clients import sdk; sdk.play(lambda question: question.options[0])"
    with sdk.Lobby(server.address) as lobby, sdk.Client(server.address) as client:
        table = lobby.create_table(sdk.Rules(options={"turn_limit": 3})).code
        command = ["bot", shlex.join([sys.executable, "-c", code]), "--table", table, "--name=ann"]
        with ThreadPoolExecutor() as pool:
            bot = pool.submit(run, *command, "--server", server.address)
            list(sdk.play_games(random.choose, client, lambda: client.join_table(table), 1))
        assert f"Table {table}: drew" in bot.result().stdout
        assert "ann" in json.loads(lobby.replay(table))["players"]


def test_a_second_server_on_the_port_or_the_folder_fails_at_once(server, tmp_path):
    taken = run("serve", "--listen", server.address, "--data", tmp_path / "other", status=2)
    assert f"cannot listen on {server.address}: Address already in use" in taken.stderr
    locked = run("serve", "--listen", "127.0.0.1:0", "--data", server.data, status=2)
    assert "another server is using the folder" in locked.stderr
    assert all(path.stat().st_mode & 0o077 == 0 for path in server.data.glob("[hj]*"))


@pytest.mark.skipif(sys.platform != "linux", reason="another process's file size is limited")
def test_a_full_disk_pauses_the_games_and_they_go_on_when_there_is_room(server):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def healthy():
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        return reply.status == reply.SERVING

    with sdk.Lobby(server.as_host()) as lobby, open_channel(server.as_host()) as channel:
        table = lobby.create_table(sdk.Rules(options={"turn_limit": 6}), reserve=True)
        limit_files((server.data / "journal.sqlite-wal").stat().st_size + 40_000)
        with ThreadPoolExecutor() as pool:
            game = pool.submit(sdk.play, random.choose, server.address, *table.tokens)
            try:
                eventually(lambda: not healthy())
                assert "cannot write its journal: disk I/O error" in refusal(lobby.create_table)
                assert not game.done()
            finally:
                limit_files(resource.RLIM_INFINITY)
            assert [result.outcome.reason for result in game.result()] == ["limit", "limit"]
        eventually(healthy)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["serve", "--tls-cert", "chain.pem"], "go together"),
        (["serve", "--listen", "7420"], "not HOST:PORT"),
        (["serve", "--game", "chess"], "chess"),
        (["serve", "--choice", "1"], "unrecognized arguments: --choice"),
        (["serve", "--tables", "many"], "not a whole number"),
        (["cards", "check", "--game"], "expected one argument"),
    ],
)
def test_unusable_arguments_are_refused(args, message, capsys):
    assert main([*args, "--json"]) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert message in json.loads(out)["error"]


def test_a_broken_card_file_stops_a_start_only_if_no_game_waits(tmp_path):
    (cards := tmp_path / "cards").mkdir()
    (cards / "sound.json").write_text(card_file(bolt(7)))
    with ServerProcess(tmp_path, "--cards", cards) as server:
        with sdk.Lobby(server.address) as lobby:
            code = lobby.create_table(unlisted=False).code
        (cards / "broken.json").write_text("{")
        server.kill()
        server.start()
        with sdk.Lobby(server.address) as lobby:
            assert [table.code for table in lobby.tables()] == [code[:10]]
            assert any("7 damage" in card.text for card in lobby.cards())
        eventually(lambda: any(line["event"] == "broken cards left out" for line in server.log()))
    fresh = ["--listen", "127.0.0.1:0", "--data", tmp_path / "fresh", "--cards", cards]
    assert "broken.json" in run("serve", *fresh, status=2).stderr
