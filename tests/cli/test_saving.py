"""Every command writes a file whole or not at all, and only over its own kind of output."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from authoring.driving_tools import tool
from cardfile.samples import spell, write
from formats.samples import unpacked
from spellstack import SetupError
from spellstack_tools.bench import results
from spellstack_tools.bench.export import PLOT_FILE
from spellstack_tools.files import file_kinds, outputs
from spellstack_tools.files.outputs import Output

ARENA = ["arena", "random", "random", "--games=2", "--local", "--workers=1"]
# Each makes the file that it is listed by, and takes a path as its last word.
WRITERS = {
    "game.json": "replay arena.db --number 1 --save",
    "arena.html": "arena --report arena.db --html",
    "standings.csv": "arena --report arena.db --csv",
    "games.csv": "arena --report arena.db --games-csv",
    "sheet.csv": "cards export cards.json --force -o",
    "schema.json": "cards schema -o",
    "reference.md": "cards schema --reference -o",
    "cards.html": "cards show cards.json --html",
}
# These would take a while, or wait for a person, if they did not refuse first.
SLOW_WRITERS = {
    "game.json": ["duel --save", "play --save"],
    "bench.json": ["bench stack --save"],
    "": [
        "bench stack --plot",
        "cards playtest cards.json --html",
        "cards playtest cards.json --csv",
        "cards fuzz cards.json --save",
        "cards scenario arena.db --number 1 -o",
    ],
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    write(folder, cards=[spell()])
    unpacked("arena.db", folder)
    unpacked("bench.json", folder)
    for name in ("bot.py", "notes.txt", "mine.csv", "mine.html", "mine.svg"):
        (folder / name).write_text("id,name\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, command in WRITERS.items():
            assert tool(*command.split(), name).status == 0
    return folder


@pytest.fixture
def here(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "here"))


def contents(folder="."):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("own", "command"),
    [*WRITERS.items(), *((own, each) for own, some in SLOW_WRITERS.items() for each in some)],
)
def test_no_command_replaces_another_kind_of_file(here, own, command):
    before = contents()
    for name in before.keys() - {own}:
        done = tool(*command.split(), name)
        assert (done.status, done.out, name in done.err) == (2, "", True), name
    assert contents() == before


@pytest.mark.parametrize(("name", "command"), WRITERS.items())
def test_a_command_replaces_its_own_output_or_an_empty_file(here, name, command):
    before = contents()
    assert tool(*command.split(), name).status == 0
    Path(name).write_bytes(b"")
    assert tool(*command.split(), name).status == 0
    assert contents() == before


@pytest.mark.parametrize(("name", "command"), WRITERS.items())
def test_a_full_disk_leaves_the_old_file(here, monkeypatch, name, command):
    def sync(descriptor):
        if os.fstat(descriptor).st_size:
            raise OSError(errno.ENOSPC, "No space left")

    before, inode = contents(), Path(name).stat().st_ino
    monkeypatch.setattr(os, "fsync", sync)
    done = tool(*command.split(), name)
    assert (done.status, "No space left" in done.err) == (2, True)
    assert (contents(), Path(name).stat().st_ino) == (before, inode)


@pytest.mark.parametrize("file_type", ["png", "svg", "pdf"])
def test_a_plot_is_known_again_and_another_picture_is_not(made, tmp_path, file_type):
    figure = pytest.importorskip("matplotlib.figure")
    from spellstack_tools.bench.plot import draw

    path = tmp_path / f"cost.{file_type}"
    figure.Figure(figsize=(9, 5)).savefig(path)
    assert not file_kinds.may_replace(path, PLOT_FILE)
    path.write_bytes(draw(results.read(made / "bench.json"), file_type))
    assert file_kinds.may_replace(path, PLOT_FILE)


def test_a_link_and_a_mode_are_kept(here):
    Path("link.json").symlink_to("game.json")
    Path("game.json").chmod(0o640)
    before = contents()["game.json"]
    assert tool("replay", "arena.db", "--number=2", "--save=link.json").status == 0
    assert (Path("link.json").is_symlink(), contents()["game.json"] != before) == (True, True)
    assert Path("game.json").stat().st_mode & 0o777 == 0o640


def test_a_read_only_file_and_a_link_to_cards_are_refused(here):
    Path("link.json").symlink_to("cards.json")
    Path("game.json").chmod(0o444)
    assert "is not a replay" in tool("duel", "--save=link.json").err
    assert "read-only" in tool("duel", "--save=game.json").err


def test_standard_output_is_written_to_and_never_emptied(here):
    command = [sys.executable, "-m", "spellstack_tools.cli", *WRITERS["standings.csv"].split()]
    with Path("notes.txt").open("ab") as log:
        subprocess.run([*command, "/dev/stdout"], stdout=log, check=True)
    assert contents()["notes.txt"].startswith(b"id,name\n" + contents()["standings.csv"])


def test_a_game_whose_place_was_taken_meanwhile_is_saved_beside_it(here):
    before = contents()
    with pytest.raises(SetupError, match=r"saved as cards-2\.json instead"):
        outputs.save_results(Output(Path("cards.json"), file_kinds.REPLAY, before["game.json"]))
    assert contents() == before | {"cards-2.json": before["game.json"]}


def test_a_folder_of_replays_grows_with_its_run_and_takes_no_other(here):
    assert tool(*ARENA, "--seed=1", "--save=run.db", "--replays=all").status == 0
    before = contents("all")
    for other in ([*ARENA, "--save=second.db"], ["arena", "--report=arena.db"]):
        done = tool(*other, "--replays=all")
        assert (done.status, "is not of this run" in done.err) == (2, True)
    assert (contents("all"), Path("second.db").exists()) == (before, False)
    assert tool("arena", "--resume=run.db", "--games=4", "--workers=1", "--replays=all").status == 0
    assert contents("all").items() > before.items()
    assert sorted(contents("all")) == ["1.json", "2.json", "3.json", "4.json"]
