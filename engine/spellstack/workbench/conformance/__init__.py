"""What every game must satisfy.

`check_conformance` runs it all, and reports. The others each check one game or one position, and
raise `Violation`.
"""

from spellstack.workbench.conformance.battery import Check, Report, check_conformance
from spellstack.workbench.conformance.decks import with_random_decks
from spellstack.workbench.conformance.probes import Violation
from spellstack.workbench.conformance.walks import check_game, check_game_briefly, check_position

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
