"""`spellstack bot` with bots, arguments and servers that go wrong."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from server.harness import Server, eventually
from spellstack_clients import sdk
from spellstack_tools.cli.main import main
from support import PATIENCE
from support.command import SPELLSTACK, run
from support.servers import ServerProcess


@pytest.fixture
def server():
    """With no clock, so a game ends only if the command sees to it."""
    with Server(choice_seconds=0, game_seconds=0) as server:
        yield server


# Short games: bots that only pass would take a hundred turns.
RULES = sdk.Rules(options={"turn_limit": 4})
SHORT = "--option=turn_limit=4"


def oppose(server, games, choose=lambda question: question.options[0]):
    with sdk.Client(server.address, queue_seconds=PATIENCE) as client:
        return list(sdk.play_games(choose, client, lambda: client.queue(RULES), games))


def play(server, bot, games, *flags, **options):
    """The tally, and what went to standard error."""
    flags = ["--server", server.address, "--games", games, "--json", SHORT, *flags]
    with ThreadPoolExecutor() as pool:
        opponent = pool.submit(oppose, server, games)
        done = run("bot", bot, *flags, **options)
        assert len(opponent.result()) == games
    return json.loads(done.stdout), done.stderr


FAILING_BOT = """
import os, sys, time
os.system("echo loading")
def stale(question):
    question.memory.setdefault("first", question)
    if question.number > 1:
        question.memory["first"].sample()
    return question.options[0]
ways = [lambda _: 1 / 0, lambda _: sys.exit(), lambda _: None, stale]
def choose(question):
    return ways[question.handle](question)
"""


def test_a_python_bot_that_fails_forfeits_that_game_and_plays_the_next(server, tmp_path):
    (bot := tmp_path / "failing.py").write_text(FAILING_BOT)
    tally, errors = play(server, bot, 4, status=1)
    assert tally == {"games": 4, "wins": 0, "losses": 4, "draws": 0, "forfeits": 4}
    for words in ("loading", "ZeroDivisionError", "SystemExit", "it was None", "been answered"):
        assert words in errors


def test_a_python_bot_can_be_debugged(server, tmp_path):
    (bot := tmp_path / "stop.py").write_text(
        "def choose(question):\n    breakpoint()\n    return 1"
    )
    _, errors = play(server, bot, 1, typed="p question.view.game\nc\n", status=1)
    assert "(Pdb) 'metamancers'" in errors
    assert "return the option itself" in errors
    assert "gave an illegal answer, and forfeits" in errors


def test_a_silent_python_bot_is_timed_out(server, tmp_path):
    (bot := tmp_path / "silent.py").write_text("import time\ndef choose(_): time.sleep(9999)")
    tally, errors = play(server, bot, 3, "--timeout", 0.1, "--at-once", 1, status=1)
    assert "3 times in a row" in errors
    assert (tally["forfeits"], errors.count("gave no answer in 0.1 s")) == (2, 2)


TIMED_BOT = """
import itertools
from spellstack_tools.runner import remote
remote.perf_counter = itertools.count(0, {seconds}).__next__
def choose(question):
    print(question.handle)
    return question.options[0]
"""


@pytest.mark.parametrize(("seconds", "takes_turns"), [(0, True), (30, False)])
def test_a_slow_bot_opens_no_more_games_than_it_has_time_for(tmp_path, seconds, takes_turns):
    (bot := tmp_path / "timed.py").write_text(TIMED_BOT.format(seconds=seconds))
    with Server(choice_seconds=600, game_seconds=0) as server:
        handles = play(server, bot, 3)[1].split()
    assert set(handles) == {"0", "1", "2"}
    assert (handles != sorted(handles)) == takes_turns


def test_a_command_that_exits_early_forfeits(server):
    tally, errors = play(server, "false", 2, status=1)
    assert (tally["forfeits"], errors.count("exited with status 1")) == (2, 2)


def test_a_command_that_outlasts_its_game_is_stopped(server, tmp_path):
    hung = f"sh -c 'touch {tmp_path}/began; sleep 999'"
    with ThreadPoolExecutor() as pool:
        bot = pool.submit(play, server, hung, 1, status=1)
        eventually((tmp_path / "began").exists)
        [table] = server.manager.tables.values()
        server.call(lambda: table.concede(table.asked, "gave no answer"))
        tally, errors = bot.result()
    assert tally["forfeits"] == 1
    assert "still ran after its game was over" in errors


def test_a_bot_that_is_terminated_concedes(server, tmp_path):
    source = "import time\ndef choose(_):\n    print('thinking')\n    time.sleep(9999)"
    (bot := tmp_path / "slow.py").write_text(source)
    command = [*SPELLSTACK, "bot", bot, "--server", server.address, "--json", SHORT]
    with ThreadPoolExecutor() as pool, subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        opponent = pool.submit(oppose, server, 1)
        assert process.stderr.readline() == b"thinking\n"
        process.terminate()
        assert process.wait(PATIENCE) == 128 + signal.SIGTERM
        assert opponent.result(PATIENCE)[0].won


def test_a_seed_sets_a_bots_own_randomness(server, tmp_path):
    source = "import random\nfrom spellstack_clients.sdk import CONCEDE\n"
    (bot := tmp_path / "roll.py").write_text(
        f"{source}def choose(_): print(random.random()); return CONCEDE"
    )
    tally, errors = play(server, bot, 1, "--seed", 3, status=0)
    assert (tally["forfeits"], float(errors)) == (0, Random(3).random())


def test_a_bot_waits_for_its_server_and_only_so_long_for_an_opponent(server, tmp_path):
    lonely = run("bot", "random", "--server", server.address, "--patience", 0.5, status=1)
    assert "no opponent came in 0.5 s" in lonely.stderr
    with ServerProcess(tmp_path) as late:
        late.kill()
        command = [*SPELLSTACK, "bot", "random", "--server", late.address, "--json", SHORT]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as bot:
            assert bot.stderr.readline().decode() == (
                f"Waiting: no connection to the server at {late.address}: nothing listens there\n"
            )
            late.start()
            oppose(late, 1, lambda _: sdk.CONCEDE)
            assert bot.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("gready", "not a built-in bot"),
        ("empty.py", "must define"),
        ("exits.py", "cannot load exits.py: SystemExit"),
        ("false --table x --games 2", "not both"),
        ("false --game nope", "nope"),
        ("false --deck nope", "unknown deck"),
        ("false --deck mine.json", "serve --cards"),
        ("false --option foo=1", "foo"),
        ("false --players 99", "not 99"),
        ("false --table nope", "no table has that code"),
        ("false --server 127.0.0.1:99999x", "not HOST:PORT"),
        ("false --tls nope.pem", "cannot read the certificate"),
        ("false --tls empty.py", "no PEM certificate"),
        ("false --save empty.py/x", "cannot save"),
    ],
)
def test_unusable_arguments_are_refused(server, tmp_path, monkeypatch, capsys, args, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "empty.py").touch()
    (tmp_path / "exits.py").write_text("raise SystemExit")
    assert main(["bot", "--server", server.address, "--json", *args.split()]) == 2
    assert message in json.loads(capsys.readouterr().out)["error"]
