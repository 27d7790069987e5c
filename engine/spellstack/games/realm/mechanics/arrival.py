"""Coming to a clearing, on foot or otherwise (R9, R16, R22, R24)."""

from typing import Final

from mypy_extensions import i64

from spellstack.games.adventure.cards import try_discard
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.realm.board.features import is_dwelling, reveal_hex, update_curse
from spellstack.games.realm.board.layout import beside, clearing_at, regions_at, tile_at, tiles_of
from spellstack.games.realm.board.tiles import EDGES, make_place, number_of, tile_of
from spellstack.games.realm.definitions import ENSLAVED, FEATURES, FOLLOWER, QUARRY, RIVAL, card_of
from spellstack.games.realm.mechanics.dice import roll_among
from spellstack.games.realm.mechanics.inventory import leave_behind
from spellstack.games.realm.mechanics.players import character_of, end_turn
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

ANY_REGION: Final = -1
_BEFORE_THE_ENCOUNTER: Final = ("setup", "start", "prepare", "move")

ARRIVED: Final[EventKind] = EventKind("arrive", "{seat} comes to {word}.")
STRAYED: Final = EventKind("shift", "{subject} moves to {word}.")
RID_OF: Final = EventKind("shed", "{seat} is rid of {subject}.")


def put(world: World, seat: i64, place: i64) -> None:
    """Stands a character in a clearing, as in the middle of a move."""
    character = character_of(world, seat)
    if character is not None:
        world.edit(character.ref).place = place
        update_curse(world, seat, place)


def arrive(world: World, seat: i64, place: i64) -> None:
    """Ends a move."""
    put(world, seat, place)
    if world.log is not None or world.hooks[ARRIVED.after]:
        name = tiles_of(world).name_of(place)
        emit(world, Event(ARRIVED, seat, NOBODY, NOBODY, place, word=name))
    reveal_hex(world, tile_of(place))
    if is_dwelling(world, place):
        followers = all_held(world, seat, FOLLOWER)
        try_discard(world, [obj for obj in followers if card_of(obj).is_clinging], RID_OF)


def cross_bridge(world: World, seat: i64) -> None:
    followers = all_held(world, seat, FOLLOWER)
    try_discard(world, [obj for obj in followers if card_of(obj).is_haunting], RID_OF)


def transport(world: World, seat: i64, place: i64) -> None:
    """Moves a character by an effect. That ends any encounter that they are in."""
    interrupt_encounter(world, seat)
    if world.config.revision == 1:
        world.set_value(seat, ENSLAVED, 0)
    arrive(world, seat, place)


def interrupt_encounter(world: World, seat: i64) -> None:
    """Ends the encounter, if a player is a part of it."""
    active = world.active
    is_encountering = seat == active and world.step.name not in _BEFORE_THE_ENCOUNTER
    if is_encountering or world.value(active, RIVAL) == seat + 1:
        end_turn(world, active)
    elif world.value(active, QUARRY) == seat + 1:
        world.set_value(active, QUARRY, 0)


def clearings_in(world: World, tile: i64, regions: i64) -> list[i64]:
    numbers = tiles_of(world).tiles[tile].numbers
    return [at for at in numbers if regions_at(world, make_place(tile, at)) & regions]


def teleport(world: World, seat: i64, tile: i64, regions: i64 = ANY_REGION) -> None:
    """To a hex, rolling for the clearing."""
    number = roll_among(world, seat, clearings_in(world, tile, regions), "for the clearing")
    transport(world, seat, make_place(tile, number))


def _roll_for_adjacent(world: World, seat: i64, place: i64) -> i64:
    """A tile, or NOBODY if there is none."""
    tile = tile_of(place)
    faces: list[i64] = [at + 1 for at in range(EDGES) if beside(world, tile, at) != NOBODY]
    if not faces:
        return NOBODY
    return beside(world, tile, roll_among(world, seat, faces, "for the hex") - 1)


def move_away(world: World, seat: i64) -> None:
    """From a side board, the only way is out."""
    tile = _roll_for_adjacent(world, seat, place_of(world, seat))
    if tile != NOBODY:
        teleport(world, seat, tile)
    else:
        leave_side_board(world, seat)


def move_card_away(world: World, seat: i64, card: Obj) -> None:
    """A face-up card needs no clearing, and on a side board it stays where it is."""
    tile = _roll_for_adjacent(world, seat, card.place)
    if tile != NOBODY:
        place, name = make_place(tile, 0), tiles_of(world).tiles[tile].name
        leave_behind(world, card, place)
        record(world, Event(STRAYED, NOBODY, card.ref, NOBODY, place, word=name))


def enter_side_board(world: World, seat: i64, kind: str) -> None:
    board = tiles_of(world).side_board(kind)
    if board >= 0:
        transport(world, seat, clearing_at(world, make_place(board, 0)))


def leave_side_board(world: World, seat: i64) -> None:
    board = tile_at(world, place_of(world, seat))
    if board.is_hex:
        return
    gate = gate_of(world, board.kind)
    if number_of(gate):
        transport(world, seat, gate)
    else:
        teleport(world, seat, tile_of(gate))


def gate_of(world: World, kind: str) -> i64:
    """The clearing or the hex of a side board's oldest gate, or else the first tile."""
    for gate in [*world.cards(FEATURES, 0), *world.play]:
        is_gate = card_of(gate).gate == kind and gate.place != NOBODY
        if is_gate and tile_at(world, gate.place).is_hex:
            return gate.place
    return make_place(0, 0)
