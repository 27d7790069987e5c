"""Plays a quest with `greedy` in every seat and a new seed each time, and counts the endings.

Exits with 1 unless nine games in ten end in a victory, and each kind of victory occurs.
"""

import argparse
import sys
from collections import Counter
from statistics import fmean

import spellstack
from common import report
from support.direct_play import VICTORIES, play

MIN_VICTORIES = 0.9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=VICTORIES, default="magemaster")
    parser.add_argument("--players", type=int, default=2)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--cards", action="append", default=[], help="your own cards or map")
    parser.add_argument("--turn-limit", type=int, help="in place of the game's own")
    args = parser.parse_args()
    options = {"turn_limit": args.turn_limit} if args.turn_limit else {}
    game = spellstack.load(args.game, players=args.players, cards=args.cards, options=options)
    endings, turns = Counter[str](), []
    for seed in range(args.games):
        state = play(game, seed)
        assert state.outcome
        endings[state.outcome.reason] += 1
        turns.append(state.turn)
    won = [endings[reason] for reason in VICTORIES[args.game]]
    figures = {"endings": endings, "mean_turns": round(fmean(turns)), "most_turns": max(turns)}
    return report(figures, all(won) and sum(won) >= MIN_VICTORIES * args.games)


if __name__ == "__main__":
    sys.exit(main())
