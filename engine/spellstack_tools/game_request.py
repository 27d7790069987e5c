"""A game as a user asks for it: by its name, decks, card files, seats and options."""

import secrets
from dataclasses import dataclass

import spellstack
from spellstack.loading.registry import BUILT_IN
from spellstack_clients.text.terminal import warn

SEED_BITS = 128
SWITCHES = {"true": 1, "false": 0}


@dataclass(frozen=True)
class GameRequest:
    """The fields of a request are named after the flags that fill them."""

    game: str | None
    deck: list[str]
    cards: list[str]
    players: int | None
    option: list[tuple[str, str]]

    @property
    def game_name(self) -> str:
        return BUILT_IN[0] if self.game is None else self.game

    def load_game(self) -> spellstack.Game:
        """Its notices go to standard error."""
        decks, name = self.deck, self.game_name
        if len(decks) == 1:
            decks = decks * (self.players or spellstack.load(name).players)
        options = dict(self.option)
        game = spellstack.load(
            name, decks=decks or None, cards=self.cards, players=self.players, options=options
        )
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
