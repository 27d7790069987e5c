"""What the kernel tells the outside: plain, comparable structs.

This module stays uncompiled, because mypyc turns off msgspec's validation.
Seats count from 0; text calls them p1, p2 and so on.
"""

from typing import Any, Literal

from msgspec import Struct


class Data(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """The settings that all these structs share. None is ever part of a cycle."""


class Thing(Data, frozen=True):
    """A player or an object. A card that the reader may not see has no `id` and no `card`."""

    kind: Literal["player", "card", "ability"]
    name: str
    seat: int | None = None  # The player, or the object's controller.
    id: int | None = None  # New each time a card changes zone.
    card: str | None = None
    zone: str | None = None


class CardInfo(Data, frozen=True):
    """What is printed on a card."""

    id: str
    name: str
    type: str
    subtypes: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    text: str = ""
    values: dict[str, int] = {}  # Such as "attack", "cost.iron" and "melt.any".


class CardView(Data, frozen=True):
    """A card or a stack item as it stands now."""

    id: int
    card: str
    name: str
    owner: int | None = None
    controller: int | None = None
    values: dict[str, int] = {}  # In play: numbers after damage and modifiers, and counters.
    tags: tuple[str, ...] = ()  # Such as "quenched", "token", "copy" and its keywords.
    host: Thing | None = None  # What it is attached to or waits on.
    targets: tuple[Thing, ...] = ()
    ability: str | None = None  # The text of an ability on the stack.
    place: int | None = None  # Its lane or its spot on a map; in a deck, cards above it.


class ZoneView(Data, frozen=True):
    """One pile. `cards` holds only those of its `size` cards that the reader knows."""

    name: str
    seat: int | None  # None for a zone that all players share.
    size: int
    cards: tuple[CardView, ...] = ()


class PlayerView(Data, frozen=True):
    seat: int
    values: dict[str, int]  # Such as "health", "xp" and "metals.iron".
    out: bool = False


class Prompt(Data, frozen=True):
    """What a seat is being asked."""

    kind: str  # "priority", or the verb of its options.
    text: str
    source: Thing | None = None
    can_cancel: bool = False


class Outcome(Data, frozen=True):
    """How a game ended. `reason` is "defeat", "concession", "limit" or a game's own word."""

    winner: int | None
    reason: str
    detail: str = ""


class Path(Data, frozen=True):
    """A way from one spot to another."""

    to: int
    kind: str = ""  # Empty for a plain one; else such as "bridge", "hidden" or "secret".


class Spot(Data, frozen=True):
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


class Tile(Data, frozen=True):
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


class Board(Data, frozen=True):
    """A game's map. In the `layout` "hex" each spot is a hex, and in "tiles" each tile is one. Odd
    rows lie half a hex to the right; columns and rows count from 0, at the top left."""

    name: str
    layout: str
    columns: int
    rows: int
    spots: tuple[Spot, ...]
    tiles: tuple[Tile, ...] = ()


class View(Data, frozen=True):
    """All that one seat may know. `seat` is None for a spectator."""

    game: str
    seat: int | None
    turn: int
    step: str
    active: int
    priority: int | None
    players: tuple[PlayerView, ...]
    zones: tuple[ZoneView, ...]
    stack: tuple[CardView, ...]  # Top first.
    prompt: Prompt | None = None  # Only for the seat that is asked.
    outcome: Outcome | None = None
    board: Board | None = None  # The map as it lies now, in a game whose map changes.

    def zone(self, name: str, seat: int | None = None) -> ZoneView:
        """The zone of that name: a seat's own, or with no seat a shared one."""
        for zone in self.zones:
            if zone.name == name and zone.seat == seat:
                return zone
        raise KeyError(f"no zone {name!r} for seat {seat}")


class Option(Data, frozen=True):
    """One legal answer. `verb`, `source`, `targets` and `value` tell it from the others."""

    verb: str
    text: str
    card: str | None = None  # The card that is played, used, discarded or aimed.
    source: Thing | None = None  # That card as an object.
    targets: tuple[Thing, ...] = ()  # What this answer aims it at.
    value: str | None = None  # Anything else that it picks: a metal, an ability, a number.
    candidates: tuple[Thing, ...] = ()  # For the start of a play: its legal first targets.
    intent: Literal["harm", "help", ""] = ""  # What it means for `targets` or `candidates`.
    more_candidates: bool = False  # The board is so crowded that `candidates` has only a few.


class Event(Data, frozen=True):
    """Something that happened, as one reader may know it."""

    kind: str
    text: str
    turn: int
    depth: int = 0  # Items on the stack just after it.
    stack_change: int = 0  # 1 if `subject` went on the stack, -1 if it resolves or is removed.
    seat: int | None = None
    subject: Thing | None = None
    source: Thing | None = None
    targets: tuple[Thing, ...] = ()
    amount: int = 0
    begins_play: bool = False  # It is the first event of a player's play, such as a cost.


class Record(Data, frozen=True):
    """One event for every reader: `full` for the seats in `audience`, `public` for the rest."""

    public: Event
    full: Event
    audience: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Event:
        return self.full if seat in self.audience else self.public


class Deck(Data, frozen=True):
    """A deck list: named sections, each a count for each card id."""

    id: str
    name: str
    sections: dict[str, dict[str, int]]
    about: str = ""


class Setup(Data, frozen=True):
    """All that makes a game what it is, with its cards pinned as their authors wrote them."""

    game: str
    players: int
    options: dict[str, int | bool]
    decks: tuple[Deck, ...]
    cards: tuple[dict[str, Any], ...]
    card_format: int
    keywords: tuple[dict[str, Any], ...] = ()  # The authors' own, as far as the cards use them.
    components: dict[str, Any] = {}  # Such as the map.
    revision: int = 1  # Of the rules. A game keeps the one that it began with.
