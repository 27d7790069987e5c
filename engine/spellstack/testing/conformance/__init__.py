"""What every game must satisfy.

`check_conformance` runs it all, and reports. The others each check one game or one position, and
raise `Violation`.
"""

from spellstack.testing.conformance.decks import with_random_decks
from spellstack.testing.conformance.probes import Violation
from spellstack.testing.conformance.random_games import (
    check_game,
    check_game_briefly,
    check_position,
)
from spellstack.testing.conformance.suite import Check, Report, check_conformance

__all__ = [
    "Check",
    "Report",
    "Violation",
    "check_conformance",
    "check_game",
    "check_game_briefly",
    "check_position",
    "with_random_decks",
]
