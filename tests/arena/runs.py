"""Runs `spellstack arena` as a user would, in a folder of its own."""

import json
import subprocess
import time
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO

from spellstack import SpellstackError
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.main import main
from support import PATIENCE
from support.command import SPELLSTACK

QUICK = ("--game", "astral")  # It has the shorter games.
SHORT = (*QUICK, "--option=life=8")  # For a test in which the play does not matter.
PICKS_AT_RANDOM = "def choose(question):\n    return question.random.choice(question.options)\n"


def command(folder, *args, status=0):
    """Standard output and error. It runs in this process, which spares starting the engine."""
    with chdir(folder), redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()) as err:
        assert main([*map(str, args)]) == status, err.getvalue()
    return out.getvalue(), err.getvalue()


def arena(folder, *args, status=0):
    """The JSON, with standard error under "said". It has one worker, unless `args` say more."""
    workers = () if "--cluster" in args else ("--workers=1",)
    out, said = command(folder, "arena", *workers, *args, "--json", status=status)
    return json.loads(out) | {"said": said}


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
