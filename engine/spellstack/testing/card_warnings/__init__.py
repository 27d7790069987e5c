"""Warnings: what is legal on a card, but is surely not what its author meant.

They come from what a card's readers note (`effects/syntax/notes.py`). Loading keeps no notes, so
the cards are compiled again here.
"""

from spellstack.cardfile.files import CardFile
from spellstack.cardfile.problems import Problem, capped, in_order
from spellstack.cardfile.size_limits import suggestion_budget
from spellstack.effects.syntax.shapes import Path
from spellstack.testing.card_suite import Suite
from spellstack.testing.card_warnings import effects, filters, words
from spellstack.testing.card_warnings.noted_cards import NotedCards
from spellstack.text import sharing


def warnings_in(suite: Suite) -> list[Problem]:
    found: list[Problem] = []
    with sharing(suggestion_budget()):
        for game in suite.loaded_games:
            cards = NotedCards(game, is_whole=not suite.problems)
            found += [each for file in game.files for each in _in_file(file, cards)]
    return in_order(found)


def _in_file(file: CardFile, cards: NotedCards) -> list[Problem]:
    found: dict[object, tuple[Path, str]] = {}
    for entry, card in cards.in_file(file):
        for check in (words.check, filters.check, effects.check):
            for node, message in check(card, cards):
                use, written = node.scope.card.expansions.origin(node.path)
                place: object = (entry, written)
                if use is not None:  # What is in a template is told once, at its first use.
                    place = (use.template.key(), written[len(use.written) :])
                found.setdefault((place, message), ((*entry, *written), message))
    return capped(list(found.values()), lambda each: file.problem(*each), "warnings")
