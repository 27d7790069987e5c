"""`question.sample()`: the one part of the SDK that loads the engine, and only when called."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spellstack import Game, State


def load_sample(game: str, saved: bytes) -> "State":
    return _game(game).loads(saved)


@cache
def _game(name: str) -> "Game":
    import spellstack

    return spellstack.load(name)
