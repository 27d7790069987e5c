"""Plays many random games under the conformance checks, on all cores.

    python bench/soak.py metamancers --games 20000

Game number n has seed n and takes its decks from that alone, so `--seed n --games 1` repeats it.
Exits with 1 if a game fails, or if 1% or more are ended by a limit.
"""

import argparse
import os
import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from multiprocessing import get_context
from random import Random

import spellstack
from spellstack.loading.registry import find_game
from spellstack.testing.conformance import check_game, check_game_briefly, with_random_decks

MAX_LIMITED = 0.01
FAILURES_SHOWN = 10


@dataclass(frozen=True)
class Result:
    seed: int
    decks: str
    thorough: bool
    ending: str = ""
    failure: str = ""


@dataclass(frozen=True)
class Soak:
    name: str
    players: int
    costly: float
    random_decks: bool

    def game(self, seed: int) -> spellstack.Game:
        """Consecutive seeds go through every ordered pair of decks; more seats repeat the pair."""
        if self.random_decks:
            return with_random_decks(self.name, seed, self.players)
        decks = list(find_game(self.name).catalogue.decks)
        pair = divmod(seed % len(decks) ** 2, len(decks))
        return _load(self.name, tuple(decks[pair[seat % 2]] for seat in range(self.players)))

    def play(self, seed: int) -> Result:
        game = self.game(seed)
        decks = " against ".join(deck.id for deck in game.setup.decks)
        thorough = Random(f"costly {seed}").random() < self.costly
        try:
            outcome = (check_game if thorough else check_game_briefly)(game, seed)
        except Exception:
            return Result(seed, decks, thorough, failure=traceback.format_exc(limit=-3))
        limit = outcome.reason == "limit"
        ending = f"limit ({outcome.detail.partition(':')[0]})" if limit else outcome.reason
        return Result(seed, decks, thorough, ending)

    def results(self, seeds: range, jobs: int) -> Iterator[Result]:
        if jobs == 1:
            yield from map(self.play, seeds)
            return
        with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
            yield from pool.map(self.play, seeds, chunksize=min(len(seeds) // jobs + 1, 50))


@lru_cache(maxsize=256)
def _load(name: str, decks: tuple[str, ...]) -> spellstack.Game:
    return spellstack.load(name, decks=decks)


def report(results: Sequence[Result]) -> bool:
    """Prints the results, and returns whether they pass."""
    failed = [result for result in results if result.failure]
    limited = [result for result in results if result.ending.startswith("limit")]
    for result in failed[:FAILURES_SHOWN]:
        print(f"seed {result.seed}, {result.decks}:\n{result.failure}")
    thorough = sum(result.thorough for result in results)
    print(f"games: {len(results)} ({thorough} with the costly checks)")
    for ending, count in Counter(r.ending for r in results if r.ending).most_common():
        print(f"  {ending}: {count}")
    print(f"failures: {len(failed)}{_seeds(failed)}")
    print(f"ended by a limit: {len(limited) / len(results):.2%}{_seeds(limited)}")
    return not failed and len(limited) < MAX_LIMITED * len(results)


def _seeds(results: Sequence[Result]) -> str:
    seeds = ", ".join(str(result.seed) for result in results[:20])
    return f" (seeds {seeds}{', ...' if len(results) > 20 else ''})" if results else ""


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="the first game's seed")
    parser.add_argument("--players", type=int)
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument(
        "--costly", type=float, default=0.005, help="the share of games that get every check"
    )
    parser.add_argument("--random-decks", action="store_true", help="not the built-in decks")
    args = parser.parse_args(argv)
    if args.games < 1 or args.jobs < 1 or not 0 <= args.costly <= 1:
        parser.error("--games and --jobs must be at least 1, and --costly from 0 to 1")
    try:
        game = spellstack.load(args.game, players=args.players)
    except spellstack.SpellstackError as error:
        parser.error(str(error))
    soak = Soak(game.name, game.players, args.costly, args.random_decks)
    print(f"{game.name}, {'compiled' if spellstack.COMPILED else 'plain Python'}", flush=True)
    seeds = range(args.seed, args.seed + args.games)
    return 0 if report(list(soak.results(seeds, args.jobs))) else 1


if __name__ == "__main__":
    sys.exit(main())
