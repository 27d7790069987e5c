"""A map of one's own: what is refused, and that it goes wherever its game does."""

import json
import pickle
import re
from pathlib import Path

import pytest

import spellstack
from spellstack.games.magemaster.board.hex_map import BY_SIGN
from spellstack.games.magemaster.parsing import map_file
from spellstack.server.card_registry import CardRegistry
from spellstack.server.limits import Limits
from spellstack.testing.card_suite import Suite

PAGE = (Path(__file__).parents[2] / "docs/reference/maps.md").read_text(encoding="utf-8")
TEXT = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]


def written(folder, *changes, text=TEXT):
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    (path := folder / "map.json").write_text(text)
    return path


def problems(path):
    lines = path.read_text().splitlines()
    return [(lines[each.line - 1].strip(), each.message) for each in Suite([path]).all_problems()]


def test_the_manuals_map_replaces_ours_and_can_be_played(tmp_path):
    game = spellstack.load("magemaster", cards=[written(tmp_path)], players=4)
    assert (game.board.name, game.board.columns, len(game.board.spots)) == ("Twin Shores", 9, 43)
    assert "its map replaces the built-in one" in game.notices[0]
    state = game.new(1)
    assert [card.place for card in state.view().zone("play").cards] == [0, 44, 8, 36]
    state.playout(1)


def test_a_saved_state_outlives_its_map_file(tmp_path):
    state = spellstack.load("magemaster", cards=[path := written(tmp_path)]).new(1)
    path.unlink()
    for copy in (
        spellstack.load("magemaster").loads(state.dumps()),
        pickle.loads(pickle.dumps(state)),
    ):
        assert (copy.game.board.name, copy.digest()) == ("Twin Shores", state.digest())


def test_a_map_can_be_uploaded():
    library = CardRegistry()
    rules = library.rules("magemaster", 2, {}, False, False)
    assert library.game_with_uploads(rules, [], [("", TEXT)], Limits()).board.name == "Twin Shores"
    assert library.game(rules, []).board.name == "The Five Fires"


@pytest.mark.parametrize(
    ("changes", "line", "message"),
    [
        (("T . f V", "T . x V"), '"T . x V', 'hex 3 of this row is "x"; expected: . road'),
        (("T . f V", "T f V"), '"T f V', "this row has 8 hexes, and others have 9"),
        (("T . f V", "T" + " ." * 20 + " f V"), '"T . .', "a row has 1 to 26 hexes, not 28"),
        (('"rows": [', '"rows": [' + '"T",' * 40), '"rows"', "a map has 1 to 40 rows, not 45"),
        (('"rows": [', '"rows": [' + '"T",' * 20_000), '"map"', "larger than the limit of 64 KiB"),
        (('"rows"', '"row"'), '"row"', 'did you mean "rows"'),
        (('"map"', '"maps"'), '"maps"', 'did you mean "map"'),
        (('"magemaster"', '"astral"'), '"map"', "astral has no components"),
        (("T . f V", ". . f V"), '"rows"', 'a map has 4 towns ("T"), not 3'),
        (("T . f V", "T . f f"), '"rows"', "cannot be won: it needs 5 volcanoes"),
        (("T . f V", "T = f V"), '"T = f', "the bridge at B1 does not join two landmasses"),
        (('"A2"', '"Z9": "armoury", "A2"'), '"Z9"', 'there is no hex "Z9"'),
        (('"A2"', '"B1": "armoury", "A2"'), '"B1"', "B1 is road: a special location needs"),
        (("T . f V", "T * f V"), '"T * f', 'B1 is a "*", and "locations" does not say'),
        (("north_market", "north_markt"), '"A2"', 'did you mean "north_market"'),
        (("north_market", "dagger"), '"A2"', "dagger is of type item, not location"),
        (("north_market", "magician"), '"A2"', "magician is on the map already"),
        (("power_orb", "armoury"), '"locations"', 'cannot be won: no location has the role "orb"'),
        (
            ('"magician"', '"armoury"'),
            '"locations"',
            "cannot be won: none of its locations sells a",
        ),
        (
            ("north_market", "tannery"),
            '"locations"',
            "cannot be won: its shops sell 0 of the 3 kinds",
        ),
        (("~ V . d", "~ V d d"), '"T . f V', "to the volcano at F1 and back alive"),
    ],
)
def test_a_mistake_is_told_once_with_its_line(tmp_path, changes, line, message):
    ((found_line, found),) = problems(written(tmp_path, *changes))
    assert found_line.startswith(line), found_line
    assert message in found


@pytest.mark.parametrize(("middle", "is_winnable"), [(". ~ .", True), ("~ ~ .", False)])
def test_one_hex_of_water_can_be_crossed_and_two_cannot(tmp_path, middle, is_winnable):
    path = written(tmp_path, "f * . . = . V", f"f * . {middle} V", "d o *", ". o *")
    found = [message for _, message in problems(path)]
    assert any("to the town at I1 and back alive" in each for each in found) != is_winnable


@pytest.mark.parametrize(
    ("changes", "is_winnable"),
    [((), False), (("T o o", "T . o"), True), (("armoury", "tannery"), False)],
    ids=["no deck", "one road hex", "a tannery, with nothing to kill"],
)
@pytest.mark.rule("G21", "G23")
def test_a_map_must_yield_the_gold_for_the_quest(tmp_path, changes, is_winnable):
    raw = json.loads(TEXT)
    chart = raw["components"]["map"]
    chart["rows"] = ["T o o o o o T", "* * * * * * *", "T V V V V V T"]
    shops = [*chart["locations"].values(), "armoury"]
    chart["locations"] = {f"{column}2": shop for column, shop in zip("ABCDEFG", shops, strict=True)}
    found = [message for _, message in problems(written(tmp_path, *changes, text=json.dumps(raw)))]
    assert len(found) == (not is_winnable)
    assert all("gold, a player starts with 400, and no location or deck" in each for each in found)


def test_cards_that_spoil_the_map_are_refused(tmp_path):
    card = {"id": "arch_mages_tomb", "name": "Rubble", "type": "location"}
    text = json.dumps({"format": 1, "game": "magemaster", "cards": [card]})
    ((_, message),) = problems(written(tmp_path, text=text))
    assert message.startswith("these cards spoil the map: this map cannot be won")


def test_two_maps_are_one_too_many(tmp_path):
    (tmp_path / "other.json").write_text(TEXT)
    with pytest.raises(spellstack.CardFileError, match="a game has one map"):
        spellstack.load("magemaster", cards=[written(tmp_path), tmp_path / "other.json"])


def test_the_manual_has_each_terrain_and_limit():
    for sign, terrain in BY_SIGN.items():
        cost = f" {terrain.cost}M " if terrain.cost else " "
        penalty = f" {terrain.penalty} " if terrain.penalty else " "
        assert f"| `{sign}` | {terrain.name} |{cost}|{penalty}|" in PAGE
    assert f"{map_file.MAX_COLUMNS} columns, {map_file.MAX_ROWS} rows" in PAGE
