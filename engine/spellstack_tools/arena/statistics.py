"""Scores, Elo, intervals and the sequential test, all from one model.

The unit is a rotation of the seats: with two, a pair of games, which scores 0, 1/4, 1/2, 3/4 or 1.
Nothing is assumed about how those scores are distributed. Intervals and the test both use the
likelihood ratio between the distribution that fits best and the best one with a given mean. Unlike
a normal approximation, that holds at a score of 100% too, and where every pair is level.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

from msgspec import Struct

EVIDENCE_95 = NormalDist().inv_cdf(0.975) ** 2 / 2
LARGEST_ELO = 1200.0  # A score of 99.9%. JSON has no infinity.
BISECTIONS = 32
EVEN = 0.5
# Of a pair, at each end of the scale, for an interval. Between near twins only a few pairs are
# decisive, and without this the intervals would then miss twice as often as they should.
PSEUDOCOUNT = 0.25


class Unit(NamedTuple):
    """What a side won in a rotation, of what was at stake for it. Both are from 0 to 1."""

    won: float
    stake: float = 1.0


# How many rotations had each result; as a list, each score in even steps from 0 to 1.
Counts = Mapping[Unit, float] | Sequence[float]


class Rating(Struct, frozen=True):
    """With 95% intervals."""

    score: float
    score_low: float
    score_high: float
    elo: float
    elo_low: float
    elo_high: float


def elo_of(score: float, par: float = EVEN) -> float:
    """The lead of one who scores that, where an equal would score `par`."""
    if not 0 < score < 1:
        return math.copysign(LARGEST_ELO, score - par)
    odds = score / (1 - score) * (1 - par) / par
    return max(-LARGEST_ELO, min(400 * math.log10(odds), LARGEST_ELO))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def log_likelihood_ratio(counts: Counts, score: float) -> float:
    """For a score between 0 and 1. The likeliest chances with that mean are the observed ones,
    each divided by 1 + tilt * (its score - the mean), for the tilt that makes this sum largest."""
    seen = [(n, won - score * stake) for (won, stake), n in _units(counts).items()]
    tilt = _bisect(
        lambda tilt: sum(n * gap / (1 + tilt * gap) for n, gap in seen) > 0,
        -1 / (1 - score),
        1 / score,
    )
    return max(sum(n * math.log1p(tilt * gap) for n, gap in seen), 0.0)


def rate(counts: Counts, par: float = EVEN) -> Rating:
    """The score and its Elo, each with a 95% likelihood-ratio interval."""
    units = _units(counts)
    padded = units | {end: units.get(end, 0) + PSEUDOCOUNT for end in (Unit(0.0), Unit(1.0))}
    score = _mean(units) if units else par
    low, high = (
        _bisect(lambda each: log_likelihood_ratio(padded, each) < EVIDENCE_95, _mean(padded), end)
        if units and score != end
        else end
        for end in (0.0, 1.0)
    )
    scores = (score, low, high)
    elos = (round(elo_of(each, par), 2) + 0.0 for each in scores)
    return Rating(*(round(each, 6) for each in scores), *elos)


def _units(counts: Counts) -> dict[Unit, float]:
    if not isinstance(counts, Mapping):
        counts = {Unit(step / (len(counts) - 1)): n for step, n in enumerate(counts)}
    return {unit: n for unit, n in sorted(counts.items()) if n and unit.stake}


def _mean(units: Mapping[Unit, float]) -> float:
    won = sum(n * unit.won for unit, n in units.items())
    return won / sum(n * unit.stake for unit, n in units.items())


def _bisect(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` stops holding, on the way from `inside` to `outside`."""
    for _ in range(BISECTIONS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return (inside + outside) / 2


class Sprt(Struct, frozen=True):
    """Is the difference `elo0` (H0) or `elo1` (H1)? `error` is the risk of each wrong answer."""

    elo0: float = 0.0
    elo1: float = 30.0
    error: float = 0.05

    @property
    def bound(self) -> float:
        return math.log((1 - self.error) / self.error)

    def llr(self, counts: Counts) -> float:
        against = [log_likelihood_ratio(counts, score_of(elo)) for elo in (self.elo0, self.elo1)]
        return against[0] - against[1]

    def verdict(self, counts: Counts) -> Literal["H0", "H1"] | None:
        if abs(llr := self.llr(counts)) < self.bound:
            return None
        return "H1" if llr > 0 else "H0"
