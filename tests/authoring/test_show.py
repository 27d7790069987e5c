"""`spellstack cards show`: searching, the cards' faces and the sheet to print."""

import json
import re

import pytest

import support.parley  # noqa: F401 (registers the game)
from authoring.driving_tools import tool
from cardfile.samples import creature, deck_with, spell, write


def found(*arguments):
    return {card["id"]: card for card in tool("cards", "show", *arguments, "--json").json["cards"]}


@pytest.fixture
def mine(tmp_path):
    cards = [
        spell(name="Éclair d'Été", cost={"iron": 1, "any": "x"}, melt={"gold": 2}, flavor="Hot."),
        creature(subtypes=["beast"], keywords=["taunt", "powered 2"]),
        creature(id="newt", name="Newt"),
    ]
    return write(tmp_path, cards=cards, decks=[deck_with("test_zap")])


def test_a_card_is_shown_whole(mine):
    lines = tool("cards", "show", mine, "eclair").out.splitlines()
    assert lines[:3] == [
        "Éclair d'Été (test_zap)",
        "  Spell | Cost: 1 iron + X any | Melt: 2 gold",
        "  Draw a card.",
    ]
    assert lines[-1] == "  ~ Hot."
    assert "Beast | Cost: 0 | Attack 1, health 2, defense 0" in tool("cards", "show", mine).out


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        ([], ["test_zap", "test_newt", "newt"]),
        (["NEWT"], ["newt", "test_newt"]),
        (["test", "newt"], ["test_newt"]),
        (["newt", "test_zap"], ["newt", "test_zap"]),
        (["a", "card", "DRAW"], ["test_zap"]),
        (["taunt"], ["test_newt"]),
        (["--type", "Beast", "--type", "spell"], ["test_zap", "test_newt"]),
        (["--type", "creature", "--keyword", "powered"], ["test_newt"]),
        (["--keyword", "powered 3"], []),
    ],
)
def test_a_search(mine, arguments, ids):
    assert list(found(mine, *arguments)) == ids


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["test", "nwet"], 1, 'did you mean "Test Newt"?'),
        (["nwet", "--type", "spell"], 1, 'No card matches "nwet"'),
        (["--keyword", "tuant"], 2, 'did you mean "taunt"?'),
        (["--type", "creture"], 2, 'did you mean "creature"?'),
        (["absent.json"], 2, "no such file"),
        (["--game", "astral", "--deck", "kiln_rush"], 2, "unknown deck"),
    ],
)
def test_a_search_that_finds_nothing_says_why(mine, arguments, status, message):
    done = tool("cards", "show", *([] if "--deck" in arguments else [mine]), *arguments)
    assert (done.status, done.out, message in done.err) == (status, "", True), done.err


def test_the_source_of_a_card_is_a_card_file(mine, tmp_path):
    printed = tool("cards", "show", mine, "eclair", "--source")
    assert printed.json["cards"] == json.loads(mine.read_text("utf-8"))["cards"][:1]
    (tmp_path / "copy.json").write_text(printed.out)
    assert found(tmp_path / "copy.json") == found(mine, "eclair")
    other = tmp_path / "astral.json"
    other.write_text(json.dumps({"format": 1, "game": "astral", "cards": [spell()]}))
    assert "pick one with --game" in tool("cards", "show", mine, other, "--source").err


@pytest.mark.parametrize(("card", "said"), [("dagger", "slot"), ("armour", "beetle shell")])
def test_a_heading_does_not_repeat_the_text(card, said):
    first, *_ = tool("cards", "show", "--game", "magemaster", card).out.split("\n\n")
    assert first.lower().count(said) == 1


def test_every_game_has_faces():
    assert found("noon", "lance", "--game", "astral")["noon_lance"]["cost"] == "X mana"
    assert found("--game", "parley", "--type", "ally")["guard"]["stats"] == {"health": 3}


def test_a_deck_has_its_copies_and_tokens_on_the_sheet(tmp_path):
    cards = found("--deck", "wildwood", "--html", tmp_path / "sheet.html")
    assert (cards["acorn_courier"]["copies"], cards["wolf_cub"]["section"]) == (3, "tokens")
    pages = (tmp_path / "sheet.html").read_text("utf-8").split("<section")[1:]
    total = sum(card["copies"] for card in cards.values())
    assert [page.count("<article") for page in pages] == [9, 9, 9, 9, total - 36]
    assert "".join(pages).count(">Acorn Courier</h2>") == 3


def test_on_the_sheet_text_stays_text_and_long_text_shrinks(tmp_path):
    wordy = spell(*[{"do": "draw"}] * 300, id="wordy", flavor="<script>alert(1)</script>")
    path = write(tmp_path, cards=[spell(name="<b>&"), wordy])
    done = tool("cards", "show", path, "--html", tmp_path / "sheet.html")
    page = (tmp_path / "sheet.html").read_text("utf-8")
    assert ("<script" in page, "&lt;b&gt;&amp;" in page) == (False, True)
    short, long = map(float, re.findall(r'"body" style="font-size: ([\d.]+)mm', page))
    assert long < short / 2
    assert done.err.startswith("wordy has so much text")


def test_the_sheet_never_replaces_a_card_file(mine):
    before = mine.read_bytes()
    assert tool("cards", "show", "--html", mine).status == 2
    assert mine.read_bytes() == before


def test_a_card_is_shown_with_its_other_faces_and_its_own_type(tmp_path):
    giant = creature(id="giant", faces=["stomp"], keeps="rage", also="artifact")
    walker = {"id": "walker", "name": "Walker", "type": "custom", "subtypes": ["wanderer"]}
    walker |= {"counters": {"loyalty": 3}, "health_counters": "loyalty"}
    file = tmp_path / "cards.json"
    file.write_text(
        json.dumps({"format": 1, "cards": [spell(id="stomp", token=True), giant, walker]})
    )
    shown = tool("cards", "show", file).out
    assert re.findall(r"^( *)[\w ]+ \((\w+)\)$", shown, re.MULTILINE) == [
        ("", "giant"),
        ("  ", "stomp"),
        ("", "walker"),
    ]
    assert "  Wanderer | Cost: 0 | Health 3\n" in shown
    assert re.findall("Faces|Keeps|Also:|Health counters", shown) == []
    source = json.loads(tool("cards", "show", file, "giant", "--source").out)
    assert [card["id"] for card in source["cards"]] == ["giant", "stomp"]
