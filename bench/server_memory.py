"""The server's memory with many whole games at once, and over many short games in a row."""

import argparse

from common import report
from support.trials.memory import IN_A_ROW_AT_ONCE, at_once, in_a_row

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-once", type=int, default=1_000, help="games; 0 skips this")
    parser.add_argument("--in-a-row", type=int, default=20_000, help="games; 0 skips this")
    args = parser.parse_args()
    if 0 < args.in_a_row < IN_A_ROW_AT_ONCE:
        parser.error(f"--in-a-row needs at least {IN_A_ROW_AT_ONCE} games")
    trials = ((at_once, args.at_once), (in_a_row, args.in_a_row))
    raise SystemExit(max((report(*trial(games)) for trial, games in trials if games), default=0))
