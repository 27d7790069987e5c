"""The game of docs/games.md, as another package beside the installed Spellstack."""

import json
import re

from spellstack import gamekit

CODE = "kites/__init__.py"
BRIEFLY = ("--players=2", "--games=1")


def test_it_takes_a_hundred_lines_and_one_import(site):
    code = (site.folder / CODE).read_text("utf-8")
    assert len(code.splitlines()) <= 100
    assert re.findall(r".*import .*", code) == [
        "from pathlib import Path",
        "from spellstack import gamekit as kit",
    ]


def test_it_is_found_by_its_entry_point(site):
    listed = json.loads(site.run("games", "list", "--json").stdout)
    about = {"min_players": 2, "max_players": 4, "cards": 8, "decks": 2, "built_in": False}
    assert {"name": "kites", **about} in listed["games"]


def test_it_passes_the_conformance_suite(site, page):
    printed = site.run("games", "check", "kites", "--games=1").stdout
    assert f"```text\n{printed}```" in page


def test_random_bots_play_it_over_grpc(site, tmp_path):
    replay = tmp_path / "replay.json"
    flags = ("--game=kites", "--seed=1", "--json", "--save", replay)
    result = json.loads(site.run("duel", "random", "random", *flags).stdout)
    assert (result["game"], result["reason"]) == ("kites", "victory")
    assert result["detail"].startswith("held the sky")
    assert json.loads(site.run("replay", replay, "--verify", "--json").stdout)["verified"]


def test_a_copy_that_takes_chance_from_outside_the_world_fails(copy):
    copy.edit(CODE, "from pathlib", "import random\nfrom pathlib")
    copy.edit(CODE, "WIND, 3)", "WIND, random.randint(3, 1000))")
    report = json.loads(copy.run("games", "check", "kites", *BRIEFLY, "--json", status=1).stdout)
    failures = {check["name"]: check["failure"] for check in report["checks"]}
    assert (report["passed"], failures["cards and decks"]) == (False, None)
    assert "a copy that is cloned at every choice differs" in failures["its own decks"]
    assert "hawk against swallow> with seed 0" in failures["its own decks"]


def test_a_copy_that_raises_is_told_where(copy):
    copy.edit(CODE, "+ draught", "+ draft")
    lines = (copy.folder / CODE).read_text("utf-8").splitlines()
    (line,) = [number for number, text in enumerate(lines, 1) if "+ draft" in text]
    done = copy.run("games", "check", "kites", *BRIEFLY, status=1)
    assert "FAIL  its own decks, 2 players" in done.stdout
    assert f"NameError: name 'draft' is not defined (in kites, line {line})" in done.stdout
    assert "Traceback" not in done.stdout + done.stderr


def test_the_page_promises_just_the_names_of_the_kit(page):
    rows = re.findall(r"^\| (.*?) \|", page.partition("## What is stable")[2], re.MULTILINE)
    named = [name for row in rows for name in re.findall(r"`(\w+)`", row)]
    assert sorted(named) == sorted(gamekit.__all__)
    assert all(hasattr(gamekit, name) for name in named)
