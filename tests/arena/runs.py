"""Runs `spellstack arena` as a user would, in a folder of its own."""

import json
import subprocess
import time
from contextlib import contextmanager, suppress

from clients.command import SPELLSTACK, run
from rig import PATIENCE
from spellstack import SpellstackError
from spellstack_clients.arena.results import Results

QUICK = ("--game", "astral")  # It has the shorter games.
PICKS_AT_RANDOM = "def choose(question):\n    return question.random.choice(question.options)\n"


def arena(folder, *args, status=0):
    """The JSON, with all that went to standard error under "said"."""
    done = run("arena", *args, "--json", cwd=folder, status=status)
    return json.loads(done.stdout) | {"said": done.stderr}


def games(path):
    """All that must repeat, game by game."""
    with Results(path) as results:
        return [
            (game.number, game.seed, game.outcome, game.digest, [s.choices for s in game.seats])
            for game in results.games()
        ]


def by_name(report):
    return {standing["bot"]: standing for standing in report["standings"]}


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return name


@contextmanager
def started(folder, *args, command=SPELLSTACK, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen([*command, *map(str, args)], cwd=folder, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored(path):
    with suppress(SpellstackError), Results(path) as results:
        return results.count()
    return 0
