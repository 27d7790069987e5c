"""`spellstack decks show`: a deck as a plain list, to read or to copy and change."""

import argparse

from spellstack.loading.setups import deck_argument
from spellstack_tools.authoring.deck_check import find_deck
from spellstack_tools.authoring.deck_writer import as_plain_list
from spellstack_tools.cli.flags.common import add_cards_argument
from spellstack_tools.output.console import show_result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("deck", type=deck_argument, metavar="DECK", help="its id or its file")
    add("--game", help="the deck's game, if its file and its cards do not tell")
    add_cards_argument(parser, "a card file, or a folder of them, whose cards the deck may hold")


def run(args: argparse.Namespace) -> int:
    catalogue, deck = find_deck(args.deck, args.game, args.cards)
    data = {"game": catalogue.vocabulary.rules.name, "deck": deck}
    show_result(args.json, data, as_plain_list(catalogue, deck).splitlines())
    return 0
