"""What the card tools write, and what they will not write over."""

import pytest

from authoring.driving_tools import tool
from cardfile.samples import spell, text_of, write


@pytest.mark.parametrize("kind", [[], ["--reference"]])
@pytest.mark.parametrize("content", [text_of(cards=[spell()]), '{"format": 1,', "# Mine", b"\xff"])
def test_a_schema_replaces_nothing_of_the_authors(tmp_path, kind, content):
    path = write(tmp_path, content)
    before = path.read_bytes()
    assert (tool("cards", "schema", *kind, "-o", path).status, path.read_bytes()) == (2, before)


@pytest.mark.parametrize("kind", [[], ["--reference"]])
def test_a_schema_replaces_an_older_one(tmp_path, kind):
    path = tmp_path / "old"
    assert tool("cards", "schema", *kind, "--game", "astral", "-o", path).status == 0
    assert tool("cards", "schema", *kind, "--output", path).status == 0
    assert path.read_text("utf-8") == tool("cards", "schema", *kind).out
