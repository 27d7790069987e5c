"""The time and memory of a restart with many tables: over all pairs of decks, and over one."""

import argparse

from common import report
from support.trials.restart import trial

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2_000)
    raise SystemExit(report(*trial(parser.parse_args().tables)))
