"""Sends seeded nonsense while honest games go on, and checks each reply and each honest game."""

import argparse

from common import report
from support.trials.nonsense import trial

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100, help="each sends every kind")
    parser.add_argument("--seed", type=int, default=1)
    raise SystemExit(report(*trial(**vars(parser.parse_args()))))
