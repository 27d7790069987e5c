"""What a tuning is asked to do. It is stored, so that a run can be resumed."""

from pathlib import Path

from spellstack import Deck
from spellstack_tools.experiment.plan import ExperimentPlan
from spellstack_tools.experiment.run import ExperimentFile

# The entrants.
PLAYER, OPPONENT, SCOUT = range(3)


class TuningFile(ExperimentFile):
    application = 0x53504C54  # "SPLT"
    owner = "tuning"
    command = ("decks", "tune")
    folder = Path("spellstack-tuning")


class TuningPlan(ExperimentPlan, frozen=True, dict=True, kw_only=True):
    deck: Deck
    field: tuple[Deck, ...]
    candidates: dict[str, str]  # The cards that may come in, each with its section.
    locked: tuple[str, ...]
    most_swaps: int | None  # Of single copies.
    tuning_games: int
