"""`--cluster`, on a real scheduler and two workers that see none of the user's files."""

import json
import pickle
import sys
from contextlib import ExitStack

import distributed
import pytest

import spellstack
from arena.runs import SHORT, arena, command, games, started, stored, wait_until, write
from support import PATIENCE

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
BOT = """
import os, pathlib, time
from toolbox.picks import pick

STRIDE = int(pathlib.Path(__file__).with_name("stride.txt").read_text())

def choose(question):
    # On the doomed worker it hangs, so that the kill finds a game under way.
    if mark := os.environ.get("DOOMED"):
        pathlib.Path(mark).touch()
        time.sleep(1000)
    return pick(question, STRIDE)
"""
PICKS = "def pick(q, stride):\n    return q.options[q.number * stride % len(q.options)]\n"


def own_deck():
    main = dict(spellstack.load("astral").setup.decks[0].sections["main"])
    main["test_ogre"] = main.pop(next(iter(main)))
    ogre = {
        "id": "test_ogre",
        "name": "Ogre",
        "type": "creature",
        "cost": 3,
        "attack": 4,
        "life": 9,
    }
    deck = {"id": "ogres", "name": "Ogres", "main": main}
    return json.dumps({"format": 1, "game": "astral", "cards": [ogre], "decks": [deck]})


def copy_results(client, file):
    """Each worker writes there what it would spill to disk if it were short of memory."""

    class Copier(distributed.WorkerPlugin):
        def setup(self, worker):
            self.worker = worker

        def transition(self, key, start, finish, **_):
            if finish == "memory":
                with file.open("ab") as spilled:
                    pickle.dump(self.worker.data[key], spilled)

    client.register_plugin(Copier())


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    (home := tmp_path / "cluster").mkdir()
    # Or each of Dask's processes would watch itself a hundred times a second.
    monkeypatch.setenv("DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED", "False")
    monkeypatch.setenv("DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL", "1s")
    quiet = {"command": DASK, "stdout": None, "stderr": None}
    file = "--scheduler-file=scheduler.json"
    with ExitStack() as running:
        running.enter_context(started(home, "scheduler", *LOOPBACK, "--port=0", file, **quiet))
        worker = ("worker", *LOOPBACK, file, "--no-nanny", "--local-directory=.")
        running.enter_context(started(home, *worker, "--nthreads=2", **quiet))
        with monkeypatch.context() as patch:
            patch.setenv("DOOMED", str(tmp_path / "stuck"))
            doomed = running.enter_context(started(home, *worker, "--nthreads=1", **quiet))
        with distributed.Client(scheduler_file=home / "scheduler.json", timeout=PATIENCE) as client:
            client.wait_for_workers(2, PATIENCE)
            yield client, doomed


def test_a_cluster_that_loses_a_worker_gives_the_results_of_a_local_run(tmp_path, cluster):
    client, doomed = cluster
    home = tmp_path / "home"
    write(home, "bots/bot.py", BOT)
    write(home, "bots/toolbox/picks.py", PICKS)
    write(home, "bots/stride.txt", "7")
    args = (f"{home}/bots/bot.py@{write(home, 'ogres.json', own_deck())}", "greedy", *SHORT)
    args += ("--games", 6, "--seed", 1, "--timeout", "inf")
    there = ("--cluster", client.scheduler.address)
    here = arena(home, *args, "--local", "--save", "here.db")
    assert here["endings"] == {"defeat": 6}

    # The workers share this disk, so only a file that is missing shows that they run a copy.
    error = arena(home, *args, *there, status=2)["error"]
    assert "on the worker tcp://127.0.0.1" in error
    assert "stride.txt" in error

    copy_results(client, tmp_path / "spilled")
    with started(home, "arena", *args, *there, "--ship=bots/stride.txt", "--save=there.db") as run:
        wait_until(lambda: (tmp_path / "stuck").exists() and stored(home / "there.db"))
        assert run.poll() is None
        doomed.kill()
        said = run.communicate(timeout=PATIENCE)[1]
    assert (run.returncode, said) == (0, "")
    assert games(home / "there.db") == games(home / "here.db")
    spilled = (tmp_path / "spilled").read_bytes()
    assert spilled
    assert [seed for _, seed, *_ in games(home / "there.db") if seed.encode() in spilled] == []
    playtest = ("cards", "playtest", "ogres.json", "--games=2", "--json")
    playtest += ("--against=gravetide", "--option=life=8", "--timeout=inf")
    near, far = (command(home, *playtest, *where)[0] for where in (["--workers=1"], there))
    assert near == far
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert [name for names in plugins.values() for name in names if "spellstack" in name] == []
