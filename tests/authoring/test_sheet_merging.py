"""An import when the card file has been edited since the export."""

import json
import shutil
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from authoring.driving_tools import tool
from authoring.exporting import Exported, parsed
from cardfile.samples import creature, deck_with, spell, write
from formats.samples import unpacked
from spellstack_tools.authoring.sheet.merge import UNKNOWN, Merge, differ

BOLT = {"do": "damage", "on": "opponent", "amount": 3}
DRAW = {"do": "draw", "amount": 1}
GAIN = {"do": "heal", "on": "you", "amount": 1}
ZAP, NEWT = 2, 3  # Their rows.
BASE = "(as exported)"


@pytest.fixture
def sheet(tmp_path):
    return Exported(
        tmp_path,
        about="Mine.",
        cards=[spell(BOLT, DRAW), creature(attack=2, health=2, keywords=["powered 2"])],
        decks=[deck_with("test_zap")],
        scenarios=[{"name": "one", "steps": []}, {"name": "one", "steps": ["settle"]}],
    )


def edit(sheet, card, **keys):
    """In the file. Gives all that the file then holds."""
    value = parsed(sheet.file)
    value["cards"][card - ZAP] |= keys
    sheet.file.write_text(json.dumps(value))
    return value


def drop_column(sheet, heading):
    at = sheet.rows[0].index(heading)
    sheet.rows = [row[:at] + row[at + 1 :] for row in sheet.rows]


def newt(sheet):
    return parsed(sheet.file)["cards"][1]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_untouched_sheet_undoes_nothing(sheet):
    value = edit(sheet, ZAP, effects=[DRAW], flavor="New.")
    value["cards"][1] = creature(id="other", name="Other")
    del value["about"], value["decks"], value["scenarios"][0]
    sheet.file.write_text(json.dumps(value))
    before = contents(sheet.file.parent)
    done = tool("cards", "import", sheet.csv, "--json")
    assert (done.status, done.json["newer"], done.json["kept"]) == (0, ["test_zap"], ["other"])
    assert 'card "test_newt" has been deleted' in done.err
    assert contents(sheet.file.parent) == before


@pytest.mark.parametrize("delimiter", ",;\t")
def test_both_sides_edits_survive_sorting_and_deleted_rows(sheet, delimiter):
    edit(sheet, NEWT, health=7, keywords=["taunt", "powered 2"])
    value = edit(sheet, ZAP, effects=[GAIN, BOLT, DRAW])
    sheet.set(NEWT, "attack", "5")
    sheet.set(NEWT, "number 1", "3")
    sheet.set(ZAP, "number 1", "4")
    sheet.rows[1:] = [row for row in sheet.rows[:0:-1] if row[0] != "deck"]
    assert sheet.bring_back(delimiter=delimiter).status == 0
    value["cards"][1] |= {"attack": 5, "keywords": ["taunt", "powered 3"]}
    value["cards"][0]["effects"][1] = {**BOLT, "amount": 4}
    assert parsed(sheet.file) == value


@pytest.mark.parametrize(
    ("row", "heading", "text", "keys", "message"),
    [
        (NEWT, "attack", "5", {"attack": 4}, "attack is 5 here and 4 in"),
        (NEWT, "number 1", "4", {"keywords": []}, 'keywords is "powered 4" here and left out'),
        (
            ZAP,
            "number 2",
            "3",
            {"effects": [BOLT, {**DRAW, "amount": 2}]},
            "effects[1].amount is 3",
        ),
        (ZAP, "number 2", "3", {"effects": [BOLT]}, "effects is"),
    ],
)
def test_a_conflict_names_card_and_key_and_nothing_is_written(
    sheet, row, heading, text, keys, message
):
    value = edit(sheet, row, **keys)
    sheet.set(row, heading, text)
    sheet.set(NEWT, "health", "9")
    done = sheet.bring_back()
    assert (done.status, parsed(sheet.file)) == (1, value)
    assert f"card {value['cards'][row - ZAP]['id']}, cell" in done.out
    assert message in done.out
    assert sorted(sheet.file.parent.iterdir()) == [sheet.csv, sheet.file]


@pytest.mark.parametrize(("side", "attack"), [("sheet", 5), ("file", 4)])
def test_a_preference_settles_conflicts_alone_and_for_good(sheet, side, attack):
    edit(sheet, NEWT, attack=4, flavor="New.")
    sheet.set(NEWT, "attack", "5")
    sheet.set(NEWT, "health", "9")
    assert sheet.bring_back("--prefer", side).status == sheet.bring_back().status == 0
    assert [newt(sheet)[key] for key in ("attack", "health", "flavor")] == [attack, 9, "New."]


def test_the_same_change_on_both_sides_is_no_conflict(sheet):
    edit(sheet, NEWT, attack=5)
    sheet.set(NEWT, "attack", "5")
    assert sheet.bring_back("--json").json["same"] == ["test_zap", "test_newt"]


def test_a_card_deleted_in_the_file_and_tuned_in_the_sheet_is_a_conflict(sheet):
    sheet.file.write_text(json.dumps(sheet.before | {"cards": sheet.before["cards"][:1]}))
    sheet.set(NEWT, "attack", "5")
    [error] = sheet.bring_back("--json").json["errors"]
    assert (error["line"], "attack has changed" in error["message"]) == (NEWT, True)
    assert sheet.bring_back("--prefer", "sheet", "--json").json["added"] == ["test_newt"]


def test_one_sheet_can_be_tuned_and_imported_again_and_again(sheet):
    for attack in (3, 4, 2, 6):
        sheet.set(NEWT, "attack", str(attack))
        assert (sheet.bring_back().status, newt(sheet)["attack"]) == (0, attack)
    edit(sheet, NEWT, attack=1)
    assert (sheet.bring_back().status, newt(sheet)["attack"]) == (0, 1)


def test_a_new_export_owes_nothing_to_earlier_imports(sheet):
    sheet.set(NEWT, "attack", "3")
    sheet.bring_back()
    sheet.file.write_text(json.dumps(sheet.before))
    assert tool("cards", "export", sheet.file, "--force").status == 0
    edit(sheet, NEWT, attack=3)
    assert (tool("cards", "import", sheet.csv).status, newt(sheet)["attack"]) == (0, 3)


def test_one_copy_of_a_sheet_does_not_undo_another(sheet):
    theirs = shutil.copy(sheet.csv, sheet.csv.with_name("theirs.csv"))
    sheet.set(NEWT, "attack", "3")
    sheet.bring_back()
    assert tool("cards", "import", theirs, "-o", sheet.file).status == 0
    assert newt(sheet)["attack"] == 3


def test_a_copied_row_is_a_new_card(sheet):
    sheet.rows.insert(1, list(sheet.rows[NEWT - 1]))
    sheet.set(2, "id", "eft")
    sheet.set(2, "name", "Eft")
    assert sheet.bring_back("--json").json["added"] == ["eft"]
    sheet.file.write_text(json.dumps(sheet.before))
    assert (sheet.bring_back().status, parsed(sheet.file)) == (0, sheet.before)


def test_decks_and_the_files_own_keys_merge_too(sheet):
    at = sheet.rows[0].index("json")
    for row in sheet.rows:
        row[at] = row[at].replace("Mine.", "Ours.").replace('["settle"]', '["settle", "settle"]')
    sheet.rows[1:] = sheet.rows[:0:-1]
    value = edit(sheet, NEWT, attack=4)
    assert sheet.bring_back().status == 0
    value["about"], value["scenarios"][1]["steps"] = "Ours.", ["settle", "settle"]
    assert parsed(sheet.file) == value


def test_another_file_gets_every_card(sheet):
    other = write(sheet.file.parent, name="other.json", cards=[creature(id="eft", name="Eft")])
    assert sheet.bring_back("-o", other, "--json").json["added"] == ["test_zap", "test_newt"]


def test_a_file_deleted_from_a_folder_stays_deleted(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    kept = write(folder, name="a.json", cards=[spell()])
    gone = write(folder, name="b.json", cards=[creature()])
    tool("cards", "export", folder)
    gone.unlink()
    assert tool("cards", "import", tmp_path / "mine.csv").status == 0
    assert list(folder.iterdir()) == [kept]


@pytest.mark.parametrize("cell", ["base_eJw", "5", "base_é", "base_eJyrAgAAewB7"])
def test_a_spoilt_base_is_refused_at_its_cell(sheet, cell):
    sheet.set(NEWT, BASE, cell)
    [error] = sheet.bring_back("--json").json["errors"]
    assert (error["line"], error["column"]) == (NEWT, sheet.rows[0].index(BASE) + 1)


def test_a_sheet_that_has_lost_its_bases_guesses_nothing(sheet):
    value = edit(sheet, NEWT, attack=4)
    drop_column(sheet, BASE)
    assert (sheet.bring_back().status, parsed(sheet.file)) == (1, value)


def test_a_sheet_made_by_hand_is_applied_once(sheet):
    sheet.rows = [["id", "name", "attack"], ["test_newt", "Test Newt", "5"]]
    assert (sheet.bring_back().status, newt(sheet)["attack"]) == (0, 5)
    edit(sheet, NEWT, attack=4)
    assert (sheet.bring_back().status, newt(sheet)["attack"]) == (0, 4)


@pytest.mark.parametrize("change", ["tuned", "deleted"])
def test_a_sheet_of_the_first_release_undoes_nothing(tmp_path, change):
    path, file = unpacked("set.csv", tmp_path), unpacked("set.json", tmp_path)
    exported, value = parsed(file), parsed(file)
    if change == "tuned":
        value["cards"][-1]["flavor"] = "New."
    else:
        del value["cards"][-1]
    file.write_text(json.dumps(value))
    done = tool("cards", "import", path)
    assert (done.status, parsed(file)) == (1, value)
    assert f"card {exported['cards'][-1]['id']}, " in done.out
    assert tool("cards", "import", path, "--prefer", "sheet").status == 0
    assert parsed(file) == exported
    file.write_text(json.dumps(value))
    tool("cards", "import", path)  # It now has the last import to go by.
    assert parsed(file) == value


@pytest.mark.parametrize("content", ["{", '{"format": 2}', '{"format": 1, "sheets": []}'])
def test_an_unreadable_history_is_named_and_kept(sheet, content):
    history = write(sheet.file.parent, content, ".cards.json.imported")
    done = sheet.bring_back()
    assert (done.status, history.name in done.err, history.read_text()) == (2, True, content)


KEYS = st.sampled_from(["do", "amount", "targets", "keywords"])
VALUES = st.recursive(
    st.sampled_from([1, 2, True, "a", "a 1", "a 2"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
ENTRIES = st.dictionaries(KEYS, VALUES, max_size=3)


@given(ENTRIES, ENTRIES, ENTRIES)
def test_the_laws_of_a_merge(base, one, other):
    before = deepcopy((base, one, other))
    for sides in ((one, base), (base, one), (one, one)):
        merge = Merge(base, *sides, prefers_sheet=False)
        assert (differ(merge.value, one), merge.conflicts) == (False, [])
    merge, mirror = Merge(base, one, other, True), Merge(base, other, one, False)
    assert len(merge.conflicts) == len(mirror.conflicts)
    blind = Merge(UNKNOWN, one, other, prefers_sheet=True)
    assert (differ(blind.value, one), bool(blind.conflicts)) == (False, differ(one, other))
    assert (base, one, other) == before
