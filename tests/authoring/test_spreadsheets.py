"""`spellstack cards export` and `cards import`."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import support.parley  # noqa: F401 (registers the game)
from authoring.driving_tools import tool
from authoring.exporting import Exported, parsed, table_of
from cardfile.samples import creature, deck_with, spell, write
from spellstack.cardfile.control_characters import spelled_out
from spellstack.cardfile.files import find_files
from spellstack.loading.registry import BUILT_IN, find_game

BOLT = {"do": "damage", "on": "opponent", "amount": 3}
KEYWORD = {"id": "spiky", "reminder": "Ow.", "abilities": [{"as": "draw", "effects": [BOLT]}]}


@pytest.fixture
def sheet(tmp_path):
    return Exported(
        tmp_path,
        about="Mine.",
        cards=[
            spell(BOLT, name="Éclair", cost={"any": 2}, flavor="Hot; very, hot."),
            creature(keywords=["spiky", "powered 2"]),
        ],
        keywords=[KEYWORD],
        decks=[deck_with("test_zap")],
        scenarios=[{"name": "one", "steps": []}, {"name": "one", "steps": ["settle"]}],
    )


@pytest.mark.parametrize("game", [*BUILT_IN, "parley"])
def test_all_built_in_files_come_back_as_they_were(game, tmp_path):
    path, folder = tmp_path / "all.csv", find_game(game).folder
    assert tool("cards", "export", "--game", game, "-o", path).status == 0
    assert tool("cards", "import", path, "-o", tmp_path / "back").status == 0
    originals = {file.relative_to(folder): parsed(file) for file in find_files([folder])}
    assert {name: parsed(tmp_path / "back" / name) for name in originals} == originals

    header, *rows = table_of(path)
    assert len(header) < 80
    cards = [dict(zip(header, row, strict=True)) for row in rows if row[0] == "card"]
    hidden = re.compile(r"[:\[,] ?-?\d|^\w+ \d")
    assert [c["id"] for c in cards if hidden.search(f"{c.get('keywords', '')}{c['json']}")] == []


def test_other_ways_to_be_played_come_back_and_their_numbers_can_be_tuned(tmp_path):
    cost = {"any": 1, "sacrifice": "creature", "if": "your turn", "and": {"health": 2}}
    cost |= {"optional": {"kicked": {"any": 3}}, "purge": {"is": "card", "in": "hand", "count": 2}}
    modes = [{"effects": [{"do": "draw"}]}] * 3
    giant = creature(id="giant", faces=["stomp"], face_down="mask", also=["artifact"], cost=cost)
    giant |= {"alternatives": [{"as": "free", "cost": {}}, {"cost": {"health": 77}}]}
    giant |= {"counters": {"rage": 1, "+1/+1": 2}, "keeps": ["rage"], "modes": modes, "choose": 2}
    mask = creature(id="mask", faces="stomp", keeps="rage", also="artifact", only_face_down=False)
    sheet = Exported(
        tmp_path, cards=[giant, mask, spell(id="stomp", modes=modes, choose={"at_most": 2})]
    )
    assert sheet.bring_back("-o", tmp_path / "back.json").status == 0
    assert parsed(tmp_path / "back.json") == sheet.before
    row = next(at for at, cells in enumerate(sheet.rows, 1) if "giant" in cells)
    sheet.set(row, sheet.rows[0][sheet.rows[row - 1].index("77")], "5")
    sheet.set(row, "counters.rage", "4")
    assert sheet.bring_back().status == 0
    tuned = parsed(sheet.file)["cards"][0]
    assert (tuned["alternatives"][1], tuned["counters"]["rage"]) == ({"cost": {"health": 5}}, 4)


ODD = ["=1+1", "+1", "-x", "@a", "'", "'Tis", "''=a", "007", "1e5", "3", "1,000", "TRUE", "no"]
ODD += [
    "May 5",
    " a",
    "a ",
    "a\r\nb",
    "a\nb",
    "\t=a",
    "a\0",
    "#1",
    '"a"',
    "a;=b",
    "\u2026",
    "\uff1d1",
]
TEXT = st.sampled_from(ODD) | st.text(min_size=1, max_size=12)


@settings(max_examples=25)
@given(st.lists(TEXT, min_size=1, max_size=4), st.integers(-9, 9), st.booleans())
@example(ODD, -1, False)
@example(ODD, 0, True)
def test_any_text_comes_back_and_none_is_a_formula(tmp_path_factory, texts, number, is_bare):
    prose, texts = [spelled_out(text, "flavor") for text in texts], spelled_out(texts)
    change = {"do": "modify", "on": "self", "stat": "attack", "add": number or 1}
    cards = [
        creature(
            id=f"card_{at}",
            name=text,
            flavor=prose[at],
            subtypes=text if is_bare else [text, "beast"],
            keywords="powered 2" if is_bare else [],
            cost={} if is_bare else {"any": 1, "sacrifice": {"is": "creature"}},
            token=is_bare,
            abilities=[{"when": "enter", "effects": [change]}],
        )
        for at, text in enumerate(texts)
    ]
    scenarios = [{"name": text, text: [text, number, 0.5, None]} for text in texts]
    folder = tmp_path_factory.mktemp("odd")
    sheet = Exported(folder, about=texts[0], cards=cards, scenarios=scenarios)
    assert tool("cards", "import", sheet.csv, "-o", folder / "back.json").status == 0
    assert parsed(folder / "back.json") == sheet.before
    cells = [cell for row in sheet.rows for cell in row if not re.fullmatch(r"-\d+", cell)]
    assert [cell for cell in cells if re.match(r"\s*[-=+@\uff1d]", cell)] == []


def test_a_long_scenario_fits_a_spreadsheets_cells(tmp_path):
    sheet = Exported(tmp_path, scenarios=[{"name": "long", "steps": ["= -"] * 30_000}])
    assert max(len(cell) for row in sheet.rows for cell in row) < 32_767 / 2
    sheet.bring_back("-o", tmp_path / "back.json")
    assert parsed(tmp_path / "back.json") == sheet.before


def test_tuned_numbers_reach_the_file_and_nothing_else_changes(sheet):
    sheet.set(2, "number 1", "5")
    sheet.set(2, "cost.gold", "1")
    sheet.set(3, "number 1", "4")
    sheet.set(4, "number 1", "1")
    assert sheet.bring_back("--json").json["changed"] == ["test_zap", "test_newt"]
    zap, newt = sheet.before["cards"]
    zap["effects"][0]["amount"], zap["cost"]["gold"], newt["keywords"][1] = 5, 1, "powered 4"
    sheet.before["keywords"][0]["abilities"][0]["effects"][0]["amount"] = 1
    assert json.dumps(parsed(sheet.file)) == json.dumps(sheet.before)


@pytest.mark.parametrize(
    ("encoding", "delimiter", "three"),
    [
        ("utf-8-sig", ";", "3,0"),
        ("utf-16", "\t", "3.00"),
        ("utf-8", ",", " +3 "),
        ("utf-8", "|", "3.00E+00"),
    ],
)
def test_a_sheet_as_a_spreadsheet_saves_it(sheet, tmp_path, encoding, delimiter, three):
    sheet.set(2, "number 1", three)
    sheet.set(2, "Notes", "too strong?")
    header, *rows = [[*row[::-1], ""] for row in sheet.rows]
    sheet.rows = [["My set, v2"], [], [h.upper() for h in header], [""] * 9, *rows, []]
    done = sheet.bring_back("-o", tmp_path / "back.json", encoding=encoding, delimiter=delimiter)
    assert done.status == 0, done.out
    assert parsed(tmp_path / "back.json") == sheet.before


def test_what_the_sheet_lacks_is_kept(sheet):
    newer = {**sheet.before, "about": "Newer.", "decks": [deck_with("test_newt")]}
    sheet.file.write_text(json.dumps(newer))
    sheet.set(2, "cost.any", "7")
    kept = [at for at, heading in enumerate(sheet.rows[0]) if heading != "flavor"]
    sheet.rows = [[row[at] for at in kept] for row in sheet.rows if "test_newt" not in row]
    done = sheet.bring_back()
    assert "1 card not in the sheet, and kept: test_newt" in done.out
    sheet.rows = [["id", "name", "number 1"], ["TEST_ZAP", "Éclair", "9"]]
    assert sheet.bring_back().status == 0
    newer["cards"][0] |= {"id": "TEST_ZAP", "cost": {"any": 7}, "effects": [{**BOLT, "amount": 9}]}
    assert parsed(sheet.file) == newer


@pytest.mark.parametrize(
    ("row", "heading", "text", "message"),
    [
        (3, "attack", "-1", "expected a whole number"),
        (3, "attack", "2.5", "expected a whole number"),
        (3, "attack", "", '"attack" is missing'),
        (3, "attack", "1,000", "no thousands separator"),
        (3, "atack", "1", 'did you mean "attack"?'),
        (3, "keywords", "tuant, powered #1", 'did you mean "taunt"?'),
        (3, "id", "", "needs an id"),
        (2, "number 1", "lots", "lots"),
        (2, "number 1", "", "the cell is empty"),
        (2, "number 2", "1", "the row has no #2"),
        (2, "cost", "1", 'under "cost.any"'),
        (2, "json", '{"effects": [}', "not valid JSON"),
        (2, "json", '{"effects": [{"do": "drow", "amount": #1}]}', 'did you mean "draw"?'),
        (2, "kind (format 1)", "crad", 'did you mean "card"?'),
        (2, "", "stray", "under no heading"),
    ],
)
def test_an_error_has_its_row_and_column_and_nothing_is_written(sheet, row, heading, text, message):
    sheet.set(row, heading, text)
    done = sheet.bring_back("--json")
    [error] = done.json["errors"]
    assert (error["line"], error["column"]) == (row, sheet.rows[0].index(heading) + 1)
    assert message in error["message"]
    assert (done.status, parsed(sheet.file)) == (1, sheet.before)


def test_every_error_comes_in_one_run(sheet):
    sheet.rows.append(list(sheet.rows[2]))
    sheet.set(2, "number 1", "")
    sheet.set(3, "health", "x")
    lines = sheet.bring_back().out.splitlines()
    assert re.match(r".*cards.csv:2:\d+: card test_zap, cell \w2 \(number 1\): ", lines[0])
    assert lines[2].endswith("already used at row 3")
    assert lines[3:] == ["3 errors. Nothing was written."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("id,name\n", "no rows"),
        ("kind (format 2),id\n", "has format 2"),
        ("id,name,NAME\n", "columns B and C"),
        ('id,name,notes\na,A,"open\nb,B,\n', "never closed"),
        ("card,a,A\nkind,id,name\n", "above the header"),
        ("file,id,name\n../a.json,a,A\n", "within the folder"),
        ("id,name\n" + "," * 2**24, "16 MiB"),
    ],
    ids=lambda text: text[:20],
)
def test_an_unusable_sheet(tmp_path, text, message):
    path = write(tmp_path, text, "set.csv")
    done = tool("cards", "import", path, "-o", tmp_path / "out")
    assert (done.status, message in done.out, list(tmp_path.iterdir())) == (1, True, [path])


@pytest.mark.parametrize(
    "content", ['{"format": 1,', '{"format": 1, "about": "a", "about": "b"}', '{"other": 1}']
)
def test_a_file_that_cannot_be_read_whole_is_not_replaced(sheet, content):
    sheet.file.write_text(content)
    assert (sheet.bring_back().status, sheet.file.read_text()) == (1, content)


def test_export_keeps_a_sheet_that_is_there(sheet):
    sheet.csv.write_bytes(tuned := sheet.csv.read_bytes().replace(b"Hot", b"Cold"))
    assert (tool("cards", "export", sheet.file).status, sheet.csv.read_bytes()) == (2, tuned)
    assert tool("cards", "export", sheet.file, "--force", "--semicolons").status == 0
    assert "Nothing differs" in tool("cards", "import", sheet.csv).out


def test_the_manuals_commands_work_and_its_errors_are_real(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/reference/spreadsheets.md").read_text("utf-8")
    error, conflict = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    for command in ("new myset", "export myset/cards.json", "import myset/cards.csv"):
        assert tool("cards", *command.split()).status == 0
    path = Path("myset/cards.csv")
    path.write_bytes(path.read_bytes().replace(b'"prior",2', b'"prior",two'))
    assert tool("cards", "import", path).out == error
    path.write_bytes(path.read_bytes().replace(b'"prior",two', b'"prior",3'))
    value = parsed(file := Path("myset/cards.json"))
    value["cards"][0]["cost"]["any"] = 4
    file.write_text(json.dumps(value))
    assert tool("cards", "import", path).out == conflict


@pytest.mark.parametrize("place", ["cards.json", "deep/er.json"])
@pytest.mark.parametrize(("cwd", "given"), [(".", "sets/mine"), ("sets/mine", ".")])
def test_a_folder_comes_back_into_that_folder(tmp_path, monkeypatch, place, cwd, given):
    file = tmp_path / "sets/mine" / place
    file.parent.mkdir(parents=True)
    write(file.parent, name=file.name, cards=[creature(attack=17)])
    monkeypatch.chdir(tmp_path / cwd)
    path = Path(tool("cards", "export", given, "--json").json["file"])
    path.write_bytes(path.read_bytes().replace(b",17,", b",5,"))
    assert tool("cards", "import", path).status == 0
    assert list(tmp_path.rglob("*.json")) == [file]
    assert parsed(file)["cards"] == [creature(attack=5)]


def test_a_row_that_names_no_file_goes_to_the_one_that_has_its_card(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    write(folder, name="a.json", cards=[spell()])
    file = write(folder, name="b.json", cards=[creature()])
    path = write(tmp_path, "id,name,attack\ntest_newt,Test Newt,5\n", "mine.csv")
    assert tool("cards", "import", path, "--json").json["written"] == [str(file)]
    assert parsed(file)["cards"] == [creature(attack=5)]


def test_a_folders_sheet_under_another_name_needs_its_folder_named(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    file, path = write(folder, cards=[spell()]), tmp_path / "other.csv"
    assert tool("cards", "export", folder, "--output", path).status == 0
    assert tool("cards", "import", path).status == 2
    assert tool("cards", "import", path, "--output", folder, "--json").json["same"] == ["test_zap"]
    assert list(tmp_path.rglob("*.json")) == [file]
