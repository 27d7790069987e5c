"""Evaluators whose `worth` is a weighted sum of features, with weights fitted by self-play."""

import json
from pathlib import Path
from typing import Any, Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.ai.card_judge import CardJudge
from spellstack.kernel.world import World


@final
class Features:
    """The numbers by which one game describes a seat's position."""

    def __init__(self) -> None:
        self.names: Final[list[str]] = []
        self.guesses: Final[list[int]] = []  # The weights that a fit starts from.

    def add(self, name: str, guess: int) -> i64:
        """A fit never changes the sign of a guess, and one of 0 may go either way."""
        self.names.append(name)
        self.guesses.append(guess)
        return len(self.names) - 1


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Tally:
    def __init__(self, weights: list[i64], amounts: list[i64] | None) -> None:
        self._weights: Final = weights
        self._amounts: Final = amounts  # Kept only for a fit.
        self.total: i64 = 0

    def add(self, feature: i64, amount: i64) -> None:
        if amount != 0:
            self.total += self._weights[feature] * amount
            if self._amounts is not None:
                self._amounts[feature] += amount


@mypyc_attr(allow_interpreted_subclasses=True)
class FittedJudge(CardJudge):
    """Each feature has one weight for the seat whose turn it is, and one for the others."""

    def __init__(self, features: Features) -> None:
        super().__init__()
        self.features = features
        self.tuned: list[str] = []  # The attributes behind `appeal` that a fit may change.
        self._active: list[i64] = list(features.guesses)
        self._waiting: list[i64] = list(features.guesses)

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        """Adds the amount of each feature that a seat has."""
        raise NotImplementedError

    def worth(self, world: World, seat: i64) -> i64:
        tally = Tally(self._active if seat == world.active else self._waiting, None)
        self.describe(world, seat, tally)
        return tally.total

    def amounts(self, world: World, seat: i64) -> list[i64]:
        amounts: list[i64] = [0] * len(self._active)
        self.describe(world, seat, Tally(self._active, amounts))
        return amounts

    def set_weights(self, weights: dict[str, Any]) -> None:
        """What they leave out stays as it is."""
        for name, (active, waiting) in weights["worth"].items():
            feature = self.features.names.index(name)
            self._active[feature], self._waiting[feature] = active, waiting
        for name, weight in weights["appeal"].items():
            setattr(self, name, weight)


def fitted(judge: FittedJudge, package_file: str) -> FittedJudge:
    """With the weights in the file beside a game's package."""
    judge.set_weights(json.loads(Path(package_file).with_name("weights.json").read_bytes()))
    return judge
