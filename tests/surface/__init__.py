"""Snapshots of what is public, so that no change to it goes unnoticed.

Each snapshot maps a name to a list of facts about it. `python -m surface` rewrites them all.
"""

import json
from pathlib import Path

SNAPSHOTS = Path(__file__).with_name("snapshots")


def read_snapshot(part):
    return json.loads((SNAPSHOTS / f"{part}.json").read_text("utf-8"))


def write_snapshot(part, found):
    """One line for each name, which keeps a diff short."""
    lines = [f"{json.dumps(name)}: {json.dumps(sorted({*found[name]}))}" for name in sorted(found)]
    (SNAPSHOTS / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
