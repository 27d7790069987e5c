"""A logistic regression of games' results on what their sides held.

Its scale is the log-odds of winning, which does not flatten near 100% as a score does.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Terms: TypeAlias = Mapping[Any, float]  # An amount of each.

SLOPE = 0.25  # Of the score against the log-odds, in an even match.
Z_95 = 1.96
MAX_STEPS = 50
LONGEST_STEP = 2.0  # Newton's method can overshoot where one side always wins.
PRECISION = 1e-5


class Estimate(NamedTuple):
    """In log-odds, with its standard error."""

    value: float
    error: float

    def low(self, z: float = Z_95) -> float:
        return self.value - z * self.error

    def high(self, z: float = Z_95) -> float:
        return self.value + z * self.error


class Row(NamedTuple):
    terms: Terms  # The first side's, less the second's.
    score: float  # The first side's, from 0 to 1.
    games: float


class Fit:
    """`prior` says what is believed of a term before any game, which keeps every figure finite."""

    def __init__(self, rows: Sequence[Row], prior: Callable[[Hashable], Estimate]) -> None:
        self._prior = prior
        terms = dict.fromkeys(term for row in rows for term in row.terms)
        self._columns = {term: column for column, term in enumerate(terms)}
        amounts = np.zeros((len(rows), len(terms)))
        for at, row in enumerate(rows):
            amounts[at, [self._columns[term] for term in row.terms]] = [*row.terms.values()]
        scores, games = np.array([row[1:] for row in rows]).reshape(-1, 2).T
        means, errors = np.array([*map(prior, terms)]).reshape(-1, 2).T
        values = means
        for _ in range(MAX_STEPS):
            chances = (1 + np.tanh(amounts @ values / 2)) / 2
            slope = amounts.T @ (games * (scores - chances)) - (values - means) / errors**2
            curvature = (amounts.T * games * chances * (1 - chances)) @ amounts
            curvature += np.diag(errors**-2)
            step = np.linalg.solve(curvature, slope)
            length = abs(step).max(initial=0)
            values = values + step / max(length / LONGEST_STEP, 1)
            if length < PRECISION:
                break
        self._values, self._covariance = values, np.linalg.inv(curvature)
        self._amounts, self._weights = amounts, games * chances * (1 - chances)
        self.chances: list[float] = chances.tolist()  # The first side's, for each row.

    def estimate(self, terms: Terms) -> Estimate:
        """Of the sum of those terms."""
        columns = [self._columns[term] for term in terms if term in self._columns]
        amounts = np.array([terms[term] for term in terms if term in self._columns])
        value = amounts @ self._values[columns]
        variance = amounts @ self._covariance[np.ix_(columns, columns)] @ amounts
        for term in terms:
            if term not in self._columns:
                value += terms[term] * self._prior(term).value
                variance += (terms[term] * self._prior(term).error) ** 2
        return Estimate(float(value), math.sqrt(max(variance, 0)))

    def novelty(self, amounts: Mapping[int, float]) -> float:
        """For a new term with those amounts in those rows: the share of it, from 0 to 1, that the
        present terms cannot stand in for."""
        rows, values = [*amounts], np.array([*amounts.values()])
        weighted = self._weights[rows] * values
        overlap = weighted @ self._amounts[rows]
        return float(1 - overlap @ self._covariance @ overlap / max(weighted @ values, 1e-9))


def difference(first: Terms, second: Terms) -> dict[Hashable, float]:
    amounts = {term: first.get(term, 0) - second.get(term, 0) for term in {**first, **second}}
    return {term: amount for term, amount in amounts.items() if amount}
