"""`--card`: a card by its id or its name."""

import argparse
from collections.abc import Sequence

from spellstack import SetupError
from spellstack.effects.shapes import normal, unknown
from spellstack.workbench.suite import Shelf


def add_card_argument(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--card", action="append", default=[], metavar="CARD", help=about)


def card_id(word: str, shelves: Sequence[Shelf]) -> str:
    cards = [entry.card for shelf in shelves for entry in shelf.catalogue.cards.values()]
    ids = {normal(card.name): card.id for card in cards} | {card.id: card.id for card in cards}
    if normal(word) not in ids:
        raise SetupError(unknown("card", word, ids))
    return ids[normal(word)]
