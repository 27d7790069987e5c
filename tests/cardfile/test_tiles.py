"""Tiles of one's own: what is refused, a city board, and that they go wherever their game does."""

import json
import re
from pathlib import Path

import pytest

import spellstack
from spellstack.games.realm import GAME
from spellstack.games.realm.parsing import tile_file
from spellstack.testing.card_suite import Suite

PAGE = (Path(__file__).parents[2] / "docs/reference/maps.md").read_text(encoding="utf-8")
_, HEX, CITY = re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)
TEXT = (GAME.folder / "maps/marches.json").read_text(encoding="utf-8")


def with_side_boards(folder, boards, **more):
    content = json.loads(TEXT) | more
    content["components"]["tiles"] |= {"name": "Mine", "side_boards": boards}
    (path := folder / "tiles.json").write_text(json.dumps(content))
    return path


def written(folder, *changes):
    text = TEXT
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    (path := folder / "tiles.json").write_text(text)
    return path


def problems(path):
    lines = path.read_text().splitlines()
    return [(lines[each.line - 1].strip(), each.message) for each in Suite([path]).all_problems()]


def test_the_manual_shows_a_real_hex_and_names_every_key():
    assert json.loads(HEX) in json.loads(TEXT)["components"]["tiles"]["hexes"]
    shapes = (tile_file.SHAPE, tile_file.TILE, tile_file.ENCHANTED_SIDE, tile_file.SIDE_BOARD)
    assert [key for shape in shapes for key in shape.fields if f"`{key}`" not in PAGE] == []


@pytest.mark.rule("R24", "R27")
def test_with_a_city_board_the_city_is_its_gate_and_the_board_is_gray(tmp_path):
    given = {"step": "move", "features": ["city"], "wimpy_deck": ["sword"], "rolls": [1, 1]}
    given |= {"p1": {"at": "Amber Vale 5", "lives": 1}, "p2": {"missed_turns": 1}}
    a_step = ["p1 pass", "p2 pass"]
    steps = [
        "p1 accept",
        {"expect": {"p1": {"at": "Lamp Street 1", "lives": 1, "extra_turn": 1}}},
        *a_step,
        "p1 move Lamp Street 2",
        {"expect": {"p1": {"play": []}}},
        *a_step,
        "p1 move Lamp Street 1",
        "p1 accept",
        {"expect": {"p1": {"at": "Amber Vale 5"}}},
    ]
    scenarios = [{"name": "to town", "given": given, "steps": steps}]
    path = with_side_boards(tmp_path, [json.loads(CITY)], scenarios=scenarios)
    assert [scenario.run() for scenario in Suite([path]).scenarios()] == [None]


@pytest.mark.rule("R27")
def test_with_no_city_board_the_city_has_an_alchemist_and_a_doctor(tmp_path):
    p1 = {"at": "Amber Vale 5", "lives": 3, "gold": 0, "play": ["sword", "axe", "helmet", "mule"]}
    steps = [
        {"illegal": "p1 choose mule"},
        "p1 choose sword, axe",
        {"illegal": "p1 choose 2"},
        "p1 choose 1",
        {"expect": {"p1": {"lives": 4, "gold": 1, "play": ["helmet", "mule"]}}},
    ]
    given = {"step": "move", "features": ["city"], "p1": p1}
    path = with_side_boards(
        tmp_path, [], scenarios=[{"name": "it", "given": given, "steps": steps}]
    )
    assert [scenario.run() for scenario in Suite([path]).scenarios()] == [None]


@pytest.mark.rule("R11")
def test_a_character_whose_side_board_is_missing_rolls_for_a_dwelling(tmp_path):
    deck = {"id": "mine", "name": "Mine", "character": {"clock_mender": 1}}
    path = with_side_boards(tmp_path, [], decks=[deck])
    view = spellstack.load("realm", cards=[path], decks=["mine", "mine"]).new(1).view()
    homes = {spot.place for spot in view.board.spots if "dwelling" in spot.tags}
    assert [card.place in homes for card in view.zone("play").cards] == [True, True]


def test_a_saved_state_outlives_its_tile_file(tmp_path):
    path = with_side_boards(tmp_path, [json.loads(CITY)])
    state = spellstack.load("realm", cards=[path]).new(1)
    path.unlink()
    copy = spellstack.load("realm").loads(state.dumps())
    assert copy.view().board == state.view().board
    assert (copy.view().board.name, len(copy.view().board.tiles)) == ("Mine", 21)


def test_paths_may_have_commas_either_end_first_and_any_letter_case(tmp_path):
    path = written(tmp_path, "2-W 4-NW 3-E 5-SE 2-4", "w-2, NW-4,3-e  5-Se 2-4")
    mine, ours = (spellstack.load("realm", cards=cards).new(1) for cards in ([path], []))
    for state in (mine, ours) * 2:
        state.apply(state.options()[0])
    assert mine.view().board == ours.view().board


@pytest.mark.parametrize(
    ("changes", "line", "message"),
    [
        (("2-4 4-1 3-6", "2-4 4-7 3-6"), "4-7", 'no clearing "7" here; it has 1, 2, 3, 4, 5, 6'),
        (("2-4 4-1 3-6", "2-4 4-N 3-6"), "4-N", '"4-N" leads to no edge; they are NE, E, SE'),
        (("2-4 4-1 3-6", "2-4-1 3-6"), "2-4-1", '"2-4-1" is no path: write two clearings'),
        (("2-4 4-1 3-6", "2-4 4-4 3-6"), "4-4", "4-4 leads nowhere"),
        (("2-4 4-1 3-6", "2-4 4-2 3-6"), "4-2", "2 and 4 are joined already"),
        (("2-4 4-1 3-6", "2-4 1-W 3-6"), "1-W", "two roads lead to the edge W"),
        (('"hidden": "1-2"', '"hidden": "1-NE"'), "1-NE", 'so it belongs in "paths"'),
        (("5-SE 2-1 1-4", "5-SW 2-1 1-4"), "5-SW", "the green has E SE W NW, and this E SW W NW"),
        (("2-4 4-1 3-6 6-5", "2-4 4-1 3-5"), "4-1 3-5", "clearing 6 has no path to any edge"),
        (('"region": "gold"', '"region": "golden"'), "golden", 'did you mean "gold"?'),
        (('"5": "purple", ', ""), '"region"', "clearing 5 has no region"),
        (('"kind": "woods"', '"kind": "wood"'), '"wood"', 'did you mean "woods"?'),
        (('"kind": "woods"', '"kind": "cave"'), '"hexes"', "5 cave hexes and 4 cave counters"),
        (('"Wormways"', '"Echo hollow"'), "Echo hollow", "there is a tile called"),
        (('"Wormways"', '"Cave 2"'), "Cave 2", "no digit"),
        (("[1, 2, 4]", "[1, 2, 4, 7]"), "Thorn", "different numbers from 1 to 6"),
        (('"caves": [3]', '"caves": [5]'), "caves", "clearing 5 is a mountain already"),
        (('"caves": [3]', '"cave": [3]'), "cave", 'did you mean "caves"?'),
        (
            ("1-2 2-3 3-4 4-6 5-6", "2-3 3-4 4-6", "1-4 2-5", "2-5"),
            "{",
            "first tile must be joined",
        ),
        (("3-5 5-6 6-7", "5-6 6-7 1-E"), "1-E", "a side board has no edges"),
        (("3-5 5-6 6-7", "3-5"), "3-5", "space 6 has no path to the entrance"),
        (("4-8 8-1", "4-8 1-8"), "1-8", "space 2 has no path to the entrance"),
        (
            ("2-3 3-4 4-5 5-6 6-7 7-4", "3-2 3-4 4-5 5-6 6-7 7-4"),
            "3-2",
            "3 has no path from the entrance",
        ),
        (("4-8 8-1", "4-8 8-1 1-8"), "1-8", "1 and 8 are joined already"),
        (('"worn_stair"', '"worn_stairs"'), "worn_stairs", 'did you mean "worn_stair"?'),
        (('"1": "worn_stair", ', "", ', "7": "reliquary"', ""), "{", "nobody could leave it"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, changes, line, message):
    found_line, found = problems(written(tmp_path, *changes))[0]
    assert line in found_line
    assert message in found


def test_a_mistake_in_each_of_two_tiles_is_found(tmp_path):
    assert len(problems(written(tmp_path, "2-4 4-1 3-6", "2-9", "1-NW 2-E 4-SW 1-2", "x"))) == 2


def test_each_mistake_in_one_tile_is_found_and_none_that_follows_from_them(tmp_path):
    tile = json.loads(HEX) | {"name": "Cave 2", "kind": "wood"}
    tile["green"]["paths"] = "1-9"
    tile["enchanted"]["region"] = "golden"
    content = json.loads(TEXT)
    content["components"]["tiles"]["hexes"][1] = tile
    (path := tmp_path / "tiles.json").write_text(json.dumps(content, indent=1))
    keys = [line.partition(":")[0] for line, _ in problems(path)]
    assert keys == ['"name"', '"kind"', '"paths"', '"region"']


def test_tiles_that_cannot_be_laid_are_refused(tmp_path):
    content = json.loads(TEXT)
    for tile in content["components"]["tiles"]["hexes"]:
        paths = " ".join(f"{tile['clearings'][0]}-{end}" for end in [*tile["clearings"][1:], "E"])
        tile["green"], tile["enchanted"] = {"paths": paths}, {"paths": paths, "region": "gold"}
    (path := tmp_path / "tiles.json").write_text(json.dumps(content))
    assert "could not be laid in 200 deals" in problems(path)[0][1]


def test_more_tiles_than_places_can_name_are_refused(tmp_path):
    content = json.loads(TEXT)
    content["components"]["tiles"]["hexes"] += [json.loads(HEX)] * 10
    (path := tmp_path / "tiles.json").write_text(json.dumps(content))
    assert "room for 32 hexes and side boards" in problems(path)[0][1]


def test_cards_that_would_make_the_game_unwinnable_are_refused(tmp_path):
    bare = {"type": "feature", "hex": "cave", "clearing": 6}
    cards = [{"id": name, "name": name, **bare} for name in ("crypt", "mines")]
    (path := tmp_path / "a.json").write_text(json.dumps({"format": 1, "cards": cards}))
    with pytest.raises(spellstack.CardFileError, match="no feature lets a character win"):
        spellstack.load("realm", cards=[path])


def event(*effects):
    return {"type": "event", "effects": list(effects)}


def table(*keys):
    return event({"do": "table", "rows": {key: [] for key in keys}})


@pytest.mark.parametrize(
    ("card", "message"),
    [
        (table("one"), '"one" is no result'),
        (table("3-1"), "is backwards"),
        (table("1-3", "3 or more"), "overlaps the one for 1 to 3"),
        (table("7"), "never comes up: the results go from 1 to 6"),
        (event({"do": "fight", "card": "sword"}), "expected an enemy or spirit"),
        (event({"do": "heal", "price": 1, "amount": 2}), 'healing at a price has no "amount"'),
        (
            {**event({"do": "draw"}), "type": "spell"},
            "belongs in the effects of a card that is met",
        ),
        ({"type": "place", "abilities": [{"effects": [{"do": "heal"}]}]}, "nobody holds a card"),
        ({"type": "feature", "clearing": 2}, '"hex" is missing'),
        ({"type": "feature", "hex": "cave", "dwelling": True}, "a counter is a dwelling if"),
        ({"type": "object", "armour": 7}, "from 1 to 6"),
        (event({"do": "move_away", "who": "you", "on": "self"}), '"who" or "on", not both'),
    ],
)
def test_a_mistake_in_one_of_the_realms_own_words_is_named(tmp_path, card, message):
    cards = [{"id": "mine", "name": "Mine", **card}]
    (path := tmp_path / "a.json").write_text(json.dumps({"format": 1, "cards": cards}))
    with pytest.raises(spellstack.CardFileError, match=re.escape(message)):
        spellstack.load("realm", cards=[path])
