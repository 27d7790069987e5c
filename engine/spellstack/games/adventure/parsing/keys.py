"""The keys that card types have in both games."""

from collections.abc import Iterable, Mapping

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.syntax.words import CardType
from spellstack.games.adventure.arguments import from_to
from spellstack.kernel.definitions import Stat

MOST_COPIES = 20  # Of one card, in one deck.


def unplayed(name: str, bit: int, about: str, fields: dict[str, Field]) -> CardType:
    """A type of card that comes into play without being cast."""
    return CardType(name, bit, fields, permanent=True, playable=False, about=about)


def bonus_fields(stats: Iterable[Stat]) -> dict[str, Field]:
    return {
        stat.name: shapes.INTEGER.optional(f"What it adds to its holder's {stat.text}.")
        for stat in stats
    }


class Found:
    """The key `found`: a card's copies in each of the table's decks."""

    def __init__(self, decks: Iterable[str], about: str) -> None:
        self.shape = Shape({deck: shapes.COUNT.optional("Its copies there.") for deck in decks})
        self.fields = {"found": shapes.OBJECT.of(self.shape).optional(about)}

    def read(self, card: Node) -> dict[str, int]:
        node = card.get("found", {})
        node.check(self.shape)
        decks = filter(node.has, self.shape.fields)
        return {deck: from_to(node[deck], 0, MOST_COPIES) for deck in decks}


def printed(numbers: Mapping[str, int], words: Mapping[str, str]) -> dict[str, int]:
    """Keys as clients get them. A word is a key with the value 1, as in "slot.weapon"."""
    marks = {f"{key}.{word}": 1 for key, word in words.items() if word}
    return {key: number for key, number in numbers.items() if number} | marks
