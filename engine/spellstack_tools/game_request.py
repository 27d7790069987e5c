"""A game as a user asks for it: by its name, decks, card files, seats and options."""

import secrets
from collections.abc import Sequence

from msgspec import Struct

import spellstack
from spellstack.loading.registry import BUILT_IN
from spellstack_clients.text.terminal import warn

SEED_BITS = 128
SWITCHES = {"true": 1, "false": 0}


class GameRequest(Struct, frozen=True, kw_only=True):
    """The fields of a request are named after the flags that fill them."""

    game: str | None = None
    deck: Sequence[str] = ()
    cards: Sequence[str] = ()
    players: int | None = None
    option: Sequence[tuple[str, str]] = ()

    @property
    def game_name(self) -> str:
        return BUILT_IN[0] if self.game is None else self.game

    def with_decks(self, decks: Sequence[str] | None) -> spellstack.Game:
        name, cards, options = self.game_name, self.cards, dict(self.option)
        return spellstack.load(
            name, decks=decks, cards=cards, players=self.players, options=options
        )

    def load_game(self) -> spellstack.Game:
        """Its notices go to standard error."""
        game = self.with_decks(self.deck[0] if len(self.deck) == 1 else self.deck or None)
        warn(*game.notices)
        return game


def pick_seed(seed: int | None) -> int:
    """The user's seed, or one that no bot can guess."""
    return secrets.randbits(SEED_BITS) if seed is None else seed


def option_number(value: str) -> int:
    """A game option's value, as the wire has it. Raises ValueError."""
    if value.lower() in SWITCHES:
        return SWITCHES[value.lower()]
    if not value.isdecimal() or len(value) > 18:
        raise ValueError(f"{value!r} is not a whole number, true or false")
    return int(value)
