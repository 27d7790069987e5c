"""Kills a loaded server at random moments, and checks that no acknowledged choice is lost."""

import argparse

from common import report
from support.trials.kills import trial

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--at-once", type=int, default=32, help="games")
    parser.add_argument("--seed", type=int, default=1, help="of the moments")
    raise SystemExit(report(*trial(**vars(parser.parse_args()))))
