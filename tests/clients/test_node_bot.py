import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from support.command import run

FOLDER = Path(__file__).parents[2] / "clients" / "examples" / "node"


def can_run():
    check = ["node", "-e", "require('@grpc/grpc-js'); require('@grpc/proto-loader')"]
    return shutil.which("node") and not subprocess.call(
        check, cwd=FOLDER, stderr=subprocess.DEVNULL
    )


def command(script):
    if not os.environ.get("CI") and not can_run():
        pytest.skip("needs node, and: npm install --prefix clients/examples/node")
    return shlex.join(["node", str(FOLDER / script)])


@pytest.fixture
def bot():
    return command("bot.js")


def test_the_node_bot_passes_the_check(bot):
    assert json.loads(run("bot", "check", bot, "--game=astral", "--json").stdout)["failed"] == 0


def test_the_node_bot_finishes_a_duel_against_a_python_bot(bot):
    done = run("duel", bot, "random", "--seed=1", "--json")
    assert json.loads(done.stdout)["reason"] == "defeat"
    assert done.stderr.startswith("Game over: ")


def test_the_same_search_plays_the_same_game_in_javascript_and_in_python(tmp_path):
    def choices(bot, path):
        game = "--game=astral", "--option=turn_limit=7", "--seed=1"
        run("duel", bot, "greedy", *game, f"--save={path}")
        return json.loads(path.read_text())["choices"]

    in_node = choices(command("search.js"), tmp_path / "node.json")
    assert in_node == choices(str(FOLDER.parent / "search.py"), tmp_path / "python.json")
    assert len(in_node) > 10
