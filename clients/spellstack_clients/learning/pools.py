"""The card pool: the cards that an observation knows by name."""

import json
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files

from spellstack import SetupError


def default_pool(game: str, own_cards: Iterable[str] = ()) -> tuple[str, ...]:
    """The first release's cards, on which trained policies depend, and the user's own."""
    first = json.loads(files(__package__).joinpath("pools.json").read_bytes())
    return tuple(sorted({*first.get(game, ()), *own_cards}))


def checked_pool(pool: Iterable[str]) -> tuple[str, ...]:
    ids = tuple(pool)
    if isinstance(pool, str) or not all(isinstance(card, str) for card in ids):
        raise SetupError("pool must be a list of card ids, such as an environment's layout.pool")
    if repeated := [card for card, count in Counter(ids).items() if count > 1]:
        raise SetupError(f"pool names {repeated[0]} more than once")
    return ids
