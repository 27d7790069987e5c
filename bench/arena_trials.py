"""Measures the arena: its gain from a second worker, its memory, and its intervals on real games.

Exits with 1 if a target is missed. It needs Linux and two idle cores.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from common import report
from spellstack_tools.arena.results import Results
from spellstack_tools.arena.statistics import rate
from support.servers import resident_megabytes

ARENA = [sys.executable, "-m", "spellstack_tools.cli", "arena", "--seed=1"]
MIN_GAIN = 1.7
MAX_GROWTH = 1.03
COVERAGE = (0.92, 0.98)
PAIRS = 50  # For one interval.
# As strong as `random`, but with other luck. Two copies of one bot would draw every pair.
TWIN = """
def choose(question):
    question.random.random()
    return question.random.choice(question.options)
"""


def games_a_second(folder: Path, games: int, *flags: str) -> float:
    """Of the whole command, its start included."""
    start = time.monotonic()
    command = [*ARENA, "greedy", "random", f"--games={games}", *flags]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return games / (time.monotonic() - start)


def process_tree(pid: int) -> Iterator[int]:
    yield pid
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in children.read_text().split():
            yield from process_tree(int(child))


def watch_memory(folder: Path, games: int, *flags: str) -> list[float]:
    """Of all a run's processes together, every second."""
    (folder / "twin.py").write_text(TWIN)
    command = [*ARENA, "twin.py", "random", "--game=astral", f"--games={games}", *flags]
    readings = []
    with subprocess.Popen([*command, "--save=long.db"], cwd=folder, stdout=sys.stderr) as run:
        while run.poll() is None:
            with suppress(OSError, IndexError):  # A process ended as we looked.
                readings.append(sum(map(resident_megabytes, process_tree(run.pid))))
            time.sleep(1)
    return readings


def covered(path: Path) -> list[bool]:
    """For each stretch of a run between equals, whether its interval holds zero."""
    with Results(path) as results:
        won = map(results.plan().points, results.rotations(2))
        scores = (2 * sum(points[0].values()) for points in won)
        stretches = iter(lambda: list(islice(scores, PAIRS)), [])
        ratings = [rate([*map(stretch.count, range(5))]) for stretch in stretches]
    return [rating.elo_low <= 0 <= rating.elo_high for rating in ratings]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000, help="for each timing")
    parser.add_argument("--rounds", type=int, default=3, help="of timings")
    parser.add_argument("--long", type=int, default=100_000, help="games, for the rest")
    parser.add_argument("--local", action="store_true", help="play those without gRPC")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        # With many games at once, one worker and its bots would already use more than one core.
        singly = ("--local", "--at-once=1")
        timings = [
            [games_a_second(folder, args.games, *singly, f"--workers={n}") for n in (1, 2)]
            for _ in range(args.rounds)
        ]
        served = games_a_second(folder, args.games, "--workers=2")
        readings = watch_memory(folder, args.long, *["--local"] * args.local)
        intervals = covered(folder / "long.db")
    gains = [two / one for one, two in timings]
    tenth = max(len(readings) // 10, 1)
    early, late = median(readings[tenth : 2 * tenth]), median(readings[-tenth - 1 : -1])
    coverage = sum(intervals) / len(intervals)
    figures = {
        "games_a_second_with_1_and_2_workers": [[round(n, 1) for n in each] for each in timings],
        "games_a_second_over_grpc": round(served, 1),
        "gains": [round(gain, 2) for gain in gains],
        "megabytes_early_and_late": [round(early, 1), round(late, 1)],
        "intervals": len(intervals),
        "coverage": round(coverage, 3),
    }
    is_flat, is_honest = late <= MAX_GROWTH * early, COVERAGE[0] <= coverage <= COVERAGE[1]
    return report(figures, median(gains) >= MIN_GAIN and is_flat and is_honest)


if __name__ == "__main__":
    sys.exit(main())
