"""Checks on the value of a key, for verbs and for card types."""

from collections.abc import Iterable

from spellstack.effects.syntax.english import with_article
from spellstack.effects.syntax.parser import Node


def card_named(node: Node, types: int, noun: str) -> str:
    """The id of a card of one of some types."""
    card_id = node.card_id()
    found = node.vocabulary.types.get(node.symbols.card_types[card_id])
    if found is not None and not found.bit & types:
        node.reject(f"expected {with_article(noun)}, and {card_id} is of type {found.name}")
    return card_id


def from_to(node: Node, least: int, most: int) -> int:
    if not least <= node.number() <= most:
        node.reject(f"expected a whole number from {least} to {most}")
        return least
    return node.number()


def one_of(node: Node, words: Iterable[str], what: str) -> str:
    return node.look_up({word: word for word in words}, what)
