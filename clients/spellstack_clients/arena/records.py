"""What is kept of one game. This is a lasting format: see `results.VERSION`."""

import zlib
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from spellstack import Outcome, Setup
from spellstack.workbench.replay import Replay


class Conduct(Struct, frozen=True, omit_defaults=True):
    """How one seat behaved."""

    choices: int = 0
    seconds: float = 0.0  # Over all of them.
    forfeit: str = ""  # What it did, if it forfeited.
    output: str = ""
    conceded: bool = False  # Of its own accord.


class Played(Struct, frozen=True):
    number: int
    seed: str
    outcome: Outcome
    first: int | None  # The seat that took the first turn, if the game got so far.
    turns: int
    digest: str
    seats: Annotated[tuple[Conduct, ...], Meta(min_length=2)]


class Finished(NamedTuple):
    played: Played
    kept: bytes  # See `Plan.keep`.


def points(first: Played, second: Played, seats: tuple[int, int]) -> int:
    """A pair's half points, 0 to 4, for the side that has those seats, odd or even, in turn."""
    return half_points(first, seats[0]) + half_points(second, seats[1])


def half_points(game: Played, seat: int) -> int:
    winner = game.outcome.winner
    return 1 if winner is None else 2 * (winner % 2 == seat % 2)


def pack(replay: Replay) -> bytes:
    """Without its cards, which the plan holds once for all."""
    bare = replace(replay.setup, decks=(), cards=(), keywords=())
    return zlib.compress(msgspec.json.encode(replace(replay, setup=bare)), level=4)


def unpack(packed: bytes, setup: Setup) -> Replay:
    return replace(msgspec.json.decode(zlib.decompress(packed), type=Replay), setup=setup)
