"""Taking, dropping and losing objects and followers (R5)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.cards import PickCard, create_token
from spellstack.games.adventure.pawns import place_of
from spellstack.games.realm.board.layout import hex_of
from spellstack.games.realm.definitions import DUE, FACE_UP, PACK, card_of
from spellstack.games.realm.mechanics.players import is_burden, stat_of_player
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.hooks import transfer_hooks, unhook
from spellstack.kernel.layers import update_layers
from spellstack.kernel.objects import Card, Obj
from spellstack.kernel.programs import Frame, Program, rules_program
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.kernel.zones import put_in_force

FOUND: Final[EventKind] = EventKind("find", "{seat} gets {subject}.")
SEIZED: Final = EventKind("steal", "{seat} takes {subject}.")
DROPPED: Final = EventKind("drop", "{seat} leaves {subject} behind.")
DISCARDED: Final[EventKind] = EventKind("discard", "{subject} is discarded.")


def new_token(world: World, card: Card) -> Obj:
    token = create_token(world, card)
    token.counters = card_of(token).counters
    return token


def lay_face_up(obj: Obj, place: i64) -> None:
    """For a fresh object in play, with no abilities in force."""
    obj.controller = NOBODY
    obj.place = place
    obj.flags = obj.flags & ~DUE | FACE_UP


def leave_behind(world: World, obj: Obj, place: i64) -> None:
    unhook(world, obj.ref)
    lay_face_up(world.edit(obj.ref), place)
    update_layers(world)


def give(world: World, card: Card, seat: i64) -> None:
    """Gives a player a card from no deck."""
    if world.has_room():
        take(world, new_token(world, card), seat)


def take(world: World, obj: Obj, seat: i64) -> None:
    """Makes a card in play a player's, whether it is nobody's or another's."""
    if obj.controller != NOBODY:
        record(world, Event(SEIZED, seat, obj.ref))
    taken = world.edit(obj.ref)
    taken.controller = seat
    if obj.controller != NOBODY:
        transfer_hooks(world, obj.ref, seat)
        world.suspect_all()
        return
    taken.place = NOBODY
    taken.flags &= ~(FACE_UP | DUE)
    put_in_force(world, taken)
    update_layers(world)
    emit(world, Event(FOUND, seat, obj.ref))


def is_overloaded(world: World, seat: i64) -> bool:
    count: i64 = 0
    for obj in world.play:
        count += obj.controller == seat and is_burden(obj)
    return count > 0 and count > stat_of_player(world, seat, PACK)


@final
class Drop(PickCard):
    def pool(self, world: World, seat: i64) -> list[Obj]:
        return [obj for obj in world.play if obj.controller == seat and is_burden(obj)]

    def part_with(self, world: World, frame: Frame, obj: Obj) -> None:
        record(world, Event(DROPPED, frame.controller, obj.ref))
        leave_behind(world, obj, hex_of(world, place_of(world, frame.controller)))


_TOO_MANY: Final = "You have more objects than you can carry. Choose one to leave here."
DROPPING: Final[Program] = rules_program("dropping", [Drop("drop", "drop", _TOO_MANY)])
