"""The CSV writer that every command uses."""

import csv
import io
import re

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from authoring.driving_tools import tool
from spellstack_tools.output.csv_writer import to_bytes


def cells(data, delimiter=","):
    return [*csv.reader(io.StringIO(data.decode(), newline=""), delimiter=delimiter)]


@given(st.lists(st.text(',;\t\r\n" =+-@a1', max_size=6), min_size=1, max_size=3))
@example(["Zoë;=6*7;x", "a\t@b", "a,=b", 'a;"=b'])
def test_no_text_is_a_formula_wherever_a_spreadsheet_splits(texts):
    for ours in ",;":
        data = to_bytes([texts], ours)
        assert [cell.replace("'", "") for cell in cells(data, ours)[0]] == texts
        for theirs in ",;\t":
            found = [cell for row in cells(data, theirs) for cell in row]
            assert [cell for cell in found if re.match(" *=|[-+@]", cell)] == []


@pytest.mark.parametrize("text", ["007", "1e5", "12345678901234567890", "1/2", "May 5", "TRUE"])
def test_text_that_would_be_converted_is_guarded(text):
    assert cells(to_bytes([[text]])) == [[f"'{text}"]]


def test_other_values_are_as_they_were():
    row = ["Zoë", "./bot -w 1,-2", "12ab34", -3, 0.5, 10**15 - 1]
    assert cells(to_bytes([[*row, None]])) == [[*map(str, row), ""]]


def test_an_arenas_names_and_seeds_are_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Zoë;=6*7;x.py").write_text("def choose(question):\n    return 0\n")
    files = ("--csv=a.csv", "--games-csv=g.csv", "--save=a.db")
    done = tool("arena", "Zoë;=6*7;x.py", "random", "--games=2", "--local", "--workers=1", *files)
    assert done.status == 0, done.err
    for name in ("a.csv", "g.csv"):
        assert "Zoë;'=6*7;x" in (tmp_path / name).read_text("utf-8")
    header, first, _ = cells((tmp_path / "g.csv").read_bytes())
    seed = first[header.index("seed")]
    assert re.fullmatch(r"\d{1,3}(_\d{3})+", seed)
    played = tool("replay", "a.db", "--number=1", "--json").json["seed"]
    assert tool("duel", "random", "random", "--seed", seed, "--json").json["seed"] == played
