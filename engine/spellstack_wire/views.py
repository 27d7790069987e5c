"""What a game tells its players: plain, comparable structs, for engine and clients alike.

Each mirrors a message in game.proto. What is absent on the wire is None here, and never seat 0.
Seats count from 0; text calls them p1, p2 and so on.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct, json

from spellstack_wire.text import one_line

MAX_CARDS_SHOWN = 20  # Of one pile.
ABILITY_MARK = "#"  # An ability's id is its card's, this, and a number.


class Data(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, gc=False):
    """The settings that all these structs share. None is ever part of a cycle."""


class Thing(Data, frozen=True):
    """A player or an object. A card that the viewer may not see has no `id` and no `card`."""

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
    generated_text: str | None = None  # Only if `text` is its author's own wording.
    rarity: str = ""
    number: str = ""
    artist: str = ""
    abilities_json: str = ""  # It stays text until a bot reads it, so it costs others nothing.

    @property
    def abilities(self) -> list[dict[str, Any]]:
        """What the card does, in the words of the card language. Each call gives a new copy."""
        entries: list[dict[str, Any]] = json.decode(self.abilities_json or "[]")
        return entries

    def effects(self, verb: str | None = None) -> list[dict[str, Any]]:
        """The effects anywhere in `abilities`, or only those with one verb, as they are written."""
        found = [each for each in _objects(self.abilities) if isinstance(each.get("do"), str)]
        return [effect for effect in found if verb in (None, effect["do"])]

    @property
    def rules_text(self) -> str:
        """What the card really does, whatever its author wrote as its `text`."""
        return self.text if self.generated_text is None else self.generated_text

    def group(self, prefix: str) -> dict[str, int]:
        """The values under a prefix: `group("cost")` is, say, `{"iron": 2, "any": 1}`."""
        return _group(self.values, prefix)


class CardView(Data, frozen=True):
    """A card or a stack item as it stands now."""

    id: int
    card: str
    name: str
    owner: int | None = None
    controller: int | None = None
    values: dict[str, int] = {}  # Its numbers and counters in play, and choices such as "x".
    tags: tuple[str, ...] = ()  # Such as "quenched", "token", "copy" and its keywords.
    host: Thing | None = None  # What it is attached to or waits on.
    targets: tuple[Thing, ...] = ()
    ability: str | None = None  # The text of an ability on the stack.
    place: int | None = None  # Its lane or its spot on a map; in a deck, cards above it.
    chosen: tuple[Thing, ...] = ()  # What was picked for it without being a target.
    choice_text: str = ""  # The choices among `values`, in words.
    about: tuple[Thing, ...] = ()  # For a trigger: the public things that its effect refers to.
    printed: str | None = None  # The card that it really is, if it shows another and you know.
    ability_id: str | None = None  # For a card's ability, on the stack or as a draft.

    def find_ability(self, cards: Mapping[str, CardInfo]) -> dict[str, Any] | None:
        """The entry in some card's `abilities` that this stack item or draft is, if any."""
        return _find_ability(cards, self.ability_id)


class ZoneView(Data, frozen=True):
    """One pile. `cards` holds only those of its `size` cards that the viewer knows."""

    name: str
    seat: int | None  # None for a zone that all players share.
    size: int
    cards: tuple[CardView, ...] = ()


class PlayerView(Data, frozen=True):
    seat: int
    values: dict[str, int]  # Such as "health", "xp" and "metals.iron".
    out: bool = False

    def group(self, prefix: str) -> dict[str, int]:
        """The values under a prefix: `group("metals")` is, say, `{"iron": 2, "gold": 0}`."""
        return _group(self.values, prefix)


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
    draft: CardView | None = None  # What the seat is choosing for, with its answers so far.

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
        """Under the names that a program reads it by, and safe to print."""
        return "\n".join(map(one_line, _lines(self)))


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
    ability_id: str | None = None  # For one that activates an ability.

    def find_ability(self, cards: Mapping[str, CardInfo]) -> dict[str, Any] | None:
        """The entry in some card's `abilities` that this activates, if any."""
        return _find_ability(cards, self.ability_id)

    def __str__(self) -> str:
        return one_line(self.text)

    def __repr__(self) -> str:
        return one_line(f"<Option {self.verb}: {self.text}>")


class Event(Data, frozen=True):
    """Something that happened, as one viewer may know it."""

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
    mode: int | None = None  # From 1: that of an item as it goes on the stack, or one just chosen.
    x: int | None = None  # That of an item as it goes on the stack.

    def __str__(self) -> str:
        return one_line(self.text)

    def __repr__(self) -> str:
        return one_line(f"<Event {self.kind}: {self.text}>")


class Deck(Data, frozen=True):
    """A deck list: named sections, each a count for each card id."""

    id: str
    name: str
    sections: dict[str, dict[str, int]]
    about: str = ""


class GameInfo(Data, frozen=True):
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


def is_between_others(by: int | None, targets: tuple[Thing, ...], seat: int | None) -> bool:
    """Whether one of a seat's opponents aims something at another, and not at that seat."""
    sides = {target.seat for target in targets}
    return seat not in (by, *sides) and bool(sides - {by, None})


def _find_ability(cards: Mapping[str, CardInfo], ability_id: str | None) -> dict[str, Any] | None:
    card = cards.get(ability_id.rpartition(ABILITY_MARK)[0]) if ability_id else None
    found = _objects(card.abilities if card else [])
    return next((each for each in found if each.get("id") == ability_id), None)


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Those in some JSON, each before the ones inside it."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)


def _group(values: dict[str, int], prefix: str) -> dict[str, int]:
    start = f"{prefix}."
    return {name.removeprefix(start): n for name, n in values.items() if name.startswith(start)}


def _lines(view: View) -> Iterator[str]:
    yield f"Turn {view.turn} (p{view.active + 1}'s): {view.step}."
    for player in view.players:
        seat = player.seat
        out = ", out" if player.out and view.outcome is None else ""
        yield f"p{seat + 1} (seat {seat}{out}): {', '.join(_numbers(player.values))}"
        yield from _zones(view, seat)
    if shared := [*_zones(view, None)]:
        yield from ("Shared:", *shared)
    if view.stack:
        yield f"Stack, top first: {'; '.join(map(_card, view.stack))}"
    if view.draft is not None:
        yield f"Draft: {_card(view.draft)}"
    if view.prompt is not None:
        yield view.prompt.text
    if (outcome := view.outcome) is not None:
        result = "A draw" if outcome.winner is None else f"p{outcome.winner + 1} wins"
        yield f"{result} ({outcome.detail})."


def _zones(view: View, seat: int | None) -> Iterator[str]:
    """A seat's cards in play and its piles, or with no seat the shared ones."""
    play = [card for zone in view.zones if zone.name == "play" for card in zone.cards]
    yield from _pile("play", [card for card in play if card.controller == seat])
    for zone in view.zones:
        if zone.seat == seat and zone.name != "play":
            yield from _pile(zone.name, zone.cards, hidden=zone.size - len(zone.cards))


def _pile(name: str, cards: Sequence[CardView], hidden: int = 0) -> Iterator[str]:
    parts = [*map(_card, cards[:MAX_CARDS_SHOWN])]
    parts += [f"{len(cards) - MAX_CARDS_SHOWN} more"] * (len(cards) > MAX_CARDS_SHOWN)
    parts += [f"{hidden} hidden"] * (hidden > 0)
    if parts:
        yield f"  {name}: {'; '.join(parts)}"


def _card(card: CardView) -> str:
    details = [*_numbers(card.values), *card.tags, *(f"at {thing.name}" for thing in card.targets)]
    details += [f"chosen {thing.name}" for thing in card.chosen]
    details += [f"about {thing.name}" for thing in card.about]
    if card.host is not None and card.host not in card.targets:
        details.append(f"on {card.host.name}")
    if card.place is not None:
        details.append(f"place {card.place}")
    words = f": {card.choice_text}" if "mode" in card.values else ""
    return f"{card.name} ({', '.join(details)}{words})" if details else card.name


def _numbers(values: dict[str, int]) -> list[str]:
    return [f"{name} {value}" for name, value in values.items() if value or "." not in name]
