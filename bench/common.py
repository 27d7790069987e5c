"""What the scripts share. Importing it also lets a script import `support` from tests/."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))


def report(figures: Mapping[str, object], passed: bool) -> int:
    print(json.dumps({**figures, "passed": passed}, indent=1))
    return int(not passed)
