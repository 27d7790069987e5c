"""Writes a deck as a plain list, which every command reads back as the same deck."""

from spellstack import Deck
from spellstack.cardfile.card_names import CardNames
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.deck_validator import DeckValidator
from spellstack.effects.syntax.english import spoken
from spellstack_wire.text import one_line


def as_plain_list(catalogue: Catalogue, deck: Deck) -> str:
    names = DeckValidator(catalogue).names
    lines = [f"Name: {one_line(deck.name)}", f"Game: {catalogue.vocabulary.rules.name}"]
    for section in catalogue.deck_sections:
        if cards := deck.sections.get(section):
            lines += ["", f"[{spoken(section).capitalize()}]"]
            lines += [f"{n} {_name(catalogue, names, card)}" for card, n in sorted(cards.items())]
    return "\n".join(lines) + "\n"


def _name(catalogue: Catalogue, names: CardNames, card: str) -> str:
    """Its id, if its name could be read as another card's, or as a count or a comment."""
    name = catalogue.cards[card].card.name
    is_plain = all(letter.isalpha() or letter in " '-," for letter in name)
    return name if is_plain and names.matches(name) == [card] else card
