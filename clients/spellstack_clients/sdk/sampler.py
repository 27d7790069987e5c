"""`question.sample()`: the one part of the SDK that loads the engine, and only when called."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellstack import Game, State


class Sampler:
    """Fetches one sample for a question, and derives the others from it.

    A sample looks the same to its seat as the real game, so it gives the same samples (K26).
    """

    def __init__(self, game: str, seat: int, fetch: Callable[[], bytes]) -> None:
        self._game = game
        self._seat = seat
        self._fetch = fetch
        self._first: State | None = None

    def __call__(self, seed: int) -> "State":
        if self._first is None:
            self._first = _game(self._game).loads(self._fetch())
        return self._first.determinize(self._seat, seed)


@cache
def _game(name: str) -> "Game":
    import spellstack

    return spellstack.load(name)
