"""Generates the pages of the manual that are read off the code. `make generate` writes them.

A page is written by hand, except for what lies between `<!-- generated: NAME -->` and
`<!-- end -->`. Each module here gives the text of those parts for one page.
"""

import re
from pathlib import Path

from docs.reference import card_language, commands, cookbook, json_keys, names

ROOT = Path(__file__).parents[3]
FOLDER = ROOT / "docs/reference"
GENERATORS = {
    "card-language.md": card_language.parts,
    "commands.md": commands.parts,
    "json.md": json_keys.parts,
    "names.md": names.parts,
    "../cookbook.md": cookbook.parts,
}
GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def regenerated(page):
    """The text of a page, with its generated parts written afresh."""
    text, parts = (FOLDER / page).read_text("utf-8"), GENERATORS[page]()
    marked = {found[2] for found in GENERATED.finditer(text)}
    assert marked == set(parts), f"{page} needs one marker for each of {sorted(parts)}"
    return GENERATED.sub(lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", text)
