"""Asks a game's deck check where a card belongs, and for every error of a deck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from spellstack.cardfile.card_names import CardNames
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.decks import too_large
from spellstack.kernel.objects import Card

Place = TypeVar("Place")


class DeckLine(NamedTuple, Generic[Place]):
    """One line of a deck, however it was written."""

    place: Place
    section: str
    card: str | None  # None if there is no such card.
    copies: int


class DeckValidator:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.names = CardNames(
            ((key, entry.raw["name"]) for key, entry in catalogue.cards.items()),
            catalogue.own_cards,
        )
        self._accepting: dict[str, list[str]] = {}

    @cached_property
    def _usage(self) -> Counter[tuple[str, str]]:
        """How many cards of each type the known decks have in each section."""
        usage = Counter[tuple[str, str]]()
        for deck in self.catalogue.decks.values():
            for section, cards in deck.sections.items():
                for card_id, copies in cards.items():
                    usage[section, self._card(card_id).info.type] += copies
        return usage

    @cached_property
    def main(self) -> str:
        """The section that holds most of a deck."""
        return max(
            self.catalogue.deck_sections,
            key=lambda name: sum(n for (section, _), n in self._usage.items() if section == name),
        )

    def accepting(self, card_id: str) -> list[str]:
        """The sections in which one copy of a card draws no complaint."""
        if card_id not in self._accepting:
            card, check = self._card(card_id), self.catalogue.check_deck
            self._accepting[card_id] = [
                section
                for section in self.catalogue.deck_sections
                if all(card_id not in fault.cards for fault in check({section: [card]}))
            ]
        return self._accepting[card_id]

    def default_section(self, card_id: str) -> str:
        """The section for a card that is listed under no heading."""
        accepting, kind = self.accepting(card_id), self._card(card_id).info.type
        if len(accepting) == len(self.catalogue.deck_sections):
            # The check does not tell, so follow the game's own decks.
            return max(accepting, key=lambda name: (self._usage[name, kind], name == self.main))
        return self.main if self.main in accepting or not accepting else accepting[0]

    def errors(self, lines: Sequence[DeckLine[Place]]) -> Iterator[tuple[str, Place | None, str]]:
        """Each one's section, the line at fault if it is about one card, and the reason."""
        if why := too_large(sum(line.copies for line in lines)):
            yield self.main, None, why
            return
        held = {line.card for line in lines}
        # A misspelt card still takes up room, so that the deck's size is judged as it was meant.
        unsure = {line.section for line in lines if line.card is None}
        placeholders = {section: self._placeholder(section, held) for section in unsure}
        laid_out: dict[str, list[Card]] = {}
        for line in lines:
            if card_id := line.card or placeholders[line.section]:
                laid_out.setdefault(line.section, []).extend([self._card(card_id)] * line.copies)
        places = {(line.section, line.card): line.place for line in lines}
        for section, reason, cards in self.catalogue.check_deck(laid_out):
            if set(cards).isdisjoint(placeholders.values()):
                named = (places[section, card] for card in cards if (section, card) in places)
                yield section, next(named, None), reason

    def _placeholder(self, section: str, held: set[str | None]) -> str | None:
        spare = (card_id for card_id in self.catalogue.cards if card_id not in held)
        return next((card_id for card_id in spare if section in self.accepting(card_id)), None)

    def _card(self, card_id: str) -> Card:
        return self.catalogue.cards[card_id].card
