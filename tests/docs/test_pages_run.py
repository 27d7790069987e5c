"""Every command and every piece of code in the manual runs."""

import os
import shlex
import shutil

import pytest

from docs.following import PAGES, PLACEHOLDER, ROOT, Reader, blocks, command_lines
from spellstack_tools.cli.main import parse

# Its blocks are one package, which tests/gamekit installs and plays.
RUN_ELSEWHERE = {"games.md"}
RUNNABLE = [
    page
    for page in PAGES
    if (blocks(page, "sh") or blocks(page, "python")) and page.name not in RUN_ELSEWHERE
]
WITH_PLACEHOLDERS = [
    line
    for page in PAGES
    for line in command_lines("".join(blocks(page, "sh")))
    if PLACEHOLDER.search(line)
]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_page_goes_as_it_says(page, tmp_path, monkeypatch):
    if page.name == "contributing.md":  # Its reader works in a checkout.
        for folder in ("engine", "cards"):
            shutil.copytree(ROOT / folder, tmp_path / folder)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "engine"), prepend=os.pathsep)
    # Any page may count on the README's bot.
    (tmp_path / "mybot.py").write_text(blocks("README.md", "python")[0])
    for block, printed in Reader(tmp_path).follow(page):
        assert block.quoted in printed, block.text


@pytest.mark.parametrize("line", WITH_PLACEHOLDERS)
def test_a_command_that_the_reader_fills_in_is_well_formed(line):
    program, *arguments = shlex.split(line.removesuffix("&"))
    assert (program, parse(arguments).command) == ("spellstack", arguments[0])
