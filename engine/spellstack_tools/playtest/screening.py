"""Looks for hosts and pairs with which a card does far better than its effect explains.

It only raises suspicions, which more games then test. A quick win counts for more here than a slow
one, since that shows a broken combination after far fewer games.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from statistics import NormalDist, fmean

from spellstack_tools.playtest.measurement import Measurement, Sample
from spellstack_tools.playtest.plan import PlaytestPlan, Question

FEWEST_PAIRINGS = 2
COMMON = 8  # Pairings.
LEAST_NOVELTY = 0.15


def designed_pairs(plan: PlaytestPlan) -> list[Question]:
    """Those in which one card names the other. Two heroes, say, cannot be in one deck."""
    cards = {card for card in plan.cards if plan.places[card].copies > 1}
    pairs = {
        Question(tuple(sorted((card, other))))
        for card in plan.cards
        for other in plan.catalogue.cards[card].card.mentions
        if other != card and other in plan.cards and cards & {card, other}
    }
    return sorted(pairs)


def surprises(measurement: Measurement, bot: int) -> dict[Question, float]:
    """For each host of a card, and each pair: how much better it did, in standard errors."""
    samples, fit = measurement.counted(bot), measurement.fits[bot]
    margins = _margins(samples)
    expected = [2 * chance - 1 for chance in fit.chances]
    residuals = [margin - each for margin, each in zip(margins, expected, strict=True)]
    spread = math.sqrt(fmean([each**2 for each in residuals] or [1])) or 1
    amounts = defaultdict[Question, Counter[int]](Counter)  # In each sample.
    for at, sample in enumerate(samples):
        for side, sign in () if sample.played.pairing.is_unaltered else ((0, 1), (1, -1)):
            for question in _combinations(measurement, sample, side):
                amounts[question][at] += sign
    found = {}
    for question, signs in amounts.items():
        if (count := sum(map(abs, signs.values()))) >= FEWEST_PAIRINGS:
            # The fit has put some of a common one's effect down to its cards, or to its host.
            novelty = max(fit.novelty(signs), LEAST_NOVELTY) if count >= COMMON else 1
            total = sum(sign * residuals[at] for at, sign in signs.items())
            found[question] = total / spread / math.sqrt(count * novelty)
    return found


def _margins(samples: list[Sample]) -> list[float]:
    """The first side's, for each pairing. A game gives about 1 or -1, and more if it was short."""
    lengths = sorted(game.turns for sample in samples for game in sample.played.games)

    def weight(turns: int) -> float:
        rank = (bisect_left(lengths, turns) + bisect_right(lengths, turns)) / 2
        return NormalDist().inv_cdf(1 - rank / len(lengths) / 2)

    weights = {turns: weight(turns) for turns in {*lengths}}
    usual = fmean([weights[turns] for turns in lengths] or [1])
    games = (zip(sample.played.games, sample.played.points, strict=True) for sample in samples)
    return [fmean((2 * won - 1) * weights[g.turns] / usual for g, won in pair) for pair in games]


def _combinations(measurement: Measurement, sample: Sample, side: int) -> Iterator[Question]:
    host, places = sample.played.pairing.decks[side].id, measurement.plan.places
    held = sorted((each for each, dose in sample.doses[side].items() if dose > 0.5), key=_card)
    for each in held:
        hosts = places[_card(each)].hosts
        if host in hosts and len(hosts) > 1:
            yield each._replace(host=host)
    for first, second in combinations([each for each in held if not each.change], 2):
        yield Question(first.cards + second.cards)


def _card(question: Question) -> str:
    return question.cards[0]
