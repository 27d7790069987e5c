"""Drawing encounter cards (R18 to R20, R24)."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.adventure.cards import top_of
from spellstack.games.realm.board.features import terrain_at
from spellstack.games.realm.board.layout import hex_of, regions_at
from spellstack.games.realm.board.tiles import DUNGEON, GOLD, GRAY, ORDINARY, PURPLE
from spellstack.games.realm.definitions import (
    DISCARDS,
    DUE,
    ENCOUNTERS,
    FACE_UP,
    OMENS,
    TOUGH_DECK,
    WIMPY_DECK,
    card_of,
)
from spellstack.games.realm.mechanics.inventory import lay_face_up
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import PLAY
from spellstack.kernel.world import World
from spellstack.kernel.zones import move

DRAWN: Final = EventKind("draw", "{seat} draws {subject}.")
REDRAWN: Final = EventKind("redraw", "{seat} draws a second {subject}, and discards it.")


def face_up_at(world: World, place: i64, types: i64) -> list[Obj]:
    """The cards that meet whoever ends a move in a clearing."""
    here = hex_of(world, place)
    return [
        obj
        for obj in world.play
        if obj.place == here and obj.flags & FACE_UP and obj.card.type_bit & types
    ]


def make_due(world: World, cards: list[Obj]) -> None:
    for obj in cards:
        world.edit(obj.ref).flags |= DUE


def explore(world: World, seat: i64, place: i64, count: i64) -> None:
    """A "draw" clearing: its region changes the count, and face-up cards are a part of it."""
    regions = regions_at(world, place)
    if regions & (GOLD | PURPLE):
        count += 1
    elif regions & GRAY:
        count = 0
    lying = face_up_at(world, place, ENCOUNTERS)
    make_due(world, lying)
    draw(world, seat, place, count - len(lying))


def draw(world: World, seat: i64, place: i64, count: i64) -> None:
    deck = WIMPY_DECK if terrain_at(world, place) == ORDINARY else TOUGH_DECK
    for _ in range(count):
        top = _next_card(world, seat, deck)
        if top is None:
            return
        drawn = move(world, top, PLAY)
        lay_face_up(drawn, hex_of(world, place))
        drawn.flags |= DUE
        drawn.counters = card_of(drawn).counters
        record(world, Event(DRAWN, seat, drawn.ref))


def _next_card(world: World, seat: i64, deck: Zone) -> Obj | None:
    may_renew = True  # But only once, in case nothing but doorways is left.
    while True:
        omens = world.cards(OMENS, seat)
        is_empty = not omens and not world.cards(deck, 0)
        top = omens[-1] if omens else top_of(world, deck, may_renew)
        may_renew = may_renew and not is_empty
        if top is None or not _is_second_doorway(world, top):
            return top
        record(world, Event(REDRAWN, seat, move(world, top, DISCARDS.first_pile).ref))


def _is_second_doorway(world: World, card: Obj) -> bool:
    return card_of(card).gate == DUNGEON and any(card_of(o).gate == DUNGEON for o in world.play)
