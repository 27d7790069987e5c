"""The Realm needs nothing of the engine that an outside package could not have."""

import subprocess
import sys

import spellstack
from support import PATIENCE

# Its modules load from their sources, as another package's would, on top of the installed engine.
FROM_SOURCE = """
import importlib.machinery as machinery, importlib.util, pathlib, sys

games = pathlib.Path(importlib.util.find_spec("spellstack").origin).parent / "games"
sources = (machinery.SourceFileLoader, [".py"])
for package in [*games.glob("realm/**/__init__.py"), *games.glob("adventure/**/__init__.py")]:
    folder = str(package.parent)
    sys.path_importer_cache[folder] = machinery.FileFinder(folder, sources)

import spellstack

state = spellstack.load("realm", players=3, options={"turn_limit": 300}).new(1)
state.playout(1)
for module in ("realm.rules", "realm.turn", "adventure.hexes"):
    assert sys.modules[f"spellstack.games.{module}"].__file__.endswith(".py")
print(state.digest())
"""


def test_it_plays_the_same_as_plain_python_on_the_installed_engine():
    state = spellstack.load("realm", players=3, options={"turn_limit": 300}).new(1)
    state.playout(1)
    command = [sys.executable, "-c", FROM_SOURCE]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert (done.stderr, done.stdout.strip()) == ("", state.digest())
