"""The protocol's messages as plain Python values. game.proto explains each field.

Whatever is absent on the wire is None here, and never seat 0 or an empty message.
"""

from msgspec import Struct

from spellstack_clients.sdk.rendering import view_lines
from spellstack_wire.text import one_line


class Value(Struct, frozen=True, repr_omit_defaults=True, gc=False):
    """The settings that all these structs share. None is ever part of a cycle."""


class Thing(Value, frozen=True):
    """A player or an object. `View.find` gives an object's numbers."""

    kind: str
    name: str
    seat: int | None = None
    id: int | None = None
    card: str | None = None
    zone: str | None = None


class CardInfo(Value, frozen=True):
    """What is printed on a card."""

    id: str
    name: str
    type: str
    subtypes: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    text: str = ""
    values: dict[str, int] = {}

    def group(self, prefix: str) -> dict[str, int]:
        """The values under a prefix: `group("cost")` is, say, `{"iron": 2, "any": 1}`."""
        return _group(self.values, prefix)


class Deck(Value, frozen=True):
    id: str
    name: str
    sections: dict[str, dict[str, int]]
    about: str = ""


class Path(Value, frozen=True):
    """A way from one spot to another."""

    to: int
    kind: str = ""  # Empty for a plain one; else such as "bridge", "hidden" or "secret".


class Spot(Value, frozen=True):
    """One place on a board."""

    place: int  # What a card that stands here has as its `place`.
    name: str  # Such as "F7". An option that picks this spot has it as its `value`.
    column: int
    row: int
    terrain: str
    neighbours: tuple[int, ...] = ()
    cost: int = 0  # To enter it.
    penalty: int = 0  # For ending a move here.
    feature: str = ""  # What stands here, such as "town", or on a tile a card's id.
    region: int = 0  # Such as its landmass, from 1; 0 for none.
    tile: int | None = None  # The `place` of the tile that it is on.
    number: int = 0  # Its number on that tile.
    tags: tuple[str, ...] = ()  # Such as "dwelling", or the names of its regions.
    paths: tuple[Path, ...] = ()  # On a map of paths: all of them, even those that must be found.


class Tile(Value, frozen=True):
    """A piece of a board that holds several spots."""

    place: int  # What a card that belongs to the whole tile has as its `place`.
    name: str  # An option that picks this tile has it as its `value`.
    kind: str
    column: int = 0
    row: int = 0
    laid: bool = False  # It lies on the map. If not, its column and row mean nothing.
    side: str = ""  # The one that is up.
    feature: str = ""  # The card that lies face up on it as its counter.
    face_down: bool = False  # It has a counter that nobody has seen.


class Board(Value, frozen=True):
    """A game's map. In the `layout` "hex" each spot is a hex, and in "tiles" each tile is one. Odd
    rows lie half a hex to the right; columns and rows count from 0, at the top left."""

    name: str
    layout: str
    columns: int
    rows: int
    spots: tuple[Spot, ...]
    tiles: tuple[Tile, ...] = ()


class GameInfo(Value, frozen=True):
    """What stays the same through a game."""

    name: str
    players: int
    cards: dict[str, CardInfo]
    decks: tuple[Deck, ...]
    options: dict[str, int]
    steps: tuple[str, ...] = ()  # Of a turn, in order.
    keywords: dict[str, str] = {}  # Each with its meaning.
    board: Board | None = None

    def __repr__(self) -> str:
        decks = " against ".join(deck.name for deck in self.decks)
        return one_line(f"<GameInfo {self.name}: {decks}>")


class CardView(Value, frozen=True):
    """A card or a stack item as it stands now."""

    id: int
    card: str
    name: str
    owner: int | None = None
    controller: int | None = None
    values: dict[str, int] = {}
    tags: tuple[str, ...] = ()
    host: Thing | None = None
    targets: tuple[Thing, ...] = ()
    ability: str | None = None
    place: int | None = None


class ZoneView(Value, frozen=True):
    """One pile. `cards` holds only those of its `size` cards that you know."""

    name: str
    seat: int | None
    size: int
    cards: tuple[CardView, ...] = ()


class PlayerView(Value, frozen=True):
    seat: int
    values: dict[str, int]
    out: bool = False

    def group(self, prefix: str) -> dict[str, int]:
        """The values under a prefix: `group("metals")` is, say, `{"iron": 2, "gold": 0}`."""
        return _group(self.values, prefix)


class Prompt(Value, frozen=True):
    kind: str
    text: str
    source: Thing | None = None
    can_cancel: bool = False


class Outcome(Value, frozen=True):
    winner: int | None
    reason: str
    detail: str = ""


class View(Value, frozen=True):
    """All that one seat may know."""

    game: str
    seat: int | None
    turn: int
    step: str
    active: int
    priority: int | None
    players: tuple[PlayerView, ...]
    zones: tuple[ZoneView, ...]
    stack: tuple[CardView, ...]  # Top first.
    prompt: Prompt | None = None
    outcome: Outcome | None = None
    board: Board | None = None  # The map as it lies now, in a game whose map changes.

    @property
    def me(self) -> PlayerView:
        if self.seat is None:
            raise ValueError("a spectator has no seat")
        return self.players[self.seat]

    @property
    def opponents(self) -> tuple[PlayerView, ...]:
        """The other players who are still in the game."""
        return tuple(other for other in self.players if other.seat != self.seat and not other.out)

    @property
    def hand(self) -> tuple[CardView, ...]:
        """Empty for a spectator, and in a game that has no hands."""
        for zone in self.zones:
            if zone.name == "hand" and zone.seat == self.seat:
                return zone.cards
        return ()

    def zone(self, name: str, seat: int | None = None) -> ZoneView:
        """The zone of that name: a seat's own, or with no seat a shared one."""
        for zone in self.zones:
            if zone.name == name and zone.seat == seat:
                return zone
        known = ", ".join(str((zone.name, zone.seat)) for zone in self.zones)
        raise KeyError(f"there is no zone {(name, seat)}, only {known}")

    def in_play(self, seat: int | None) -> tuple[CardView, ...]:
        """The cards in play that a seat controls."""
        return tuple(card for card in self.zone("play").cards if card.controller == seat)

    def find(self, thing: Thing | None) -> CardView | None:
        """An object as it stands now. None for a player, or an object that is gone or hidden."""
        if thing is None or thing.id is None:
            return None
        for cards in (self.stack, *(zone.cards for zone in self.zones)):
            for card in cards:
                if card.id == thing.id:
                    return card
        return None

    def __str__(self) -> str:
        return "\n".join(view_lines(self))


class Option(Value, frozen=True):
    """One legal answer."""

    verb: str
    text: str
    card: str | None = None
    source: Thing | None = None
    targets: tuple[Thing, ...] = ()
    value: str | None = None
    candidates: tuple[Thing, ...] = ()
    intent: str = ""
    more_candidates: bool = False

    def __str__(self) -> str:
        return one_line(self.text)

    def __repr__(self) -> str:
        return one_line(f"<Option {self.verb}: {self.text}>")


class Event(Value, frozen=True):
    """Something that happened, as you may know it."""

    kind: str
    text: str
    turn: int
    depth: int = 0
    stack_change: int = 0
    seat: int | None = None
    subject: Thing | None = None
    source: Thing | None = None
    targets: tuple[Thing, ...] = ()
    amount: int = 0
    begins_play: bool = False

    def __str__(self) -> str:
        return one_line(self.text)

    def __repr__(self) -> str:
        return one_line(f"<Event {self.kind}: {self.text}>")


def is_between_others(by: int | None, targets: tuple[Thing, ...], seat: int | None) -> bool:
    """Whether one of a seat's opponents aims something at another, and not at that seat."""
    sides = {target.seat for target in targets}
    return seat not in (by, *sides) and bool(sides - {by, None})


def _group(values: dict[str, int], prefix: str) -> dict[str, int]:
    start = f"{prefix}."
    return {name.removeprefix(start): n for name, n in values.items() if name.startswith(start)}
