"""All that a playtest is asked to find out. It is stored, so that a run can be resumed."""

from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from spellstack import Deck
from spellstack.ai.trials import slowdown
from spellstack.game import config_of
from spellstack_tools.experiment.numbers import Change
from spellstack_tools.experiment.plan import ExperimentPlan, Pairing
from spellstack_tools.experiment.run import ExperimentFile

# The entrants. The first plays the decks under test, and the last both sides.
QUICK, OPPONENT, STRONG = range(3)


class PlaytestFile(ExperimentFile):
    application = 0x53504C50  # "SPLP"
    owner = "playtest"
    command = ("cards", "playtest")
    folder = Path("spellstack-playtest")


class Place(Struct, frozen=True):
    """Where a card is tried."""

    section: str
    copies: int  # As many as a deck may have.
    hosts: tuple[str, ...]


class Sweep(Struct, frozen=True):
    """What `--vary` asks for."""

    present: Change
    values: tuple[int, ...]
    card: str  # The one that is measured: for a token, a card that brings it in.


class Question(NamedTuple):
    """What is the effect of a card, of a card in one host, or of two cards together?

    It is also a term of the model. With no cards, it is the strength of the host itself.
    """

    cards: tuple[str, ...]
    host: str = ""
    change: Change | None = None

    @property
    def parts(self) -> list["Question"]:
        """Its cards, each by itself and in any host."""
        return [Question((card,), "", self.change) for card in self.cards]


class PlaytestPlan(ExperimentPlan, frozen=True, dict=True, kw_only=True):
    keeps_replays: ClassVar[bool] = True

    lists: dict[str, Deck]  # By id. The next three name some of them.
    tested: tuple[str, ...]
    opponents: tuple[str, ...]
    standard: tuple[str, ...]  # A card is set against the average card of these.
    cards: tuple[str, ...]  # Those to measure.
    replacement: str | None  # What they are set against instead.
    places: dict[str, Place]  # For all of those.
    sweep: Sweep | None
    most_games: int  # For each deck, card and value.
    tolerance: float  # As a share of the score.
    needs_confirming: bool  # If so, and there is no STRONG entrant, nothing is fair or weak.
    suggests: bool
    notes: tuple[str, ...]

    @property
    def has_strong_bot(self) -> bool:
        return len(self.entrants) > STRONG

    @cached_property
    def weights(self) -> dict[str, float]:
        """How often each deck is used. One whose cards slow the engine down is used less."""
        pairings = [Pairing((deck, deck), (QUICK, QUICK)) for deck in self.lists.values()]
        plan = replace(self, pairings=dict(enumerate(pairings)))
        games = (plan.load(plan.lineup(2 * deal + 1).decks) for deal in plan.pairings)
        return {game.setup.decks[0].id: int(slowdown(config_of(game))) ** -0.5 for game in games}

    @property
    def is_symmetric(self) -> bool:
        return self.entrants[QUICK].bot == self.entrants[OPPONENT].bot

    def changed_by(self, change: Change) -> str:
        return self.sweep.card if self.sweep else change.card
