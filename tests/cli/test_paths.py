"""A BOT or a deck that is the path of a file is that file, whatever is in its name."""

import json
import os
from pathlib import Path

import pytest

import spellstack
from authoring.driving_tools import tool
from spellstack_tools.arena.entrants.arguments import Decks, from_arguments
from spellstack_tools.arena.entrants.entrants_file import read_entrants
from spellstack_tools.game_request import GameRequest
from spellstack_tools.runner.bot import find_bot
from spellstack_tools.runner.loader import load

LIST = "Name: Mine\n" + "".join(
    f"{count} {card}\n"
    for section in spellstack.load("astral").setup.decks[0].sections.values()
    for card, count in section.items()
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(name, status=0):
    Path(name).write_text(f"#!/bin/sh\nexit {status}\n")
    Path(name).chmod(0o755)


def test_the_bot_that_is_credited_is_the_one_that_ran():
    program("mybot", 3), program("mybot v2", 4)
    assert "./mybot v2) exited with status 4" in tool("duel", "./mybot v2", "random", "--json").err


@pytest.mark.parametrize("name", ["my bot", "zoe's", "a\\b", "false", "search:v2"])
def test_any_name_is_the_file(name):
    program(name)
    assert find_bot(name).command == (str(Path(name).absolute()),)


@pytest.mark.parametrize("make", [Path.touch, Path.mkdir, lambda path: path.symlink_to("gone")])
def test_a_path_that_cannot_be_run_is_not_read_as_a_command(make):
    program("mybot")
    make(Path("mybot v2"))
    with pytest.raises(spellstack.SetupError, match="cannot be run"):
        find_bot("./mybot v2")
    assert find_bot("'./mybot' v2").command == ("./mybot", "v2")


def test_no_file_hides_a_built_in_bot_and_no_folder_a_program():
    program("greedy"), os.mkdir("false")  # noqa: PTH102
    assert find_bot("greedy").is_python
    assert find_bot("false").command == ("false",)


def test_a_python_file_may_be_named_after_a_built_in_bot(monkeypatch):
    monkeypatch.syspath_prepend(".")  # So that the path is put back.
    Path("search:v2.py").write_text("def choose(question): return 'mine'")
    assert find_bot("search:v2.py").is_python
    assert load("search:v2.py")(None) == "mine"


@pytest.mark.parametrize(
    ("given", "bot", "deck"),
    [
        ("./mybot@wildwood", "./mybot@wildwood", None),
        ("./mybot@starfall", "./mybot", "Starfall"),
        ("./mybot@wildwood@starfall", "./mybot@wildwood", "Starfall"),
        ("greedy@me@home.txt", "greedy", "Mine"),
        ("./mybot@burn", "./mybot", "Mine"),
        ("./mybot me@burn", "./mybot me@burn", None),
    ],
)
def test_an_at_sign_in_a_path(given, bot, deck):
    program("mybot"), program("mybot@wildwood")
    for name in ("me@home.txt", "burn"):
        Path(name).write_text(LIST)
    decks = Decks(GameRequest(game="astral"))
    first, _ = from_arguments([given], [], decks)
    assert (first.name, first.bot) == (given, bot)
    assert deck == (None if first.deck is None else decks.setups[first.deck].decks[0].name)


def test_a_trial_of_decks_runs_the_one_bot():
    program("mybot"), program("mybot@wildwood")
    entrants = from_arguments(
        ["./mybot"], ["wildwood", "starfall"], Decks(GameRequest(game="astral"))
    )
    assert [(each.bot, each.deck) for each in entrants] == [("./mybot", 0), ("./mybot", 1)]


@pytest.mark.parametrize("name", ["burn", "starfall"])
def test_a_deck_needs_no_dot_in_its_name(name):
    Path(name).write_text(LIST)
    flags = ("--game=astral", "--option=turn_limit=1", "--save=game.json")
    assert tool("duel", "random", "random", "--deck", name, *flags).status == 0
    assert json.loads(Path("game.json").read_text())["setup"]["decks"][0]["name"] == "Mine"

    entrants = [{"name": deck, "command": "greedy", "deck": deck} for deck in (name, f"./{name}")]
    Path("cup.json").write_text(json.dumps({"format": 1, "entrants": entrants}))
    read_entrants(Path("cup.json"), decks := Decks(GameRequest(game="astral")))
    assert [setup.decks[0].name for setup in decks.setups] == ["Mine"]
