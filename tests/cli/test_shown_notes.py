"""Notes and prints, from a bot's process to the narration and the stored replay."""

import json
import re
import shlex
import subprocess
import sys

import pytest

import spellstack
from arena.runs import arena
from authoring.driving_tools import tool
from spellstack_tools.arena.reports.games import read_replay
from support import PATIENCE
from support.command import SPELLSTACK, run

BOT = """
print("loading")
def choose(question):
    name = question.memory.setdefault("name", question.random.random())
    print(f"printed {name} {question.number}\\x1b[2J")
    question.note(f"noted {name} {question.number}\\x1b[2J", [1] * len(question.options))
    assert question.number < LAST, "it has had enough"
    return question.options[-1]
"""
AS_A_COMMAND = "from spellstack_clients import sdk\nsdk.play(choose)"
SHORT = ("--seed", "1", "--option", "turn_limit=3")


def write_bot(folder, last=1000, more=""):
    (path := folder / "bot.py").write_text(f"LAST = {last}{BOT}{more}")
    return path


def assert_tied(replay, seat):
    notes = [choice.note for choice in replay.choices if choice.seat == seat]
    assert len(notes) > 1
    printed = [note.printed.removeprefix("loading\n") for note in notes]
    assert printed == [note.text.replace("noted", "printed") for note in notes]


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("duel")
    saved = folder / "game.json"
    return run("duel", write_bot(folder), "random", *SHORT, "--save", saved), saved


def test_a_duel_narrates_notes_and_leaves_prints_on_a_separate_standard_error(duel):
    done, saved = duel
    assert_tied(replay := read_replay(saved, None), 0)
    notes = [noted.note for noted in spellstack.read_notes(saved)]
    assert done.stderr == "".join(["loading\n", *(f"{note.printed}\n" for note in notes)])
    assert done.stdout.count("# p1 chooses") == len(notes) < len(replay.choices)
    assert "printed" not in done.stdout
    assert "\x1b" not in done.stdout


def test_a_replay_shows_them_before_what_they_led_to_and_only_to_their_seat(duel):
    _, saved = duel
    told = tool("replay", saved).out
    note = r'# p1 chooses "p2 starts": noted \S+ 1\\x1b\[2J\n( +#.*\n){2} +#   printed: printed'
    assert re.search(rf"die roll\.\n +{note}.*\n +p1 chooses p2 to start", told)
    for flags, has_notes in [("--seat=1", True), ("--seat=2", False), ("--no-notes", False)]:
        assert ("noted" in tool("replay", saved, flags).out) == has_notes
        assert bool(tool("replay", saved, flags, "--json").json["notes"]) == has_notes
    first, *_, last = tool("replay", saved, "--json").json["notes"]
    assert (first["choice"], first["seat"], first["turn"], last["turn"] > 1) == (1, 0, 0, True)
    assert tool("replay", saved, "--verify").status == 0


def test_a_note_that_does_not_fit_its_options_is_damage(duel):
    replay = json.loads(duel[1].read_bytes())
    replay["choices"][0]["note"]["options"].append("another")
    with pytest.raises(spellstack.FormatError, match=r"one number for each option.*choices\[0\]"):
        spellstack.read_notes(json.dumps(replay).encode())


def test_on_one_output_each_print_is_shown_once_and_a_forfeit_keeps_its_own(tmp_path):
    line = [*SPELLSTACK, "duel", str(write_bot(tmp_path, last=3)), "random", *SHORT]
    one = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    told = subprocess.run(line, **one, text=True, timeout=PATIENCE, check=False).stdout
    shown = re.findall(r"(#   printed: )?printed \S+ (\d)", told)
    assert sorted((n, bool(mark)) for mark, n in shown) == [("1", True), ("2", True), ("3", False)]
    assert (told.count("loading"), told.count("AssertionError: it has had enough")) == (1, 1)
    assert "\x1b" not in told


def test_a_commands_prints_are_tied_while_it_has_one_game(tmp_path):
    command = shlex.join([sys.executable, str(write_bot(tmp_path, more=AS_A_COMMAND))])
    run("duel", command, "random", *SHORT, "--save", saved := tmp_path / "game.json")
    assert_tied(read_replay(saved, None), 0)


def test_games_at_once_keep_their_own_prints(tmp_path):
    write_bot(tmp_path)
    flags = ("--games=12", "--at-once=8", "--workers=1", "--local", "--save=run.db")
    arena(tmp_path, "bot.py", "random", *SHORT, *flags)
    for number in range(1, 13):
        replay = read_replay(tmp_path / "run.db", number)
        assert_tied(replay, 1 - replay.players.index("random"))
