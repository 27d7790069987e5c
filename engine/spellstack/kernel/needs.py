"""What cards need of any game that has them. A game pays only for what one of its cards needs."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.programs import Ability

RESTRICTIONS: Final = 1
TOLLS: Final = 2  # Restrictions that can be paid off.
PERMISSIONS: Final = 4  # Other ways to play a card.
ALTERATIONS: Final = 8  # See `alterations.py`.
LAYERS: Final = 16  # See `layers.py`.
MOVES: Final = 32  # Abilities that wait for a change of zone.
NAMES: Final = 64  # A player may name a card.
FIRSTS: Final = 128  # Replacements that go first.
FORBIDDEN_ITEMS: Final = 1 << 16  # Restrictions that ask what a draft would put on the stack.
PLAY_CAUSES: Final = 1 << 17  # Cards ask whether an effect had a card played.
PAYMENTS: Final = 1 << 18  # Cards ask what was paid for a card.
FOR_TURN: Final = 1 << 24  # Abilities that tell the turn's own draw or stoke from an effect's.
UNHURT_HEALS: Final = 1 << 25  # Replacements that see the healing of what is unhurt.
LIFE_LOSSES: Final = 1 << 26  # Abilities about any loss of a player's life.

# How long events are remembered.
ONE_TURN: Final = 0
TWO_TURNS: Final = 1
WHOLE_GAME: Final = 1 << 40


@final
class Needs:
    def __init__(self) -> None:
        self.features: i64 = 0
        self.relayed: set[int] = set()  # The channels that need a relay: see `hooks.py`.
        self.hidden: set[int] = set()  # Those of them in which hidden cards have abilities.
        self.remembered: dict[int, int] = {}  # By an event's channel, for how many more turns.
        self.global_abilities: dict[str, Ability] = {}  # Cards that share a key share the ability.

    def remember(self, channel: i64, turns: i64) -> None:
        self.relayed.add(channel)
        self.remembered[channel] = max(turns, self.remembered.get(channel, 0))

    def include(self, other: Needs) -> None:
        self.features |= other.features
        self.relayed |= other.relayed
        self.hidden |= other.hidden
        for channel, turns in other.remembered.items():
            self.remember(channel, turns)
        self.global_abilities = {**other.global_abilities, **self.global_abilities}
