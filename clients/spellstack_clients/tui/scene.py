"""One moment of a game as the screen shows it, and the keys by which things on it are known."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Literal, NamedTuple

from rich.cells import cell_len, set_cell_size

from spellstack_clients.sdk import CardInfo, CardView, GameInfo, Thing, View, ZoneView
from spellstack_clients.text.values import spoken

NAME_CELLS = 14
SEAT = re.compile(r"\bp([1-9])\b('s)?")
VERB = re.compile(r"(^ | and )(is|has|[a-z]+s)\b")
IRREGULAR = {"is": "are", "has": "have"}


class Key(NamedTuple):
    """A card's id, a player's or a zone's seat, a place's number, or a row's index.

    A card that is only "printed", and is nowhere in the game, goes by the `name` of its id.
    """

    kind: Literal["card", "player", "zone", "place", "printed", "option", "action", "row"]
    number: int | None = None
    name: str = ""

    @classmethod
    def of(cls, thing: Thing | None) -> "Key | None":
        if thing and thing.kind == "player":
            return cls("player", thing.seat)
        return cls("card", thing.id) if thing and thing.id is not None else None


class Mark(Enum):
    """Each has a sign as well as a colour."""

    READY = ("•", "bold green")  # It can be played or used.
    PITCH = ("◦", "yellow")  # It can only be pitched: given up for resources.
    TARGET = ("▸", "bold cyan")  # It is an answer to the open question.
    BUSY = ("»", "bold magenta")  # The open question is about it.
    HINT = ("★", "bold yellow")
    AIMED = ("!", "bold red")  # Something on the stack, or the play being made, is aimed at it.
    NONE = (" ", "")

    def __init__(self, sign: str, style: str) -> None:
        self.sign, self.style = sign, style


@dataclass(frozen=True)
class Scene:
    game: GameInfo
    view: View
    names: Sequence[str] = ()
    you: int | None = None  # The seat of the person at the keyboard.
    marks: Mapping[Key, Mark] = field(default_factory=dict)

    @property
    def near(self) -> int:
        """The seat at the bottom of the screen."""
        return self.view.seat or 0

    @property
    def far(self) -> list[int]:
        """The other seats, in the order of their turns."""
        count = len(self.view.players)
        return [(self.near + step) % count for step in range(1, count)]

    def mark(self, key: Key | None) -> Mark:
        if key and key in self.marks:
            return self.marks[key]
        return Mark.AIMED if key in self._aimed_at else Mark.NONE

    def card(self, key: Key | None) -> CardView | None:
        return self._cards.get(key.number) if key and key.kind == "card" else None

    def info(self, card: CardView) -> CardInfo:
        return self.game.cards.get(card.card) or CardInfo(card.card, card.name, "card")

    def zone(self, name: str, seat: int | None = None) -> ZoneView:
        """Empty, if the game has no such zone."""
        zones = (zone for zone in self.view.zones if (zone.name, zone.seat) == (name, seat))
        return next(zones, ZoneView(name, seat, 0))

    def in_play(self, seat: int | None) -> list[CardView]:
        return [card for card in self.zone("play").cards if card.controller == seat]

    def is_in_play(self, card: CardView) -> bool:
        return card.id in self._in_play

    def who(self, seat: int | None) -> str:
        if seat is None:
            return "nobody"
        return "you" if seat == self.you else self._labels.get(seat, f"p{seat + 1}")

    def whose(self, seat: int | None) -> str:
        return "your" if seat is not None and seat == self.you else f"{self.who(seat)}'s"

    def title(self, seat: int | None) -> str:
        return "You" if seat is not None and seat == self.you else self.who(seat)

    def pile_title(self, name: str, seat: int | None) -> str:
        name = spoken(name)
        if seat is None:
            return name.capitalize()
        return f"{'Your' if seat == self.you else self.whose(seat)} {name}"

    def name_of(self, thing: Thing) -> str:
        if thing.kind == "player":
            return self.who(thing.seat)
        return thing.name if thing.seat is None else f"{self.whose(thing.seat)} {thing.name}"

    def say(self, text: str) -> str:
        """A server's sentence with the players' names in it: "p1 draws" becomes "You draw"."""
        own = "" if self.you is None else f"p{self.you + 1}"
        if own:
            clause = rf"(?:^|(?<=\()){own}( [^()]*)"
            text = re.sub(clause, lambda found: own + _second_person(found[1], own), text)
        text = re.sub(r"(?<='s )The ", "", text)
        said = SEAT.sub(lambda seat: (self.whose if seat[2] else self.who)(int(seat[1]) - 1), text)
        return f"Y{said[1:]}" if own and text.startswith(own) and said[:1] == "y" else said

    @cached_property
    def _labels(self) -> dict[int, str]:
        names = {seat: _short(name) for seat, name in enumerate(self.names) if name.strip()}
        uses = Counter(name.lower() for seat, name in names.items() if seat != self.you)
        defaults = [f"p{n + 1}" for n in range(self.game.players) if names.get(n) != f"p{n + 1}"]
        uses.update(["you", *defaults])
        return {
            s: name if uses[name.lower()] == 1 else f"{name} {s + 1}" for s, name in names.items()
        }

    @cached_property
    def _cards(self) -> dict[int | None, CardView]:
        piles = (self.view.stack, *(zone.cards for zone in self.view.zones))
        return {card.id: card for cards in piles for card in cards}

    @cached_property
    def _in_play(self) -> set[int]:
        return {card.id for card in self.zone("play").cards}

    @cached_property
    def _aimed_at(self) -> set[Key | None]:
        items = filter(None, (*self.view.stack, self.view.draft))
        return {Key.of(target) for item in items for target in item.targets} - {None}


def _second_person(predicate: str, own: str) -> str:
    predicate = re.sub(rf"\b{own}\b(?!'s)", "yourself", predicate)
    return VERB.sub(lambda found: found[1] + _base_form(found[2]), predicate)


def _base_form(verb: str) -> str:
    if verb.endswith("ies") and len(verb) > len("dies"):
        return f"{verb[:-3]}y"
    return IRREGULAR.get(verb) or re.sub(r"(?<=ss|sh|ch)es$|(?<=[xo])es$|(?<!s)s$", "", verb)


def _short(name: str) -> str:
    return name if cell_len(name) <= NAME_CELLS else f"{set_cell_size(name, NAME_CELLS - 1)}…"
