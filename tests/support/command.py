"""Runs the `spellstack` command as a user would."""

import subprocess
import sys

from support import PATIENCE

SPELLSTACK = [sys.executable, "-m", "spellstack_tools.cli"]


def run(*args, typed="", status=0, **options):
    done = subprocess.run(
        [*SPELLSTACK, *map(str, args)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        check=False,
        **options,
    )
    assert done.returncode == status, done.stderr
    return done
