"""A results file takes the place of nothing else, and outlasts a power cut."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from arena.runs import arena
from arena.staging import plan_of
from spellstack import Outcome
from spellstack_tools.arena.execution.scheduler import Progress
from spellstack_tools.arena.records import FinishedGame, GameResult, SeatStats

FULL = 2  # Of SQLite's `synchronous`.


@pytest.mark.parametrize(
    "script",
    ["PRAGMA user_version = 7", "PRAGMA journal_mode = WAL; CREATE TABLE notes (body)"],
    ids=["with no tables", "left in mid-use"],
)
def test_another_database_is_left_as_it_is(tmp_path, script):
    (live := tmp_path / "live").mkdir()
    with closing(sqlite3.connect(live / "a.db")) as database:
        database.executescript(script)
        folder = shutil.copytree(live, tmp_path / "copy")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    assert "not an arena's" in arena(folder, "random", "--save=a.db", status=2)["error"]
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


@pytest.mark.parametrize("args", [("random", "--save=pipe"), ("--report=pipe",)])
def test_a_pipe_is_refused_and_not_waited_on(tmp_path, args):
    os.mkfifo(tmp_path / "pipe")
    assert "not an arena's" in arena(tmp_path, *args, status=2)["error"]
    assert (tmp_path / "pipe").is_fifo()


def test_every_game_is_synced(results):
    results.set_plan(plan := plan_of("a", "b", seed="1"))
    game = GameResult(1, "5", Outcome(0, "defeat"), 0, 8, "", (SeatStats(), SeatStats()))
    Progress(plan, results).add([FinishedGame(game, b"")])
    assert results._db.execute("PRAGMA synchronous").fetchone() == (FULL,)
