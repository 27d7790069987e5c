"""A whole `spellstack duel` as a command, beside the time that Python takes to load gRPC."""

import re
import subprocess
import sys
from itertools import count
from time import perf_counter

from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.timer import Workload

IMPORT = "import grpc"
RESULT = re.compile(r"(wins|A draw) in turn \d+: .*\n$")


def workloads(seed: int) -> list[Workload]:
    seeds = count(seed)

    def duel() -> tuple[int, float]:
        output, elapsed = _python("-m", "spellstack_tools.cli", "duel", f"--seed={next(seeds)}")
        if not RESULT.search(output):
            raise WrongResult("a duel was not narrated to its end")
        return 1, elapsed

    return [
        Workload(IMPORT, "runs", lambda: (1, _python("-c", IMPORT)[1])),
        Workload("duel", "runs", duel, IMPORT),
    ]


def _python(*arguments: str) -> tuple[str, float]:
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, "-P", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise WrongResult(f"python {' '.join(arguments)} failed: {done.stderr.strip()}")
    return done.stdout, perf_counter() - start
