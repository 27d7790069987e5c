"""The usual limits on a deck: each section's size, its types, and copies of one card."""

from collections import Counter
from collections.abc import Callable
from typing import final

from spellstack.kernel.objects import Card

DeckError = tuple[str, str, str]  # A section, a reason, and the id of the card at fault, if any.


@final
class Section:
    def __init__(self, least: int, most: int, *, types: int = -1, copies: int = 0) -> None:
        self.least = least
        self.most = most
        self.types = types
        self.copies = copies or most


def deck_limits(**limits: Section) -> Callable[[dict[str, list[Card]]], list[tuple[str, str]]]:
    """A game's `check_deck`, from the limits of each section. It gives sections and reasons."""
    return lambda deck: [(section, reason) for section, reason, _ in deck_errors(deck, limits)]


def deck_errors(deck: dict[str, list[Card]], limits: dict[str, Section]) -> list[DeckError]:
    """Each way in which a deck is illegal."""
    errors: list[DeckError] = []
    for name, section in limits.items():
        cards = deck[name]
        if not section.least <= len(cards) <= section.most:
            allowed = f"{section.least} to {section.most} cards"
            if section.least == section.most == 1:
                allowed = "exactly one card"
            errors.append((name, f'"{name}" must have {allowed}, not {len(cards)}', ""))
        for card, copies in Counter(cards).items():
            if card.token:
                why = "is a token: only an effect can bring it in"
            elif not card.type_bit & section.types:
                why = f"is a {card.info.type}, and cannot be here"
            elif section.copies < min(copies, section.most):
                why = f"has {copies} copies, and {section.copies} are allowed"
            else:
                continue
            errors.append((name, f"{card.id} {why}", card.id))
    return errors
