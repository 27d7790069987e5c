"""What makes a deck of Metamancers legal (M1)."""

from typing import Final

from spellstack.effects.deck_rules import Section, deck_faults
from spellstack.games.metamancers.definitions import CRUCIBLE, FIXTURES, METAMANCER, TALENT
from spellstack.kernel.objects import Card

_LIMITS: Final = {
    "metamancer": Section(1, 1, types=METAMANCER),
    "crucible": Section(1, 1, types=CRUCIBLE),
    "main": Section(40, 60, types=~FIXTURES, copies=4),
    "sideboard": Section(0, 10, types=~FIXTURES),
    "talents": Section(0, 7, types=TALENT),
}

SECTIONS: Final = {name: section.least > 0 for name, section in _LIMITS.items()}


def check_deck(sections: dict[str, list[Card]]) -> list[tuple[str, str]]:
    return deck_faults(sections, _LIMITS)
