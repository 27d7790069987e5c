"""Counts the results of one side: a bot, a deck, a seat or the first player."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import Any, TypeVar

from msgspec.structs import asdict

from spellstack_tools.arena.records import GameResult, points
from spellstack_tools.arena.statistics import EVEN, Rating, Unit, rate


class WinRecord(Rating, frozen=True):
    """`pairs` counts the rotations that won 0, 1/2, 1, 1 1/2... points, to the nearest."""

    games: int
    wins: int
    draws: int
    losses: int
    pairs: list[int]


R = TypeVar("R", bound=WinRecord)


class Tally:
    """The side has `length` games in a rotation, and scores `par` if it is like any other."""

    def __init__(self, length: int = 2, par: float = EVEN) -> None:
        self.par = par
        self.units = Counter[Unit]()
        self.pairs = [0] * (2 * length + 1)
        self.games = [0] * 3  # Lost, drawn and won.

    def add(self, ours: Sequence[float], theirs: Sequence[float] | None = None) -> None:
        """Takes the points of each game. With a rival's, what others won is left out."""
        length = len(self.pairs) // 2
        stakes = [1.0] * length if theirs is None else [*map(sum, zip(ours, theirs, strict=True))]
        self.units[Unit(sum(ours) / length, sum(stakes) / length)] += 1
        self.pairs[round(2 * sum(ours))] += 1
        for won, stake in zip(ours, stakes, strict=True):
            if stake:
                self.games[(won > 0) + (won == stake)] += 1

    def add_for_seats(self, rotation: Sequence[GameResult], seats: Container[int]) -> None:
        self.add([points(game, seats) for game in rotation])

    def add_for_the_starter(self, rotation: Sequence[GameResult]) -> None:
        """Only if each went first once: a bot that asks to start may be the better bot, too."""
        first = rotation[0].first
        if first is not None and all(game.first == first for game in rotation):
            self.add_for_seats(rotation, [first])

    def record(self, kind: type[R], **more: Any) -> R:
        """`more` has the fields that this kind of record adds."""
        losses, draws, wins = self.games
        counts = {"games": sum(self.games), "wins": wins, "draws": draws, "losses": losses}
        return kind(**asdict(rate(self.units, self.par)), **counts, pairs=self.pairs, **more)
