"""What is stored of one game. This is a lasting format: see `results.VERSION`."""

import zlib
from collections.abc import Container
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from spellstack import Outcome, Setup
from spellstack.replay.file import Replay
from spellstack.replay.packed import PackedReplay, is_packed
from spellstack_tools.runner.pool import Demotion


class SeatStats(Struct, frozen=True, omit_defaults=True):
    """How one seat behaved."""

    choices: int = 0
    seconds: float = 0.0  # Over all of them.
    forfeit: str = ""  # What it did, if it forfeited.
    output: str = ""
    conceded: bool = False  # Of its own accord.
    out: bool = False  # Of a drawn game that others played on.
    never_joined: bool = False  # Its command exited without joining.


class GameResult(Struct, frozen=True):
    number: int
    seed: str
    outcome: Outcome
    first: int | None  # The seat that took the first turn, if the game got so far.
    turns: int
    digest: str
    seats: Annotated[tuple[SeatStats, ...], Meta(min_length=2)]


class FinishedGame(NamedTuple):
    result: GameResult
    attachment: bytes  # See `Plan.attachment`.


class Batch(NamedTuple):
    """What a worker has made of some games. It may have left the last of them unplayed."""

    games: list[FinishedGame]
    seconds: float
    demotions: list[Demotion]


def points(game: GameResult, seats: Container[int]) -> float:
    """What those seats have of a game's one point. In a draw, all who are left share it."""
    winners = [seat for seat, stats in enumerate(game.seats) if not stats.out]
    if game.outcome.winner is not None:
        winners = [game.outcome.winner]
    return sum(seat in seats for seat in winners) / len(winners)


def pack(replay: PackedReplay) -> bytes:
    """Without its cards, which the plan holds once for all."""
    bare = replace(replay.head.setup, decks=(), cards=(), keywords=(), effects=())
    return PackedReplay(replace(replay.head, setup=bare), replay.packs).to_bytes()


def unpack(packed: bytes, setup: Setup) -> Replay:
    if is_packed(packed):
        return replace(PackedReplay.from_bytes(packed).unpack(), setup=setup)
    return replace(msgspec.json.decode(zlib.decompress(packed), type=Replay), setup=setup)
