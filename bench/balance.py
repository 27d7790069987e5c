"""Plays the built-in bots over every pair of decks, and exits with 1 if a target is missed.

There is no network, but each question goes through the server's encoder and the SDK's decoder,
so the bots play just as they do in a duel. Every seed is played twice, with the seats swapped.
"""

import argparse
import math
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product
from random import Random
from statistics import fmean, median
from typing import NamedTuple

import spellstack
from spellstack.games.registry import BUILT_IN, find_game
from spellstack.server.audience import Update
from spellstack.server.edge import encode
from spellstack.server.hall import Hall
from spellstack.server.table import Table
from spellstack_clients.bots import greedy
from spellstack_clients.bots import random as random_bot
from spellstack_clients.sdk import Choose, Question, decode
from spellstack_clients.sdk.following import Follower
from spellstack_wire.v1.play_pb2 import Join

LEAST_AGAINST_RANDOM = 0.85
FAIR_SCORES = (0.35, 0.65)
MOST_ENDED_BY_LIMIT = 0.01


class Entrant(NamedTuple):
    bot: Choose
    deck: str


@dataclass
class Tally:
    """One side's games. A draw scores a half."""

    scores: list[float] = field(default_factory=list)
    turns: list[int] = field(default_factory=list)

    def add(self, score: float, turns: int) -> None:
        self.scores.append(score)
        self.turns.append(turns)

    @property
    def score(self) -> float:
        return fmean(self.scores)

    def __str__(self) -> str:
        """The score with its 95% Wilson interval."""
        games, score, z = len(self.scores), self.score, 1.96
        middle = score + z * z / (2 * games)
        spread = z * math.sqrt(score * (1 - score) / games + (z / (2 * games)) ** 2)
        low, high = ((middle + sign * spread) / (1 + z * z / games) for sign in (-1, 1))
        return f"{score:6.1%} ({low:4.0%} to {high:4.0%}) {games:6} {median(self.turns):6.0f}"


class Listener:
    """A client's end of one seat."""

    def __init__(self, table: Table, seat: int) -> None:
        self._encoder = encode.UpdateEncoder(seat, deltas=True)
        self._seat = Follower(seat, Join(), fetch_sample=lambda *_: b"")  # These bots take none.
        welcome = encode.joined(seat, table.game, table.code, table.terms.clock, seat, "")
        (notice,) = decode.notices(b"".join(welcome))
        assert notice.joined
        self._seat.arrive(notice.joined)
        self._unread: list[Update] = []

    def hear(self, update: Update) -> None:
        self._unread.append(update)

    def drop(self, why: str) -> None:
        raise RuntimeError(why)

    def question(self) -> Question:
        sent = [data for update in self._unread for data in self._encoder.notices(update)]
        updates = [notice.update for notice in decode.notices(b"".join(sent))]
        self._unread.clear()
        *_, news = [self._seat.read(update) for update in updates if update]
        assert isinstance(news, Question)
        return news


@cache
def load(name: str, *decks: str) -> spellstack.Game:
    return spellstack.load(name, decks=decks)


def play(name: str, entrants: Sequence[Entrant], seed: int) -> tuple[float, int]:
    """The first seat's score, and how many turns the game took."""
    game = load(name, *(entrant.deck for entrant in entrants))
    table = Hall().open_table(game, seed)
    listeners = [Listener(table, seat) for seat in range(game.players)]
    for seat, listener in enumerate(listeners):
        table.sit(seat, listener)
    while (outcome := table.recording.outcome) is None:
        if table.asked is None:
            table.work()
            continue
        question = listeners[table.asked].question()
        choice = entrants[question.seat].bot(question)
        table.answer(question.seat, question.number, question.options.index(choice))
    if outcome.reason == "fault":
        raise RuntimeError(f"the engine failed in {game} with seed {seed}")
    score = 0.5 if outcome.winner is None else float(outcome.winner == 0)
    return score, table.recording.state.turn


def match(
    name: str, one: Entrant, other: Entrant, games: int, seeds: Random
) -> Iterator[tuple[float, int]]:
    """The score of `one` and the length of each game."""
    for _ in range(math.ceil(games / 2)):
        seed = seeds.getrandbits(64)
        yield play(name, [one, other], seed)
        score, turns = play(name, [other, one], seed)
        yield 1 - score, turns


def heading(title: str, width: int, more: str = "") -> str:
    return f"\n{title}\n{'deck':{width}} {'score':>6} {'95% interval':>14}  games  turns{more}"


def against_random(name: str, decks: list[str], games: int, seeds: Random) -> bool:
    tallies: dict[str, Tally] = defaultdict(Tally)
    overall = Tally()
    for ours, theirs in product(decks, repeat=2):
        sides = Entrant(greedy.choose, ours), Entrant(random_bot.choose, theirs)
        for result in match(name, *sides, math.ceil(games / len(decks)), seeds):
            tallies[ours].add(*result)
            overall.add(*result)
    width = max(map(len, decks))
    print(heading("greedy with this deck, against random with every deck", width))
    for label, tally in [*tallies.items(), ("all", overall)]:
        print(f"{label:{width}} {tally}")
    met = overall.score >= LEAST_AGAINST_RANDOM
    return verdict(met, f"greedy scores at least {LEAST_AGAINST_RANDOM:.0%} against random")


def against_the_field(name: str, decks: list[str], games: int, seeds: Random) -> bool:
    tallies: dict[str, Tally] = defaultdict(Tally)
    pairs: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for one, other in combinations(decks, 2):
        sides = Entrant(greedy.choose, one), Entrant(greedy.choose, other)
        for score, turns in match(name, *sides, games, seeds):
            for ours, theirs, points in ((one, other, score), (other, one, 1 - score)):
                tallies[ours].add(points, turns)
                pairs[ours, theirs].add(points, turns)
    width = max(map(len, decks))
    columns = "".join(f" {deck[:6]:>6}" for deck in decks)
    print(heading("greedy on both sides: against the field, then each deck", width, columns))
    for ours in decks:
        cells = ["-" if ours == theirs else f"{pairs[ours, theirs].score:.0%}" for theirs in decks]
        print(f"{ours:{width}} {tallies[ours]}{''.join(f' {cell:>6}' for cell in cells)}")
    least, most = FAIR_SCORES
    met = all(least <= tally.score <= most for tally in tallies.values())
    return verdict(met, f"each deck scores from {least:.0%} to {most:.0%} against the field")


def random_play(name: str, decks: list[str], games: int, seeds: Random) -> bool:
    reasons = []
    for pair in product(decks, repeat=2):
        for _ in range(games):
            state = load(name, *pair).new(seeds.getrandbits(64))
            state.playout(seeds.getrandbits(32))
            assert state.outcome is not None
            reasons.append(state.outcome.reason)
    limited = reasons.count("limit")
    print(f"\nuniformly random play: {limited} of {len(reasons)} games ended by a limit")
    met = limited / len(reasons) < MOST_ENDED_BY_LIMIT
    return verdict(met, f"under {MOST_ENDED_BY_LIMIT:.0%} of random games end by a limit")


def verdict(met: bool, target: str) -> bool:
    print(f"{'met' if met else 'MISSED'}: {target}", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=BUILT_IN, default=BUILT_IN[0])
    parser.add_argument("--games", type=int, default=40, help="for each pair of decks")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.games < 1:
        parser.error("--games must be at least 1")

    decks = list(find_game(args.game).catalogue.decks)
    print(f"{args.game}, seed {args.seed}; turns are medians")
    trials = (against_random, against_the_field, random_play)
    met = [trial(args.game, decks, args.games, Random(args.seed)) for trial in trials]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
