"""`spellstack arena`, from outside."""

import csv
import json
import os
import pty
import re
import shlex
import signal
import sqlite3
import subprocess
import sys
import termios
from contextlib import closing, suppress

import pytest

from arena.runs import (
    PICKS_AT_RANDOM,
    QUICK,
    SHORT,
    arena,
    by_name,
    command,
    games,
    started,
    stored,
    wait_until,
    write,
)
from spellstack_tools.arena.results import Results
from spellstack_tools.cli.main import main
from support import PATIENCE
from support.command import run
from support.hangs import HANG, LIMIT, TIMED_OUT, skip_hangs

# It uses all that a bot has, and all of it must repeat.
CURIOUS = """
import random, zlib
import helper

def choose(question):
    question.memory["events"] = question.memory.get("events", 0) + len(question.events)
    sample = question.sample()
    assert sample.view(question.seat).turn == question.view.turn
    luck = int(sample.digest(), 16) + random.randrange(100) + question.memory["events"]
    luck += zlib.crc32(repr((question.view, question.events, question.options)).encode())
    return helper.pick(question.options, luck)
"""
HELPER = "def pick(options, luck):\n    return options[luck % len(options)]\n"

FAILS_AS_P1 = """
import ctypes, os, sys, time

def choose(question):
    if question.seat == 0 and question.number == 2:
        print("last words")
        {action}
    return question.random.choice(question.options)
"""
COMMAND = """
from spellstack_clients import sdk
sdk.play(lambda question: question.random.choice(question.options))
"""


def test_the_same_games_come_over_grpc_and_locally_with_any_number_of_workers(tmp_path):
    bot = write(tmp_path, "bots/curious.py", CURIOUS)
    write(tmp_path, "bots/helper.py", HELPER)
    ways = [("--workers", 1), ("--workers", 2, "--local"), ("--at-once", 1, "--local")]
    runs = []
    for way in ways:
        report = arena(tmp_path, bot, "random", *SHORT, "--games", 4, "--seed", 3, *way)
        assert (report["games"], report["endings"]) == (4, {"defeat": 4})
        runs.append(games(tmp_path / report["results"]))
    assert runs[0] == runs[1] == runs[2]
    assert len({digest for _, _, _, digest, _ in runs[0]}) == 4


LOGS = """
import random, sys
log = open("log.txt", "a")  # Never flushed or closed.

def choose(question):
    if question.number == 1:
        print(random.random(), "spellstack" in sys.modules, file=log)
    return question.random.choice(question.options)
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_a_local_bot_has_new_luck_in_each_game_no_true_state_and_a_proper_end(tmp_path, workers):
    args = (write(tmp_path, "bot.py", LOGS), "random", *SHORT, "--games=6", "--local")
    assert arena(tmp_path, *args, "--workers", workers)["endings"] == {"defeat": 6}
    rolls, engines = zip(
        *map(str.split, (tmp_path / "log.txt").read_text().splitlines()), strict=True
    )
    assert (len(set(rolls)), set(engines)) == (6, {"False"})


def test_a_bot_that_is_edited_in_mid_run_stops_it(tmp_path):
    action = "open(__file__, 'a').write('# Mended.'); sys.exit('bye')"
    args = (write(tmp_path, "bot.py", FAILS_AS_P1.format(action=action)), "random", *SHORT)
    report = arena(tmp_path, *args, "--workers=1", "--local", status=2)
    assert "bot.py has changed" in report["error"]
    assert "exited with status 1, and forfeits:\n    last words\n    bye" in report["said"]


def test_a_better_bot_is_told_so_in_every_form(tmp_path):
    files = ("--html", "a.html", "--csv", "a.csv", "--games-csv", "g.csv", "--replays", "all")
    args = ("greedy", "random", *QUICK, "--games", 12, "--seed", 1, "--local", "--save", "a.db")
    table, _ = command(tmp_path, "arena", *args, *files, "--workers=1")
    report = arena(tmp_path, "--report", "a.db")
    best = report["standings"][0]
    assert best["bot"] == "greedy"
    assert 0 < best["elo_low"] <= best["elo"] <= best["elo_high"]
    assert best["ms_per_choice"] > 0
    assert "greedy is better than random" in table
    assert "greedy is better than random" in (tmp_path / "a.html").read_text()
    rows = [*csv.DictReader((tmp_path / "a.csv").read_text().splitlines())]
    assert float(rows[0]["elo_low"]) == best["elo_low"]
    rows = [*csv.DictReader((tmp_path / "g.csv").read_text().splitlines())]
    assert sum(row[f"{row['winner']}_bot"] == "greedy" for row in rows) == best["wins"]
    replay = (tmp_path, "replay", "a.db")
    checked, _ = command(*replay, "--number=7", "--verify", "--save=7.json", "--json")
    assert json.loads(checked)["digest"] == rows[6]["digest"]
    assert (tmp_path / "7.json").read_bytes() == (tmp_path / "all/7.json").read_bytes()
    assert "no game 13" in command(*replay, "--number=13", status=2)[1]
    assert "add --number" in command(*replay, status=2)[1]


@pytest.mark.parametrize(
    ("args", "played"),
    [
        ("greedy random random", {"greedy": 4, "random": 4, "random #2": 4}),
        ("greedy random random --gauntlet", {"greedy": 4, "random": 2, "random #2": 2}),
        ("random --deck wildwood --deck gravetide", {"random@wildwood": 2, "random@gravetide": 2}),
        ("random@gravetide", {"random@gravetide": 2, "greedy": 2}),
    ],
)
def test_who_meets_whom(tmp_path, args, played):
    report = arena(tmp_path, *args.split(), *SHORT, "--games", 1, "--local", "--workers", 1)
    assert {name: each["games"] for name, each in by_name(report).items()} == played
    assert "come in pairs" in report["said"]


# What a bot does, the forfeit that this is, and what its author is shown.
FAILURES = [
    ("raise KeyError('oops')", "raised KeyError", "KeyError: 'oops'"),
    ("os._exit(3)", "exited with status 3", "last words"),
    ("ctypes.string_at(0)", "was killed by signal 11", "in choose"),
    (HANG, TIMED_OUT, "in choose"),
    ("return 7", "gave an illegal answer", "but it was 7"),
    ("sys.stdout.write('x' * 10**7); 1 / 0", "raised ZeroDivisionError", "bytes left out"),
]


@pytest.mark.parametrize("way", [[], ["--local"]], ids=["grpc", "local"])
def test_a_bot_that_fails_forfeits_that_game_and_is_restarted(tmp_path, monkeypatch, way):
    skip_hangs(monkeypatch, tmp_path)
    actions = ["with open('tally', 'a') as tally: turn = tally.tell(); tally.write('x')"]
    actions += [f"if turn == {turn}: {action}" for turn, (action, _, _) in enumerate(FAILURES)]
    bot = write(tmp_path, "bad.py", FAILS_AS_P1.format(action="\n        ".join(actions)))
    report = arena(tmp_path, bot, "random", *SHORT, "--games", 12, "--timeout", LIMIT, *way)
    assert report["endings"] == {"forfeit": 6, "defeat": 6}
    assert (by_name(report)[bot]["forfeits"], by_name(report)["random"]["forfeits"]) == (6, 0)
    messages = re.split(r"^(?=Game \d)", report["said"], flags=re.MULTILINE)[1:]
    for turn, (message, (_, forfeit, shown)) in enumerate(zip(messages, FAILURES, strict=True)):
        assert message.startswith(f"Game {2 * turn + 1}: bad.py (p1) {forfeit}")
        assert shown in message
        assert "spellstack_tools" not in message
        assert len(message) < 10_000


def test_the_command_that_is_shown_repeats_the_failure(tmp_path):
    action = "raise KeyError(repr(question.view) + str(question.random.random()))"
    bot = write(tmp_path, "bad.py", FAILS_AS_P1.format(action=action))
    flags = ("--games", 4, "--workers", 1, "--local", "--option", "life=33", "--deck", "all")
    said = arena(tmp_path, "greedy", bot, *QUICK, *flags)["said"]
    error, again = re.findall(r"(KeyError: .*)\n  To get this game again: spellstack (.*)", said)[
        -1
    ]
    assert error[-1000:] in run(*shlex.split(again), cwd=tmp_path, status=1).stderr
    _, kept = command(tmp_path, "replay", "spellstack-arena/run-1.db", "--number", 4)
    assert error in kept


def test_commands_play_through_the_server(tmp_path):
    bot = f"{shlex.quote(sys.executable)} {write(tmp_path, 'main.py', COMMAND)}"
    flags = (*SHORT, "--games", 2, "--seed", 1)
    report = arena(tmp_path, bot, "greedy", "false", *flags)
    assert (by_name(report)[bot]["forfeits"], by_name(report)["false"]["forfeits"]) == (0, 4)
    assert "exited with status 1 before it joined" in report["said"]
    assert arena(tmp_path, "false", "true", *flags)["endings"] == {"abandoned": 2}


def test_the_sequential_test_stops_early_and_stays_stopped(tmp_path):
    flags = (*QUICK, "--local", "--seed", 1, "--sprt-elo", 0, 200)
    won = arena(tmp_path, "greedy", "random", *flags, "--save", "won.db")
    lost = arena(tmp_path, "random", "greedy", *flags)
    assert (won["sprt"]["accepted"], lost["sprt"]["accepted"]) == ("H1", "H0")
    assert won["finished"]
    assert won["games"] == len(games(tmp_path / "won.db")) < 30
    again = arena(tmp_path, "--resume", "won.db")
    assert (again["standings"], "already finished" in again["said"]) == (won["standings"], True)


def processes_in(folder):
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208
        with suppress(OSError):
            found += [pid] * (os.readlink(f"/proc/{pid}/cwd") == str(folder))  # noqa: PTH115
    return found


# While the file `stall` exists, each of its processes hangs in its second game.
STALLS = """
import os, time
games = 0

def choose(question):
    global games
    games += question.number == 1
    while games == 2 and os.path.exists("stall"):
        time.sleep(0.01)
    return question.random.choice(question.options)
"""


def stalling_run(folder):
    bot = write(folder, "bot.py", STALLS)
    return (bot, "random", *SHORT, "--games=10", "--local", "--timeout=inf")


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    arena(folder, *stalling_run(folder), "--seed=2", "--save=whole.db")
    return games(folder / "whole.db")


@pytest.mark.parametrize(
    ("ending", "workers", "at_once"),
    [(signal.SIGINT, 1, 1), (signal.SIGINT, 2, 8), (signal.SIGKILL, 2, 1)],
)
def test_an_interrupted_run_resumes_with_nothing_lost_or_counted_twice(
    tmp_path, uninterrupted, ending, workers, at_once
):
    args = stalling_run(tmp_path)
    write(tmp_path, "stall", "")
    cut = ("--seed", 2, "--save", "cut.db", "--workers", workers, "--at-once", at_once)
    least = 2 if at_once == 1 else 1  # Only the first batch is sure to be of one game.
    with started(tmp_path, "arena", *args, *cut) as process:
        wait_until(lambda: stored(tmp_path / "cut.db") >= least)
        assert "another arena" in arena(tmp_path, "--resume", "cut.db", status=2)["error"]
        process.send_signal(ending)
        said = process.communicate(timeout=PATIENCE)[1]
    assert "Traceback" not in said
    assert (f"--resume cut.db --at-once={at_once}" in said) == (ending == signal.SIGINT)
    wait_until(lambda: not processes_in(tmp_path))
    with Results(tmp_path / "cut.db") as results:
        before = set(results.games())
    assert least <= len(before) < 10
    (tmp_path / "stall").unlink()
    again = ("--resume", "cut.db") if ending == signal.SIGINT else (*args, "--save", "cut.db")
    assert arena(tmp_path, *again)["games"] == 10
    assert games(tmp_path / "cut.db") == uninterrupted
    with Results(tmp_path / "cut.db") as results:
        assert before <= set(results.games())  # With their times, so they were not played again.


def test_a_run_can_be_extended_but_not_mixed(tmp_path):
    args = (write(tmp_path, "bot.py", "import helper\n" + PICKS_AT_RANDOM), "random", *SHORT)
    write(tmp_path, "helper.py", HELPER)
    arena(tmp_path, *args, "--local", "--seed", 1, "--games", 2, "--save", "a.db")
    arena(tmp_path, *args, "--local", "--seed", 1, "--games", 6, "--save", "b.db")
    assert arena(tmp_path, "--resume", "a.db", "--games", 6)["games"] == 6
    assert games(tmp_path / "a.db") == games(tmp_path / "b.db")
    assert "another seed" in arena(tmp_path, *args, "--seed=2", "--save=a.db", status=2)["error"]
    assert "cannot be cut" in arena(tmp_path, "--resume=a.db", "--games=2", status=2)["error"]
    write(tmp_path, "helper.py", HELPER + "# Better now.\n")
    assert "has changed" in arena(tmp_path, "--resume=a.db", "--games=8", status=2)["error"]
    assert arena(tmp_path, "--report", "a.db")["games"] == 6
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.execute("PRAGMA user_version = 3")
    assert "newer release" in arena(tmp_path, "--report", "a.db", status=2)["error"]


def test_a_bot_that_cannot_load_stops_the_run_and_leaves_no_file(tmp_path):
    bot = write(tmp_path, "bot.py", "import no_such_module\n")
    error = arena(tmp_path, bot, "random", *SHORT, "--save", "a.db", status=2)["error"]
    assert "No module named 'no_such_module'" in error
    assert [*tmp_path.glob("a.db*")] == []


def test_a_terminal_gets_a_progress_bar_with_the_time_left(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    args = ("arena", "random", "random", *SHORT, "--games", 6, "--local", "--workers", 1)
    with started(tmp_path, *args, stderr=terminal, stdout=subprocess.DEVNULL) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while piece := os.read(screen, 4096):
                shown += piece
        assert process.wait(PATIENCE) == 0
    os.close(screen)
    assert re.search(rb"[1-6] of 6 games, \d\d:\d\d left", re.sub(rb"\x1b\[[\d;]*m", b"", shown))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "name the bots"),
        ("nobody.py greedy", "no bot file nobody.py"),
        ("gredy", "did you mean greedy?"),
        ("greedy@kiln_rash random", 'did you mean "kiln_rush"'),
        ("search:depth=3", "search has no setting 'depth'"),
        ("search:iterations=0", "whole number above 0"),
        ("true greedy --local", "--local is for Python"),
        ("greedy random random --sprt", "two bots"),
        ("greedy random --sprt-elo 5 5", "a lower and a higher"),
        ("greedy random --sprt-error 0.5", "--sprt-error must"),
        ("greedy@kiln_rush random@kiln_rush --deck all", "would not be used"),
        ("greedy --html no/such/a.html", "cannot save"),
        ("greedy --save a --csv a", "two purposes"),
        ("greedy --cards notes.txt --csv notes.txt", "two purposes"),
        ("greedy --save notes.txt", "not an arena's results file"),
        ("greedy --ship notes.txt", "goes with --cluster"),
        ("--report notes.txt", "not an arena's results file"),
        ("--report nothing.db", "cannot open nothing.db"),
        ("--resume nothing.db", "no file nothing.db"),
        ("--resume notes.txt --seed 1", "--seed cannot be given"),
        ("greedy --seed notes.txt", "not an arena's results file"),
        ("greedy --seed 1.5", "not a whole number or a results file"),
        ("greedy bot\x1b[2J.py", "control character"),
        ("--entrants notes.txt --seed 1", "seeds are secret"),
    ],
)
def test_unusable_arguments_are_refused_and_nothing_is_lost(
    tmp_path, monkeypatch, capsys, args, message
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "notes.txt", "mine")
    assert main(["arena", *args.split()]) == 2
    assert message in capsys.readouterr().err
    assert {file.name: file.read_text() for file in tmp_path.rglob("*.*")} == {"notes.txt": "mine"}
