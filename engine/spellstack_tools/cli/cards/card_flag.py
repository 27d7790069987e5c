"""`--card`: a card by its id or its name."""

import argparse
from collections.abc import Sequence

from spellstack import SetupError
from spellstack.cardfile.card_names import CardNames, ambiguous
from spellstack.testing.card_suite import Shelf
from spellstack.text import unknown


def add_card_argument(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--card", action="append", default=[], metavar="CARD", help=about)


def card_id(word: str, shelves: Sequence[Shelf]) -> str:
    cards = [entry.card for shelf in shelves for entry in shelf.catalogue.cards.values()]
    own = {card for shelf in shelves for card in shelf.catalogue.own_cards}
    names = CardNames(((card.id, card.name) for card in cards), own)
    ids = names.matches(word)
    if len(ids) != 1:
        raise SetupError(ambiguous(word, ids) if ids else unknown("card", word, names.words))
    return ids[0]
