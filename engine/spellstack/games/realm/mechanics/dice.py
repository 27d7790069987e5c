"""Dice, as the players see them rolled."""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.verbs.picks import settle_roll
from spellstack.games.realm.definitions import FACES
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

ROLLED: Final = EventKind("roll", "{seat} rolls {amount} {word}.")


def throw(world: World, seat: i64, dice: i64, source: i64 = NOBODY) -> i64:
    """Cards may change a player's roll, but not an enemy's, whose seat is NOBODY."""
    total: i64 = 0
    for _ in range(dice):
        total += world.chance.roll(FACES)
    if seat == NOBODY:
        return total
    return settle_roll(world, seat, source, total)


def roll(world: World, seat: i64, dice: i64, purpose: str) -> i64:
    total = throw(world, seat, dice)
    log_event(world, ROLLED, seat, total, purpose)
    return total


def roll_among(world: World, seat: i64, faces: list[i64], purpose: str) -> i64:
    """Rolls one die again and again, until it shows one of some faces."""
    while True:
        face = world.chance.roll(FACES)
        if face in faces:
            log_event(world, ROLLED, seat, face, purpose)
            return face


def log_event(world: World, kind: EventKind, seat: i64, amount: i64, word: str) -> None:
    if world.log is not None:
        record(world, Event(kind, seat, NOBODY, NOBODY, amount, word=word))
