"""The package of docs/games.md, written out from the page and installed as a user would."""

import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from support.command import run

PAGE = Path(__file__).parents[2] / "docs" / "games.md"
NAMED_BLOCK = re.compile(r"`([\w/.]+)`:\n\n```\w+\n(.*?)```", re.DOTALL)


class Site:
    """A folder of installed packages, which only the commands that are run here can see."""

    def __init__(self, folder):
        self.folder = folder
        paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
        self.environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}

    def run(self, *args, **options):
        return run(*args, env=self.environment, **options)

    def edit(self, file, old, new):
        (path,) = self.folder.glob(file)
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")


@pytest.fixture(scope="session")
def page():
    return PAGE.read_text("utf-8")


@pytest.fixture(scope="session")
def site(page, tmp_path_factory):
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    files = defaultdict(list)
    for name, block in NAMED_BLOCK.findall(page):
        files[source / name].append(block)
    for path, blocks in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n\n".join(blocks), "utf-8")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--no-compile", "--no-cache-dir", *offline]
    subprocess.run([*pip, "--target", target, source], check=True)
    return Site(target)


@pytest.fixture
def copy(site, tmp_path):
    """Another installation, for a test to break."""
    return Site(shutil.copytree(site.folder, tmp_path / "site"))
