"""`spellstack cards new`, and the layout of the JSON that it writes."""

import json
from dataclasses import replace

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spellstack
import support.parley  # noqa: F401 (registers the game)
from authoring.driving_tools import tool
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.authoring import starter_file
from spellstack_tools.output.json_writer import pretty


@pytest.mark.parametrize("game", [*BUILT_IN, "parley"])
def test_a_starter_passes_at_once(game, tmp_path):
    folder = tmp_path / "my set"
    made = tool("cards", "new", folder, "--game", game)
    assert f"spellstack cards test '{folder}/cards.json'" in made.out
    assert tool("cards", "check", folder, "--json").json["errors"] == []
    assert tool("cards", "test", folder, "--json").json["passed"] == 1

    written = json.loads((folder / "cards.json").read_text())
    jsonschema.validate(written, json.loads((folder / written["$schema"]).read_text()))
    [card] = written["cards"]
    assert card["id"] not in find_game(game).catalogue.cards
    played = spellstack.load(game, decks=folder / "cards.json")
    section, copies = ("omens", 1) if game in ("magemaster", "realm") else ("main", 4)
    assert played.setup.decks[0].sections[section][card["id"]] == copies


@pytest.mark.parametrize("game", ["metamancers", "astral"])
def test_a_duel_could_do_without_its_template(game, monkeypatch):
    monkeypatch.setattr(starter_file, "TEMPLATE", "absent")
    [deck] = starter_file.starter_for(find_game(game))["decks"]
    assert (deck["main"]["my_card"], sum(deck["main"].values())) == (4, 40)


def test_a_derived_starter_has_as_many_copies_as_the_game_allows():
    def two_at_most(sections):
        cards = sections["main"]
        return [("main", "too many") for card in cards if cards.count(card) > 2]

    [deck] = starter_file.starter_for(replace(find_game("parley"), check_deck=two_at_most))["decks"]
    assert deck["main"]["my_card"] == 2


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "metamancers.schema.json").write_text("my schema")
    assert tool("cards", "new", tmp_path).status == 0
    (tmp_path / "cards.json").write_text("my cards")
    again = tool("cards", "new", tmp_path)
    assert (again.status, "there already" in again.err) == (2, True)
    assert {path.read_text() for path in tmp_path.iterdir()} == {"my cards", "my schema"}


def test_an_unknown_game_makes_no_folder(tmp_path):
    assert 'mean "astral"' in tool("cards", "new", tmp_path / "set", "--game", "astrl").err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_layout_is_that_of_the_templates(game):
    text = (find_game(game).folder / starter_file.TEMPLATE).read_text()
    assert pretty(json.loads(text)) == text


TEXT = st.text('a "\\\n,:{]\u00e9\u2028\U0001f525')  # What JSON or its layout treats apart.


@settings(max_examples=50)
@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | TEXT,
        lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
        max_leaves=30,
    )
)
def test_the_layout_changes_no_value_and_no_order(value):
    assert json.dumps(json.loads(pretty(value))) == json.dumps(value)
