import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

import spellstack
from spellstack_tools.cli.main import main
from spellstack_tools.runner.bot import find_bot
from support import PATIENCE
from support.command import SPELLSTACK, run
from support.hangs import HANG, LIMIT, TIMED_OUT, skip_hangs


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """One narrated duel: its replay file, and its output."""
    path = tmp_path_factory.mktemp("duel") / "game.json"
    done = run("duel", "greedy", "random", "--seed", 7, "--save", path)
    assert done.stderr == ""
    return path, done.stdout


@pytest.fixture
def bot_file(tmp_path):
    def write(source):
        path = tmp_path / "my bot.py"
        path.write_text(source)
        return path

    return write


@pytest.mark.rule("K25")
def test_the_same_seed_gives_the_same_game(saved, tmp_path, capsys):
    again = tmp_path / "again.json"
    assert main(["duel", "greedy", "--seed=7", "random", "--json", "--save", str(again)]) == 0
    result = json.loads(capsys.readouterr().out)
    assert again.read_bytes() == saved[0].read_bytes()
    assert {"winner", "reason", "turns", "choices", "digest"} <= set(result)
    assert f"wins in turn {result['turns']}" in saved[1]


def test_a_replay_is_narrated_as_its_duel_was(saved, capsys):
    assert main(["replay", str(saved[0])]) == 0
    assert saved[1].startswith(capsys.readouterr().out)


def test_verify_passes_and_then_names_a_difference(saved, tmp_path, capsys):
    assert main(["replay", str(saved[0]), "--verify", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["verified"] is True
    edited = tmp_path / "edited.json"
    text = saved[0].read_text().replace(" resolves.", " explodes.", 1)
    edited.write_text(text.replace('"kind":"resolve"', '"kind":"explode"', 1))
    assert main(["replay", str(edited), "--verify"]) == 1
    assert "explodes" in capsys.readouterr().out


def test_verify_counts_one_choice_in_the_singular(tmp_path, capsys):
    assert main(["duel", "false", "random", "--save", str(tmp_path / "short.json")]) == 1
    assert main(["replay", str(tmp_path / "short.json"), "--verify"]) == 0
    assert "1 choice, " in capsys.readouterr().out


def test_text_from_a_file_cannot_steer_the_terminal(saved, tmp_path, capsys):
    edited = tmp_path / "edited.json"
    edited.write_text(saved[0].read_text().replace(" resolves.", r"\u001b[2J\u009b\r\n\u202e"))
    main(["replay", str(edited)])
    out = capsys.readouterr().out
    assert r"\x1b[2J\x9b\r\n\u202e" in out
    assert all(character.isprintable() for character in out.replace("\n", ""))


def test_a_command_is_a_bot_and_its_output_stays_out_of_the_json():
    code = "from spellstack_clients import sdk; print('hello'); sdk.play(lambda q: sdk.CONCEDE)"
    done = run("duel", shlex.join([sys.executable, "-c", code]), "--json")
    result = json.loads(done.stdout)
    assert (result["winner"], result["reason"], done.stderr) == (1, "concession", "hello\n")
    assert int(result["seed"]) > 2**64


@pytest.mark.parametrize(
    ("source", "report"),
    [
        ("def choose(question): return 1 / 0", ["line 1, in choose", "raised ZeroDivisionError"]),
        ("def chose(question): pass", ["must define", "defined no choose() as it loaded"]),
        ("def choose(question): breakpoint()", ["For a debugger, run it with 'spellstack bot'"]),
        (f"import time\ndef choose(_): {HANG}", [TIMED_OUT, "line 2 in choose"]),
    ],
)
def test_a_broken_bot_forfeits_and_is_reported(
    bot_file, tmp_path, monkeypatch, capfd, source, report
):
    monkeypatch.chdir(tmp_path)
    skip_hangs(monkeypatch, tmp_path)
    assert main(["duel", "random", str(bot_file(source)), "--json", f"--timeout={LIMIT}"]) == 1
    out, errors = capfd.readouterr()
    result = json.loads(out)
    assert (result["winner"], result["reason"]) == (0, "forfeit")
    for words in [*report, f"--seed {result['seed']}"]:
        assert words in errors
    assert "spellstack_tools" not in errors  # The author is shown only their own frames.


def test_each_bot_gets_a_seat_and_a_file_run_as_a_command_gets_advice(bot_file, capsys):
    script = shlex.join([sys.executable, str(bot_file("def choose(question): pass"))])
    assert main(["duel", script, "false", "false", "--game=realm", "--json"]) == 1
    out, errors = capsys.readouterr()
    assert (len(json.loads(out)["players"]), json.loads(out)["reason"]) == (3, "abandoned")
    assert "status 0 before it joined, and forfeits.\n  A command must join by gRPC" in errors


@pytest.mark.parametrize("typed", ["bots/mybto.py", "bots/mybot", "bots"])
def test_a_mistyped_bot_gets_the_nearest_file(tmp_path, typed):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots/bot.py").touch()
    with pytest.raises(spellstack.SetupError, match=r"did you mean bots/bot\.py"):
        find_bot(typed, tmp_path)


STUBBORN_BOT = """
import signal, subprocess, sys, time
def choose(question):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
    print("thinking")
    time.sleep(120)
"""


@pytest.mark.parametrize(
    ("signal_number", "status"),
    [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)],
)
def test_no_process_outlives_the_duel(bot_file, signal_number, status):
    command = [*SPELLSTACK, "duel", bot_file(STUBBORN_BOT)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as duel:
        assert duel.stderr.readline() == b"thinking\n"
        duel.send_signal(signal_number)
        # Every descendant holds this pipe, so it ends only when they all have.
        _, errors = duel.communicate(timeout=PATIENCE)
    assert duel.returncode == status
    assert b"Traceback" not in errors


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*SPELLSTACK, "duel"], stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["duel", "gready"], "not a built-in bot (greedy, random, search)"),
        (["duel", "missing.py"], "no bot file missing.py"),
        (["duel", "'unclosed"], "No closing quotation"),
        (["duel", *["random"] * 5], "for 2 to 4 players, not 5"),
        (["duel", "random", "random", "random", "--players=2"], "room for 2"),
        (["duel", "--save", "no/such/folder/game.json"], "cannot save"),
        (["duel", "--game", "chess"], "chess"),
        (["duel", "--deck", "nonesuch"], "nonesuch"),
        (["duel", "--option", "colour=blue"], "colour"),
        (["play", "--seat", "3"], "from 1 to 2"),
        (["replay", "missing.json"], "cannot read missing.json"),
    ],
)
def test_unusable_arguments_are_refused_before_any_game(args, message, capsys):
    assert main([*args, "--json"]) == 2
    out, err = capsys.readouterr()
    assert message in err
    assert list(json.loads(out)) == ["error"]


def test_the_version_says_which_kernel(capsys):
    assert main(["--version"]) == 0
    kernel = "compiled kernel" if spellstack.COMPILED else "plain Python kernel"
    assert capsys.readouterr().out == f"spellstack {spellstack.__version__} ({kernel})\n"
