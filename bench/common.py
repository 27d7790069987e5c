"""What the scripts share. Importing it also lets a script import `support` from tests/."""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

DUELS = ("metamancers", "astral")


def spellstack_json(*arguments: str, folder: str | None = None) -> Any:
    """Runs a command, by default in a folder of its own."""
    command = [sys.executable, "-m", "spellstack_tools.cli", *arguments, "--json"]
    with TemporaryDirectory() as empty:
        return json.loads(subprocess.check_output(command, cwd=folder or empty))


def report(figures: Mapping[str, object], passed: bool) -> int:
    print(json.dumps({**figures, "passed": passed}, indent=1))
    return int(not passed)
