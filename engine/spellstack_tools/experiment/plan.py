"""An arena's plan whose games are not known in advance, but are added round by round."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import ClassVar

import msgspec
from msgspec import Struct, field

from spellstack import Deck, Game, Setup, restore
from spellstack.cardfile.catalogue import Catalogue
from spellstack.game import catalogue_of, definition_of
from spellstack.loading import setups
from spellstack.replay.packed import PackedReplay
from spellstack_tools.arena.plan import Lineup, Plan
from spellstack_tools.arena.records import pack
from spellstack_tools.experiment.numbers import Change, with_changes
from spellstack_tools.experiment.uses import Uses, count_uses


class Pairing(Struct, frozen=True):
    """Two games with one seed, in which two sides swap seats. With more seats they alternate."""

    decks: tuple[Deck, Deck]
    entrants: tuple[int, int]
    changes: tuple[Change, ...] = ()  # They hold for both sides.
    # If there are any, a built-in bot makes only choices about these cards, and greedy the rest.
    focus: tuple[str, ...] = ()
    is_unaltered: bool = False  # The decks are just as they were listed.


class Attachment(Struct, frozen=True):
    """What is stored beside a game's result."""

    pairing: Pairing
    uses: tuple[Uses, Uses]  # Of each side.
    replay: bytes


class ExperimentPlan(Plan, frozen=True, dict=True, tag=True):
    """Its one set-up pins every card that a pairing may need. A lineup names a deck by twice its
    pairing's deal, plus its side."""

    keeps_replays: ClassVar[bool] = False

    pairings: dict[int, Pairing] = field(default_factory=dict)  # By deal: those being played.

    @property
    def games(self) -> int:
        return 2 * (max(self.pairings, default=-1) + 1)

    @property
    def rotation(self) -> int:
        return 2

    @property
    def is_in_blocks(self) -> bool:
        return False

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue_of(restore(self.decks[0]))

    def order(self) -> Iterator[int]:
        return (2 * deal + game for deal in self.pairings for game in (1, 2))

    def lineup(self, number: int) -> Lineup:
        deal, swapped = divmod(number - 1, 2)
        sides = [(seat + swapped) % 2 for seat in range(self.seats)]
        entrants = tuple(self.pairings[deal].entrants[side] for side in sides)
        return Lineup(number, entrants, tuple(2 * deal + side for side in sides))

    def duel(self, lineup: Lineup, seed: str) -> str:
        return ""

    def load(self, decks: tuple[int, ...]) -> Game:
        pairing, whole = self.pairings[decks[0] // 2], restore(self.decks[0])
        definition, catalogue = definition_of(whole), _catalogue(whole, pairing.changes)
        seated = [pairing.decks[deck % 2] for deck in decks]
        setup = setups.pin(definition, catalogue, seated, whole.setup.options)
        return Game(definition, catalogue, setup)

    def setup(self, decks: tuple[int, ...]) -> Setup:
        return self.load(decks).setup

    def attachment(self, lineup: Lineup, replay: PackedReplay, game: Game) -> bytes:
        uses, swapped = count_uses(game, replay.unpack()), lineup.decks[0] % 2
        by_side, kept = (uses[swapped], uses[1 - swapped]), self.keeps_replays
        pairing = self.pairings[self.deal(lineup.number)]
        return msgspec.msgpack.encode(Attachment(pairing, by_side, pack(replay) if kept else b""))


@lru_cache(64)
def _catalogue(whole: Game, changes: tuple[Change, ...]) -> Catalogue:
    return with_changes(catalogue_of(whole), changes).checked() if changes else catalogue_of(whole)
