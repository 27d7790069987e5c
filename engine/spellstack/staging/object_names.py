"""How scenarios name things: `p2`, `douse`, `p2.douse`, `douse#2`, `douse#altered`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from spellstack.kernel.alterations import printed_card
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import STACK, pile_of, seat_name
from spellstack.kernel.world import World
from spellstack.text import normal, quoted, unknown

_SEAT = re.compile(r"p([1-9])")
_OBJECT = re.compile(r"(?:p([1-9])\.)?(\w+)(?:#(?:([1-9]\d{0,5})|(altered|plain)))?")


class Malformed(Exception):
    """A scenario says something that makes no sense, whatever the rules allow."""


class Absent(Malformed):
    """It names a card that is not in the game."""


def seat_named(word: str, players: int) -> int | None:
    match = _SEAT.fullmatch(normal(word))
    if match and int(match[1]) > players:
        raise Malformed(f"there is no {word}: this game has {players} players")
    return int(match[1]) - 1 if match else None


@dataclass(frozen=True)
class ObjectName:
    card: str
    controller: int | None = None
    ordinal: int | None = None
    sort: str | None = None  # "altered" or "plain".

    @classmethod
    def parse(cls, word: str, known_cards: Mapping[str, object]) -> "ObjectName":
        match = _OBJECT.fullmatch(normal(word))
        if not match:
            raise Malformed(f"{quoted(word)} is no name: write p2, clay_golem or p2.clay_golem#2")
        if match[2] not in known_cards:
            raise Malformed(unknown("card", match[2], known_cards))
        controller = int(match[1]) - 1 if match[1] else None
        return cls(match[2], controller, int(match[3]) if match[3] else None, match[4])

    def __str__(self) -> str:
        who = "" if self.controller is None else f"{seat_name(self.controller)}."
        which = self.ordinal or self.sort
        return f"{who}{self.card}{'' if which is None else f'#{which}'}"

    def _fits(self, obj: Obj) -> bool:
        """A copy or a face-down card also goes by its printed id."""
        if obj.altered is None:
            return obj.card.id == self.card and self.sort != "altered"
        return self.card in (obj.card.id, printed_card(obj).id) and self.sort != "plain"

    def anywhere(self, world: World) -> Iterator[Obj]:
        """Those that it may mean: in play, then on the stack from the top, then in the other zones.

        One at a time, since the first is usually enough and a pile may be very deep.
        """
        piles: list[Iterable[Obj]] = [world.play, reversed(world.stack), *world.piles[2:]]
        for pile in piles:
            copies = filter(self._fits, pile)
            found = (obj for obj in copies if self.controller in (None, obj.controller))
            yield from islice(found, (self.ordinal or 1) - 1, self.ordinal)

    def first(self, world: World) -> Obj | None:
        return next(self.anywhere(world), None)


def names_for(world: World, obj: Obj) -> list[ObjectName]:
    """Those that may mean it, the shortest first."""
    pile = world.piles[pile_of(obj.ref)]
    ordered = pile[::-1] if pile_of(obj.ref) == STACK else pile
    card, seat = obj.card.id, obj.controller if obj.controller >= 0 else None
    named = filter(ObjectName(card)._fits, ordered)
    alike = [each.ref for each in named if seat in (None, each.controller)]
    ordinal = alike.index(obj.ref) + 1
    return [ObjectName(card), ObjectName(card, seat), ObjectName(card, seat, ordinal)]


def thing_named(world: World, word: object, known_cards: Mapping[str, object]) -> int:
    """The ref of a player, or of the first object of that name."""
    if not isinstance(word, str):
        raise Malformed(f"expected a name such as p2 or p2.clay_golem, got {quoted(word)}")
    seat = seat_named(word, world.config.players)
    if seat is not None:
        return seat
    found = ObjectName.parse(word, known_cards).first(world)
    if found is None:
        raise Absent(f"there is no {word} in the game")
    return found.ref
