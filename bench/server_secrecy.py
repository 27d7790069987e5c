"""Plays twin games that differ only in hidden cards, and compares all that an observer receives."""

import argparse

from common import report
from support.trials.secrecy import trial

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=12, help="for each game and observer")
    raise SystemExit(report(*trial(parser.parse_args().seeds)))
