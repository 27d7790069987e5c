"""`cards import` of what Excel saves: its plain CSV, and workbooks."""

import csv
import datetime
import json
import re
import zipfile

import pytest
from openpyxl import Workbook

from authoring.driving_tools import tool
from authoring.exporting import Exported, parsed
from cardfile.samples import creature, spell

BOLT = {"do": "damage", "on": "opponent", "amount": 3}


@pytest.fixture
def sheet(tmp_path):
    cards = [spell(BOLT, name="Éclair", cost={"any": 2}), creature(name="Newt 火😀", flavor="007")]
    return Exported(tmp_path, cards=cards)


def workbook(sheet):
    """As Excel opens the CSV, in which it takes numbers for numbers."""
    book = Workbook()
    for row in sheet.rows:
        book.active.append(
            [int(c) if isinstance(c, str) and c.isdigit() else c or None for c in row]
        )
    return book


def saved(sheet, book=None):
    path = sheet.csv.with_suffix(".xlsx")
    (book or workbook(sheet)).save(path)
    return path


def rewrite(path, pattern, replacement):
    """Edits the first worksheet's XML, for what openpyxl does not write."""
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    first = "xl/worksheets/sheet1.xml"
    parts[first], count = re.subn(pattern, replacement, parts[first])
    assert count
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in parts.items():
            new.writestr(name, data)


def test_plain_csv_is_windows_1252_and_what_that_lacks_is_kept(sheet):
    flavor = "\u201cHot\u201d \u2013 isn\u2019t it?"
    sheet.set(2, "flavor", flavor)
    sheet.set(3, "name", "Newt ???")
    with sheet.csv.open("w", encoding="cp1252", errors="replace", newline="") as file:
        csv.writer(file).writerows(sheet.rows)
    done = tool("cards", "import", sheet.csv)
    assert "is read as Windows-1252" in done.err
    sheet.before["cards"][0]["flavor"] = flavor
    assert parsed(sheet.file) == sheet.before


def test_a_workbook_merges_with_what_the_file_has_changed(sheet):
    newer = sheet.before
    newer["cards"][0]["cost"]["any"] = 4
    sheet.file.write_text(json.dumps(newer))
    for amount in (5, 6.0000000000000009, 3):
        sheet.set(2, "number 1", amount)
        sheet.set(3, "token", True)
        assert tool("cards", "import", saved(sheet)).status == 0
        newer["cards"][0]["effects"][0]["amount"], newer["cards"][1]["token"] = int(amount), True
        assert parsed(sheet.file) == newer


def test_a_formula_gives_its_saved_result(sheet):
    sheet.set(2, "cost.any", "=3+4")
    sheet.set(2, "flavor", '=""')
    path = saved(sheet)
    rewrite(path, rb"<f>3\+4</f><v ?/?>(</v>)?", b"<f>3+4</f><v>7</v>")
    rewrite(path, rb'><f>""</f>', b' t="str"><f>""</f>')
    rewrite(path, rb'<dimension ref="[^"]*"', b'<dimension ref="A1"')
    assert tool("cards", "import", path).status == 0
    sheet.before["cards"][0]["cost"]["any"] = 7
    assert parsed(sheet.file) == sheet.before


@pytest.mark.parametrize(
    ("heading", "value", "told"),
    [
        ("cost.any", "=3+4", "this formula has no result"),
        ("flavor", "#REF!", "has the error #REF!"),
        ("name", datetime.date(2026, 5, 1), "is a date or a time"),
        ("cost.any", 2.5, "expected a whole number"),
    ],
)
def test_a_cell_with_no_usable_value_is_refused(sheet, heading, value, told):
    sheet.set(2, heading, value)
    sheet.set(2, "notes", datetime.date(2026, 5, 1))
    [error] = tool("cards", "import", saved(sheet), "--json").json["errors"]
    assert (error["line"], error["column"]) == (2, sheet.rows[0].index(heading) + 1)
    assert told in error["message"]
    assert parsed(sheet.file) == sheet.before


def test_the_worksheet_with_the_header_is_the_one(sheet):
    sheet.set(2, "cost.any", 7)
    book = workbook(sheet)
    copy = book.copy_worksheet(book.active)
    book.create_sheet("Curve", 0).append(["cost", "cards"])
    done = tool("cards", "import", saved(sheet, book))
    assert '"Sheet" and "Sheet Copy" both have a header' in done.out
    copy.sheet_state = "hidden"
    assert tool("cards", "import", saved(sheet, book), "--json").json["changed"] == ["test_zap"]


@pytest.mark.parametrize(
    ("filling", "told"),
    [
        (b" " * 2**24, "unpacks to more than the limit of 16 MiB"),
        (b'<row><c r="XFD9"><v>1</v></c></row>' * 200, "more than the limit of 2,000,000 cells"),
        (b"<row>", "is damaged"),
    ],
    ids=["bomb", "wide", "damaged"],
)
def test_a_huge_or_damaged_workbook_is_refused(sheet, filling, told):
    path = saved(sheet)
    rewrite(path, b"</sheetData>", filling + b"</sheetData>")
    done = tool("cards", "import", path)
    assert (done.status, told in done.out) == (1, True)
