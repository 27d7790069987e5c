"""How long an ordinary game waits beside uploaded cards that crowd the board or loop."""

import argparse

from common import report
from support.trials.stalls import CLIENTS, card_file, trial


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=open, help="card files, each with a deck to play")
    parser.add_argument("--seconds", type=float, default=20, help="the longest that a game goes on")
    args = parser.parse_args()
    cases = {file.name: file.read() for file in args.files} or {
        case: card_file(case) for case in ("crowd and loop", "many targets", "endless trigger")
    }
    status = 0
    for case, text in cases.items():
        for client in CLIENTS:
            figures, passed = trial(text, client, args.seconds)
            status |= report({"case": case, "client": client, **figures}, passed)
    return status


if __name__ == "__main__":
    raise SystemExit(main())
