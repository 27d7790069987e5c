"""Finds room for a card in a deck, whatever the game's sections and limits."""

from collections import Counter
from collections.abc import Mapping
from itertools import product

from msgspec.structs import replace

from spellstack.cardfile.catalogue import Catalogue
from spellstack_wire.views import Deck

MOST_COPIES = 4


def section_of(deck: Deck, card: str) -> str | None:
    return next((name for name, cards in deck.sections.items() if card in cards), None)


def with_section(deck: Deck, section: str, counts: Mapping[str, int]) -> Deck:
    held = {card: counts[card] for card in sorted(counts) if counts[card] > 0}
    return replace(deck, sections={**deck.sections, section: held})


def with_card(catalogue: Catalogue, deck: Deck, card: str) -> Deck | None:
    """A legal deck that has the card, if there is one. Others go only if it is full."""
    if section_of(deck, card):
        return deck
    for section, copies in product(catalogue.deck_sections, range(MOST_COPIES, 0, -1)):
        held = Counter(deck.sections.get(section, {}))
        surplus = Counter(other for other, _ in held.most_common(copies))
        for others in (held, held - surplus):
            larger = with_section(deck, section, {**others, card: copies})
            if not catalogue.check_deck(catalogue.lay_out(larger)):
                return larger
    return None


def room_for(catalogue: Catalogue, deck: Deck, card: str) -> tuple[str, int] | None:
    """The section that would take the card, and the most copies that it would take."""
    if section := section_of(deck, card):
        deck = with_section(deck, section, {**deck.sections[section], card: 0})
    if (larger := with_card(catalogue, deck, card)) and (section := section_of(larger, card)):
        return section, larger.sections[section][card]
    return None
