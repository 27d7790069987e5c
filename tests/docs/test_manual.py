"""What the manual quotes and lists is so."""

import re
from importlib import import_module

import pytest
from transitions.extensions import GraphMachine

import spellstack
from arena.runs import arena
from authoring.driving_tools import tool
from docs.following import PAGES, ROOT, blocks
from spellstack.loading.registry import BUILT_IN, find_game
from support.command import run


def test_the_readme_quotes_a_real_duel():
    assert blocks("README.md", "text")[0] in run("duel", "--seed", "3").stdout


def test_the_readme_bot_finishes_a_duel(tmp_path):
    bot = tmp_path / "mybot.py"
    bot.write_text(blocks("README.md", "python")[0])
    result = tool("duel", bot, "greedy", "--seed", "1", "--json").json
    assert result["reason"] == "defeat"


def test_the_readme_card_is_sound(tmp_path):
    file = tmp_path / "cards.json"
    file.write_text(f'{{"format": 1, "cards": [{blocks("README.md", "json")[0]}]}}')
    assert tool("cards", "check", file, "--json").json == {"cards": 1, "errors": [], "warnings": []}


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_diagram_is_the_turn_machine(name):
    chart = import_module(f"spellstack.games.{name}.chart")
    drawn = chart.turn_machine(GraphMachine, graph_engine="mermaid").get_graph().draw(None)

    def arrows(diagram):
        return {line.strip() for line in diagram.splitlines() if "-->" in line}

    assert arrows(drawn) in map(arrows, blocks("docs/architecture.md", "mermaid"))


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_option_is_listed_with_its_default(name):
    page = (ROOT / "docs/reference/names.md").read_text(encoding="utf-8")
    games = rf"(all|[\w, ]*{name}[\w, ]*)"
    for setting in find_game(name).rules.settings:
        row = rf"\| `{setting.name}` \| {games} \| {str(setting.default).lower()} \|"
        assert re.search(f"{row} {re.escape(setting.about)} ", page), setting.name


def test_every_public_member_of_a_state_is_listed():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    members = [name for name in dir(spellstack.State) if not name.startswith("_")]
    assert [name for name in members if not re.search(rf"[`.]{name}\b", page)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_headings_find_them(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8")):
        text = (page.parent / (file or page.name)).read_text("utf-8").lower()
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], file


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_the_entrants_file_makes_a_competition(tmp_path):
    (tmp_path / "cup.json").write_text(blocks("docs/arena.md", "json")[0])
    flags = ("--games=2", "--wait=0.1", "--listen=127.0.0.1:0", "--option=turn_limit=1")
    report = arena(tmp_path, "--entrants=cup.json", *flags)
    del report["said"]
    assert report["endings"] == {"forfeit": 4, "limit": 2}
    page = (ROOT / "docs/reference/json.md").read_text(encoding="utf-8")
    keys = [*report, *report["standings"][0]]
    assert [key for key in keys if not re.search(rf"[`.]{key}[`.[]", page)] == []
