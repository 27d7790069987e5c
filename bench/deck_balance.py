"""Has a bot play every two built-in decks of a duel, and exits with 1 if they are not fair."""

import argparse
import sys
from collections import defaultdict
from itertools import combinations, product
from statistics import fmean

import spellstack
from common import DUELS, report, spellstack_json
from spellstack.loading.registry import find_game
from spellstack_tools.arena.statistics import rate

FAIR_DECK, FAIR_MATCH, FAIR_START = (0.42, 0.58), (0.4, 0.6), (0.0, 0.6)
MAX_ENDED_BY_LIMIT = 0.01
RANDOM_GAMES = 20  # For each two decks.
STARTER, DEFAULT_MATCH = "the starter", "the first default deck against the second"


def pairs_of_games(name: str, seed: int, flags: list[str]) -> dict[str, list[list[int]]]:
    """For each deck against the others, and so on: some `pairs`, as a playtest's JSON has them."""
    decks, found = [*find_game(name).catalogue.decks], defaultdict(list)
    default = tuple(find_game(name).default_decks[:2])
    for number, (deck, other) in enumerate(combinations(decks, 2), seed):
        sides = [f"--deck={deck}", f"--against={other}", f"--seed={number}"]
        played = spellstack_json("cards", "playtest", f"--game={name}", *sides, *flags)
        pairs = played["decks"][0]["pairs"]
        found[deck].append(pairs)
        found[other].append(pairs[::-1])
        found[STARTER].append(played["first_player"]["pairs"])
        if {deck, other} == {*default}:
            found[DEFAULT_MATCH].append(pairs if deck == default[0] else pairs[::-1])
    return found


def share_ended_by_a_limit(name: str) -> float:
    pairs = product(find_game(name).catalogue.decks, repeat=2)
    games = (spellstack.load(name, decks=pair) for pair in pairs)
    return fmean(g.new(n).playout(n).reason == "limit" for g in games for n in range(RANDOM_GAMES))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=DUELS, default=DUELS[0])
    parser.add_argument("--bot", default="search")
    parser.add_argument("--games", type=int, default=60, help="for each two decks")
    parser.add_argument("--seed", type=int, default=900_001)
    args = parser.parse_args()
    flags = [f"--bot={args.bot}", f"--games={args.games}", "--card=none"]
    figures, is_fair = dict[str, object](), True
    for side, some in pairs_of_games(args.game, args.seed, flags).items():
        pairs = [*map(sum, zip(*some, strict=True))]
        rating = rate(pairs)
        low, high = {STARTER: FAIR_START, DEFAULT_MATCH: FAIR_MATCH}.get(side, FAIR_DECK)
        is_fair = is_fair and low <= rating.score <= high
        interval = f"{rating.score_low:.1%} to {rating.score_high:.1%}"
        figures[side] = f"{rating.score:.1%} ({interval}) in {2 * sum(pairs)} games"
    limited = figures["random games ended by a limit"] = share_ended_by_a_limit(args.game)
    return report(figures, is_fair and limited < MAX_ENDED_BY_LIMIT)


if __name__ == "__main__":
    sys.exit(main())
