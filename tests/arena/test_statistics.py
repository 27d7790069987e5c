"""The statistics against known values, and against simulation."""

import math
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spellstack_tools.arena.statistics import (
    LARGEST_ELO,
    PSEUDOCOUNT,
    Sprt,
    elo_of,
    log_likelihood_ratio,
    rate,
    score_of,
)

# The chances of a pair's five scores, between equals.
INDEPENDENT = [1, 0, 2, 0, 1]
THE_DEAL_DECIDES = [1, 0, 8, 0, 1]
DRAWISH = [1, 4, 6, 4, 1]


def sample(chances, pairs, chance):
    drawn = chance.choices(range(5), chances, k=pairs)
    return [drawn.count(outcome) for outcome in range(5)]


def coverage(chances, pairs, chance, runs):
    """The share of runs whose interval holds zero. Many runs come out alike."""
    alike = Counter(tuple(sample(chances, pairs, chance)) for _ in range(runs))
    ratings = ((rate(counts), times) for counts, times in alike.items())
    return sum(times for rating, times in ratings if rating.elo_low <= 0 <= rating.elo_high) / runs


@pytest.mark.parametrize(
    ("score", "elo"), [(0.5, 0), (0.64, 99.95), (0.75, 190.85), (1 / 11, -400)]
)
def test_elo_is_the_logistic_scale(score, elo):
    assert elo_of(score) == pytest.approx(elo, abs=0.01)
    assert score_of(elo) == pytest.approx(score, abs=1e-4)


def test_all_or_nothing_pairs_give_the_binomial_likelihood_ratio():
    expected = 30 * math.log(0.3 / 0.5) + 70 * math.log(0.7 / 0.5)
    assert log_likelihood_ratio([30, 0, 0, 0, 70], 0.5) == pytest.approx(expected)


def test_the_binomial_likelihood_ratio_interval_for_81_of_263():
    rating = rate([263 - 81 - PSEUDOCOUNT, 0, 0, 0, 81 - PSEUDOCOUNT])
    assert (rating.score_low, rating.score_high) == pytest.approx((0.2542, 0.3655), abs=1e-4)


def test_a_long_run_agrees_with_the_normal_approximation():
    counts = [1_000, 2_000, 9_000, 5_000, 3_000]
    scores = [step / 4 for step, n in enumerate(counts) for _ in range(n)]
    mean = sum(scores) / len(scores)
    error = math.sqrt(sum((score - mean) ** 2 for score in scores)) / len(scores)
    rating = rate(counts)
    assert rating.score == mean
    assert rating.score_low == pytest.approx(mean - 1.96 * error, abs=2e-5)
    assert rating.score_high == pytest.approx(mean + 1.96 * error, abs=2e-5)


def test_a_clean_sweep_has_a_finite_lower_bound():
    rating = rate([0, 0, 0, 0, 10])
    best, low = 10.25 / 10.5, rating.score_low
    deviance = 2 * (10.25 * math.log(best / low) + 0.25 * math.log((1 - best) / (1 - low)))
    assert deviance == pytest.approx(3.8415, abs=1e-3)
    assert (rating.elo, rating.elo_high) == (LARGEST_ELO, LARGEST_ELO)


def test_level_pairs_leave_room_for_doubt():
    few, more = rate([0, 0, 5, 0, 0]), rate([0, 0, 500, 0, 0])
    assert few.elo_low < more.elo_low < 0 == more.elo < more.elo_high < few.elo_high


def test_no_games_say_nothing():
    assert (rate([0] * 5).score_low, rate([0] * 5).score_high) == (0, 1)


@settings(max_examples=60)
@given(st.lists(st.integers(0, 10**6), min_size=5, max_size=5))
def test_an_interval_holds_its_estimate_and_mirrors_the_opponents(counts):
    ours, theirs = rate(counts), rate(counts[::-1])
    assert ours.elo_low <= ours.elo <= ours.elo_high
    assert ours.score_low == pytest.approx(1 - theirs.score_high, abs=2e-6)


@pytest.mark.parametrize(
    ("chances", "pairs"),
    [(INDEPENDENT, 50), (THE_DEAL_DECIDES, 50), (THE_DEAL_DECIDES, 200), (DRAWISH, 50)],
)
def test_equal_bots_intervals_cover_zero_about_95_times_in_100(chances, pairs):
    chance = Random(pairs)
    assert 0.925 <= coverage(chances, pairs, chance, 600) <= 0.975


@pytest.mark.parametrize(("pairs", "decisive"), [(100, 3), (100, 10), (20, 20), (10, 30)])
def test_they_do_so_too_when_only_a_few_pairs_in_100_are_decisive(pairs, decisive):
    chance, chances = Random(1), [decisive, 0, 2 * (100 - decisive), 0, decisive]
    assert coverage(chances, pairs, chance, 500) >= 0.935


def test_the_sequential_test_has_walds_bound_and_likelihood_ratio():
    test, win = Sprt(0, 30, 0.05), score_of(30)
    assert test.bound == pytest.approx(2.944, abs=1e-3)
    expected = 60 * math.log(win / 0.5) + 40 * math.log((1 - win) / 0.5)
    assert test.llr([40, 0, 0, 0, 60]) == pytest.approx(expected)


@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (100, "H0")])
def test_the_sequential_test_errs_about_as_often_as_it_says(truth, wrong):
    test, chance, win = Sprt(0, 100, 0.05), Random(truth), score_of(truth)
    verdicts = []
    for _ in range(300):
        counts = [0] * 5
        while not (verdict := test.verdict(counts)):
            counts[2 * sum(chance.random() < win for _ in range(2))] += 1
        verdicts.append(verdict)
    assert 0.01 <= verdicts.count(wrong) / 300 <= 0.08
