"""A logged event, and a game's set-up. They stay uncompiled: mypyc turns off their validation."""

from typing import Any

from msgspec import field

from spellstack_wire.views import Data, Deck, Event


class Record(Data, frozen=True):
    """One event for every observer: `full` for the seats in `audience`, `public` for the rest."""

    public: Event
    full: Event
    audience: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Event:
        return self.full if seat in self.audience else self.public


class Setup(Data, frozen=True):
    """All that makes a game what it is, with its cards pinned as their authors wrote them."""

    game: str
    players: int
    options: dict[str, int | bool]
    decks: tuple[Deck, ...]
    cards: tuple[dict[str, Any], ...]
    card_format: int
    keywords: tuple[dict[str, Any], ...] = ()  # The authors' own, as far as the cards use them.
    components: dict[str, Any] = field(default_factory=dict)  # Such as the map.
    revision: int = 1  # Of the rules. A game keeps the one that it began with.
    effects: tuple[dict[str, Any], ...] = ()  # The named effects that the cards use.
