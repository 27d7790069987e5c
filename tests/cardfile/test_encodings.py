"""Bytes become the text that was saved, however short it is."""

import subprocess
import sys

import pytest

from spellstack import CardFileError
from spellstack.cardfile.textfile import read_text

WINDOWS = bytes(range(128, 256)).decode("cp1252", "ignore")
SHAPES = ["id,name\nx,Caf{}\n", "1 {}clair", "4 Caf{}", '{{"about": "a {} b"}}']


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_short_file_with_one_odd_character(tmp_path, encoding):
    odd = [*WINDOWS, "\u201cx\u201d", "é\u2019s", *("火Жő😀" if encoding != "cp1252" else "")]
    for text in (shape.format(each) for shape in SHAPES for each in odd):
        (tmp_path / "f").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_long_file_with_one_accent_at_its_end(tmp_path, encoding):
    text = "id,name\n" * 50_000 + "x,Café\n"
    (tmp_path / "f").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"id\nx\x1b[2J", "f:2:2: this file is not text, or has a control character here"),
        (b"id\nCaf\x81\n", "f:2:4: .* save the file as UTF-8"),
    ],
)
def test_what_is_no_text_is_refused_at_its_place(tmp_path, data, told):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(CardFileError, match=told):
        read_text(tmp_path / "f")


def test_built_in_cards_do_not_wait_for_chardet():
    code = "import spellstack, sys; spellstack.load(); print('chardet' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
