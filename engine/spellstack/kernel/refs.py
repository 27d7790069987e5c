"""How things and options are packed into ints.

A *ref* names a seat or an object. Seats are 0 to 7. An object's ref is its serial number with
its pile in the low bits: an object never changes pile (K7), so the ref also says where to look.
An *option* is a verb code in the low bits, under a ref or a number.
"""

from typing import Final

from mypy_extensions import i64

MAX_SEATS: Final = 8
NOBODY: Final = -1

PILE_BITS: Final = 8
PILE_MASK: Final = 255
STACK: Final = 0
PLAY: Final = 1

# Sets of observers are bit masks: one bit for each seat, and one for spectators.
SPECTATOR: Final = 8
EVERYONE: Final = 511

MAX_AMOUNT: Final = 1_000_000_000

VERB_BITS: Final = 6
VERB_MASK: Final = 63
PASS: Final = 0  # A whole option: it passes priority, or declines a choice.
PICK: Final = 1
NUMBER: Final = 2
FIRST_GAME_VERB: Final = 8

_SEAT_NAMES: Final = [f"p{seat + 1}" for seat in range(NOBODY, MAX_SEATS)]


def is_seat(ref: i64) -> bool:
    return 0 <= ref < MAX_SEATS


def is_object(ref: i64) -> bool:
    return ref > PILE_MASK or ref < NOBODY


def make_ref(serial: i64, pile: i64) -> i64:
    return (serial << PILE_BITS) + pile


def pile_of(ref: i64) -> i64:
    return ref & PILE_MASK


def serial_of(ref: i64) -> i64:
    return ref >> PILE_BITS


def make_option(verb: i64, value: i64) -> i64:
    return (value << VERB_BITS) + verb


def verb_of(option: i64) -> i64:
    return option & VERB_MASK


def value_of(option: i64) -> i64:
    return option >> VERB_BITS


def capped(amount: i64) -> i64:
    """Amounts stop growing at a billion (K17)."""
    if amount > MAX_AMOUNT:
        return MAX_AMOUNT
    if amount < -MAX_AMOUNT:
        return -MAX_AMOUNT
    return amount


def seat_name(seat: i64) -> str:
    return _SEAT_NAMES[seat + 1]
