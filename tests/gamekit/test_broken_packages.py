"""Whatever is wrong with another package is said plainly, and harms no other game."""

import json
import sys

import pytest

from spellstack.loading import installed, registry
from spellstack.loading.definition import CARDS
from spellstack_clients import sdk
from spellstack_tools.cli.main import main
from spellstack_tools.game_request import GameRequest
from spellstack_tools.play import start_menu
from support.servers import fresh_server

CODE, ENTRY = "kites/__init__.py", "*.dist-info/entry_points.txt"
FAULTS = {
    "import": (
        CODE,
        "from pathlib",
        "from pathlibb",
        "No module named 'pathlibb' (in kites, line 3)",
    ),
    "syntax": (CODE, "class Soar(kit.Effect):", "class Soar", "raised SyntaxError"),
    "exit": (CODE, "JUDGE = Judge()", "raise SystemExit(0)", "raised SystemExit"),
    "attribute": (ENTRY, ":GAME", ":GAEM", "has no attribute 'GAEM'"),
    "object": (ENTRY, ":GAME", ":RULES", "kites:RULES is a Kites, not a Definition"),
    "name": (CODE, '    "kites",', '    "astral",', 'named "astral", and must be named "kites"'),
    "twice": (ENTRY, "kites =", "Kites = other:GAME\nkites =", "both claim its name"),
    "folder": (CODE, "Path(__file__).parent", '"here"', "a language and a pathlib.Path"),
    "seats": (CODE, "range(2, 5)", "range(2, 10)", "players must be within range(2, 9)"),
    "card": ("kites/sets/cards.json", '"soar"', '"saor"', 'did you mean "soar"?'),
    "verb": (CODE, 'node["amount"].amount()', "node.amuont", "AttributeError"),
    "deck": (CODE, '"hawk")', '"hakw")', 'default_decks: unknown deck "hakw"'),
}


@pytest.fixture
def here(copy, monkeypatch):
    """The copy, as this process sees it. It is forgotten afterwards."""
    monkeypatch.syspath_prepend(copy.folder)
    yield copy
    registry._known.pop("kites", None)
    sys.modules.pop("kites", None)
    installed._attempt.cache_clear()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_the_other_games_go_on(here, capsys, fault):
    *change, complaint = FAULTS[fault]
    here.edit(*change)
    assert main(["games", "check", "kites"]) == 1
    assert complaint in capsys.readouterr().out
    assert main(["games", "list", "--json"]) == 1
    listed = json.loads(capsys.readouterr().out)
    assert complaint in listed["broken"]["kites"]
    assert {game["name"] for game in listed["games"]} >= set(registry.BUILT_IN)
    assert registry.find_game("astral").folder == CARDS / "astral"


@pytest.mark.parametrize("fault", ["import", "card", "verb"])
def test_the_picker_leaves_it_out_and_to_ask_for_it_is_an_error(here, capsys, fault):
    *change, complaint = FAULTS[fault]
    here.edit(*change)
    offers = start_menu.own_menus(GameRequest(game="astral"), only_that_game=False)
    assert ("astral" in offers, "kites" in offers) == (True, False)
    assert main(["duel", "--game=kites"]) == 2
    assert complaint in capsys.readouterr().err


def test_cards_check_reports_the_games_own_cards_like_any_others(here, capsys):
    here.edit(*FAULTS["card"][:3])
    assert main(["cards", "check", "--game=kites", "--json"]) == 1
    errors = json.loads(capsys.readouterr().out)["errors"]
    assert [error["card"] for error in errors] == ["tug", "long_run", "let_fly", "streamer"]


def test_a_server_logs_it_and_serves_the_rest(copy, monkeypatch):
    copy.edit(*FAULTS["import"][:3])
    monkeypatch.setenv("PYTHONPATH", copy.environment["PYTHONPATH"])
    with fresh_server() as server, sdk.Lobby(server.as_host()) as lobby:
        names = {game.name for game in lobby.games()}
        left_out = [
            line["game"] for line in server.log() if "broken game left out" in line.values()
        ]
    assert ("astral" in names, "kites" in names, left_out) == (True, False, ["kites"])


@pytest.mark.parametrize("words", [["chess"], ["astral", "--players=3"], ["astral", "--games=0"]])
def test_unusable_arguments_are_not_a_failed_check(capsys, words):
    assert main(["games", "check", *words, "--json"]) == 2
    assert list(json.loads(capsys.readouterr().out)) == ["error"]
