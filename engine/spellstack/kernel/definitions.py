"""What a game defines for the kernel: zones, stats, players' values and options."""

from itertools import count
from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.refs import EVERYONE

_CHANNELS: Final = count()


def new_channel() -> i64:
    """A fresh place in a state's index of hooks. Nothing stored or shown depends on its number."""
    return next(_CHANNELS)


# Who sees the cards in a zone.
PUBLIC: Final = 0
OWNER: Final = 1
HIDDEN: Final = 2


@final
class Zone:
    """A kind of pile. In an `arranged` one (a deck) order matters, and the top is the end."""

    def __init__(
        self,
        name: str,
        sight: i64 = PUBLIC,
        *,
        shared: bool = False,
        arranged: bool = False,
        text: str = "",
        verb: str = "",
    ) -> None:
        self.name = name
        self.text = text or name.replace("_", " ")  # What sentences call it.
        self.verb = verb  # For putting a card there, if the game has a word for that.
        self.sight = sight
        self.shared = shared
        self.arranged = arranged
        self.holds: i64 = -1  # As a mask, the types of card that a save or a scenario may put here.
        self.first_pile: i64 = 0  # These two are set by the rules that own the zone.
        self.stride: i64 = 0

    def pile(self, seat: i64) -> i64:
        return self.first_pile + self.stride * seat

    def can_hold(self, types: i64) -> bool:
        return types & ~self.holds == 0

    def is_hand(self) -> bool:
        """Whether it is hidden from some, and in no order that they could follow."""
        return self.sight != PUBLIC and not self.arranged

    def seen_by(self, seat: i64) -> i64:
        if self.sight == PUBLIC:
            return EVERYONE
        return 1 << seat if self.sight == OWNER else 0


@final
class Stat:
    """A number that modifiers can change. A keyword is a stat that is 0 where it is absent."""

    def __init__(
        self, name: str, *, keyword: bool = False, vital: bool = False, text: str = ""
    ) -> None:
        self.name = name
        self.text = text or name.replace("_", " ")  # What sentences call it.
        # Better words for some changes, by "+", "-" or "=" and perhaps a number: see `statics.py`.
        self.phrases: dict[str, str] = {}
        self.keyword = keyword
        self.vital = vital  # A change to it can kill, so it calls for a state check.
        self.channel = new_channel()
        self.index: i64 = 0  # Set by the rules that own the stat.


@final
class Value:
    """A public number that each player has, such as health."""

    def __init__(self, name: str, *, per_turn: bool = False, singular: str = "") -> None:
        self.name = name
        self.singular = singular  # For text, if its name is a plural.
        self.per_turn = per_turn  # It returns to 0 as each turn begins.
        self.index: i64 = 0  # Set by the rules that own the value.


@final
class Setting:
    """A game option. One whose default is a bool is a switch."""

    def __init__(
        self, name: str, default: int | bool, about: str, least: i64 = 0, most: i64 = 1_000_000_000
    ) -> None:
        self.name = name
        self.default: object = default
        self.about = about
        self.least = least
        self.most = most
