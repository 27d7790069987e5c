"""A whole `spellstack duel` as a command, beside the time that Python takes to load gRPC."""

import subprocess
import sys
from itertools import count
from time import perf_counter

from spellstack_tools.bench.audit import WrongResult
from spellstack_tools.bench.timer import Workload

IMPORT = "import grpc"


def workloads(seed: int) -> list[Workload]:
    seeds = count(seed)

    def duel() -> tuple[int, float]:
        output, elapsed = _python("-m", "spellstack_tools.cli", "duel", f"--seed={next(seeds)}")
        if not output:  # Its status of 0 says that the game came to its end, with no forfeit.
            raise WrongResult("a duel was not narrated")
        return 1, elapsed

    return [
        Workload(lambda: (1, _python("-c", IMPORT)[1]), name=IMPORT, unit="runs"),
        Workload(duel, IMPORT, name="duel", unit="runs"),
    ]


def _python(*arguments: str) -> tuple[str, float]:
    start = perf_counter()
    done = subprocess.run(
        [sys.executable, "-P", *arguments], capture_output=True, text=True, check=False
    )
    if done.returncode:
        raise WrongResult(f"python {' '.join(arguments)} failed: {done.stderr.strip()}")
    return done.stdout, perf_counter() - start
