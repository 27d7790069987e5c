"""An arena's plan: who plays whom, with which decks and seeds, for each game's number."""

import hashlib
import secrets
import shlex
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from spellstack import Game, Setup, restore
from spellstack.replay.packed import PackedReplay
from spellstack.text import normal
from spellstack_tools.arena.records import GameResult, pack, points
from spellstack_tools.arena.statistics import Sprt

SEED_BYTES = 16
BLOCK = 12  # Entrants. A worker keeps their processes in both seats, and a few opponents' too.
LARGE_FIELD = 16  # A worker cannot keep the processes of more entrants.
FIRST_ROUNDS_TOGETHER = 32  # In a large field, where each pass starts every process again.
MOST_ROUNDS_TOGETHER = 256


class Entrant(Struct, frozen=True, omit_defaults=True):
    name: str
    bot: str = ""  # A BOT argument. A guest has none, and connects from elsewhere.
    folder: str = ""  # Where the bot runs.
    fingerprint: str = ""  # Of a Python file and the modules beside it that it imports.
    key: bytes = b""  # The hash of a guest's lasting token.
    deck: int | None = None  # Its own, which goes with it from seat to seat.


class ListenSettings(Struct, frozen=True):
    """Where guests connect. A run that is resumed must be found where it was."""

    listen: str
    tls_cert: str | None
    tls_key: str | None
    insecure: bool
    wait: float | None  # None is for ever.
    has_key: bool

    @property
    def tls(self) -> tuple[Path, Path] | None:
        return (Path(self.tls_cert), Path(self.tls_key)) if self.tls_cert and self.tls_key else None


class Lineup(NamedTuple):
    """One game. `entrants` and `decks` have an index for each seat."""

    number: int
    entrants: tuple[int, ...]
    decks: tuple[int, ...]


class Plan(Struct, frozen=True, dict=True):
    """Games count from 1, and come in rotations: one seed, played until each entrant of a group has
    had each seat once. With two in a group, that is a pair of games with the seats swapped.

    A round has a rotation for each group, so that more rounds renumber nothing.
    """

    engine: str
    entrants: Annotated[tuple[Entrant, ...], Meta(min_length=2)]
    decks: tuple[Setup, ...]  # Each deck in every seat, with its cards pinned.
    pool: tuple[int, ...]  # The decks that stay with the seats, for entrants who bring none.
    rounds: int
    seed: str | None  # A competition has none, and a secret one is not stored while it is in use.
    timeout: float  # For one answer; 0 is no limit.
    gauntlet: bool = False  # Only the first entrant meets the others.
    local: bool = False
    sprt: Sprt | None = None
    # As they were typed, for the command that repeats a game:
    flags: tuple[str, ...] = ()
    deck_arguments: tuple[str, ...] = ()
    door: ListenSettings | None = None
    is_secret: bool = False  # The user chose no seed, so we draw one: see `seeds.py`.
    repeated: dict[int, str] = {}  # The seeds of an earlier run's games, by their numbers.

    def __post_init__(self) -> None:
        own = [entrant.deck for entrant in self.entrants if entrant.deck is not None]
        if not self.pool or not all(0 <= deck < len(self.decks) for deck in (*self.pool, *own)):
            raise ValueError("it names a deck that it does not hold")

    @property
    def game(self) -> str:
        return self.decks[0].game

    @property
    def is_competition(self) -> bool:
        return self.seed is None and not self.is_secret

    @property
    def has_guests(self) -> bool:
        return any(entrant.key for entrant in self.entrants)

    @property
    def is_in_blocks(self) -> bool:
        """See `order`."""
        return len(self.groups) > 1 and not self.has_guests

    @property
    def games(self) -> int:
        return self.rounds * len(self.groups) * self.rotation

    @property
    def seats(self) -> int:
        return self.decks[0].players

    @property
    def rotation(self) -> int:
        """Its games, which are as many as a group's entrants."""
        return 2 if self.gauntlet or self.seats == 2 else len(self.entrants)

    @property
    def sides(self) -> int:
        """The entrants in one game, and so the games that each has in a rotation."""
        return min(self.rotation, self.seats)

    @cached_property
    def groups(self) -> list[tuple[int, ...]]:
        """Every two entrants; or with more than two seats, and no gauntlet, all of them at once."""
        if self.rotation > 2:
            return [tuple(range(len(self.entrants)))]
        pairings = combinations(range(len(self.entrants)), 2)
        if self.gauntlet:
            return [pairing for pairing in pairings if pairing[0] == 0]
        # Neighbours in this order seldom share an entrant, so a guest is seldom waited for.
        return sorted(pairings, key=lambda pairing: sum(pairing) % len(self.entrants))

    @cached_property
    def deck_pairs(self) -> list[tuple[int, int]]:
        """Every two of the pool's decks, in an order that uses them evenly from the start."""
        pool, size = self.pool, len(self.pool)
        steps = range(1, size) or [0]
        return [(pool[at], pool[(at + step) % size]) for step in steps for at in range(size)]

    def order(self) -> Iterator[int]:
        """Every game's number, in the order in which to play them.

        A group plays several rounds in a row, since those can be played at once, and more as the
        run goes on. In a large field, a block of entrants meets each of the others in turn, so
        that few processes need be started.
        """
        groups = self.groups
        if not self.is_in_blocks:
            yield from range(1, self.games + 1)
            return
        places = [(first // BLOCK, second, first) for first, second in groups]
        in_blocks = sorted(range(len(groups)), key=places.__getitem__)
        start, least = 0, FIRST_ROUNDS_TOGETHER if len(self.entrants) > LARGE_FIELD else 1
        while start < self.rounds:
            stop = min(start + max(min(7 * start, MOST_ROUNDS_TOGETHER), least), self.rounds)
            for group, round_ in product(in_blocks, range(start, stop)):
                before = (round_ * len(groups) + group) * self.rotation
                yield from range(before + 1, before + self.rotation + 1)
            start = stop

    def lineup(self, number: int) -> Lineup:
        """The group fills the seats in order, again and again, and shifts by one each game."""
        rotation, shift = divmod(number - 1, self.rotation)
        round_, group = divmod(rotation, len(self.groups))
        order, pair = self.groups[group], self.deck_pairs[round_ % len(self.deck_pairs)]
        if len(order) > 2:  # Nobody is to have the same neighbours in every round.
            order = tuple(sorted(order, key=lambda entrant: _hash(f"{round_} {entrant}")))
        entrants = tuple(order[(seat + shift) % len(order)] for seat in range(self.seats))
        own = (self.entrants[entrant].deck for entrant in entrants)
        decks = tuple(pair[seat % 2] if deck is None else deck for seat, deck in enumerate(own))
        return Lineup(number, entrants, decks)

    def deal(self, number: int) -> int:
        """Counts the seeds from 0, so that games with the same seed have the same deal."""
        return (number - 1) // (1 if self.is_competition else self.rotation)

    def draw_seed(self, number: int) -> int:
        """In a competition it is new each time, so that no bot meets a deal that it has seen."""
        if number in self.repeated:
            return int(self.repeated[number])
        if self.seed is None:
            return secrets.randbits(8 * SEED_BYTES)
        return _hash(f"{self.seed} {self.deal(number)}")

    def points(self, rotation: Iterable[GameResult]) -> dict[int, dict[int, float]]:
        """What each entrant won, by the number of each game in which it sat."""
        won: dict[int, dict[int, float]] = {}
        for game in rotation:
            seated = self.lineup(game.number).entrants
            for entrant in dict.fromkeys(seated):
                seats = [seat for seat, each in enumerate(seated) if each == entrant]
                won.setdefault(entrant, {})[game.number] = points(game, seats)
        return won

    def names(self, lineup: Lineup) -> list[str]:
        return [self.entrants[entrant].name for entrant in lineup.entrants]

    def duel(self, lineup: Lineup, seed: str) -> str:
        """The command that plays that game again, if there is one that may be told."""
        if self.is_competition or not all(self.deck_arguments[deck] for deck in lineup.decks):
            return ""
        words = ["spellstack", "duel", *(self.entrants[each].bot for each in lineup.entrants)]
        for deck in lineup.decks:
            words += ["--deck", self.deck_arguments[deck]]
        return shlex.join([*words, *self.flags, "--seed", seed])

    def attachment(self, lineup: Lineup, replay: PackedReplay, game: Game) -> bytes:
        """What is stored beside a game's result."""
        return pack(replay)

    def deck_id(self, deck: int) -> str:
        return self.decks[deck].decks[0].id

    def load(self, decks: tuple[int, ...]) -> Game:
        return restore(self.setup(decks))

    def setup(self, decks: tuple[int, ...]) -> Setup:
        """Just what `spellstack.load` would pin for those decks."""
        parts = [self.decks[deck] for deck in decks]
        return replace(
            parts[0],
            decks=tuple(part.decks[0] for part in parts),
            cards=_merged(part.cards for part in parts),
            keywords=_merged(part.keywords for part in parts),
            effects=_merged(part.effects for part in parts),
        )


def _merged(lists: Iterable[tuple[dict[str, Any], ...]]) -> tuple[dict[str, Any], ...]:
    by_id = {normal(raw["id"]): raw for raws in lists for raw in raws}
    return tuple(by_id[name] for name in sorted(by_id))


def _hash(words: str) -> int:
    return int.from_bytes(hashlib.sha256(words.encode()).digest()[:SEED_BYTES])
