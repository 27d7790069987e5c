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


@pytest.fixture
def bot():
    if not os.environ.get("CI") and not can_run():
        pytest.skip("needs node, and: npm install --prefix clients/examples/node")
    return shlex.join(["node", str(FOLDER / "bot.js")])


def test_the_node_bot_passes_the_check(bot):
    assert json.loads(run("bot", "check", bot, "--game=astral", "--json").stdout)["failed"] == 0


def test_the_node_bot_finishes_a_duel_against_a_python_bot(bot):
    done = run("duel", bot, "random", "--seed=1", "--json")
    assert json.loads(done.stdout)["reason"] == "defeat"
    assert done.stderr.startswith("Game over: ")
