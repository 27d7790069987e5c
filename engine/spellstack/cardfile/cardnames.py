"""Finds a card by what a person types for it."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from spellstack.effects.shapes import MAX_TEXT, normal, quoted
from spellstack.kernel.data import CardInfo

_MARKS = re.compile(r"[\u0300-\u036f'`.,:!?\"\u00b4\u2018\u2019\u201c\u201d]")
_GAPS = re.compile(r"[\s_\u2010-\u2015-]+")
_LIKENESS = 0.7
# A guess compares a word with every name, so many mistakes would take quadratic time.
_MOST_COMPARISONS = 50_000


def plain(text: str) -> str:
    """Without letter case, accents or punctuation."""
    letters = _MARKS.sub("", unicodedata.normalize("NFKD", text[: 2 * MAX_TEXT]).casefold())
    return _GAPS.sub(" ", letters).strip()


class CardNames:
    def __init__(self, cards: Iterable[CardInfo]) -> None:
        self._names = {card.id: card.name for card in cards}
        self._exact = {normal(name): card_id for card_id, name in self._names.items()}
        self._exact |= {card_id: card_id for card_id in self._names}
        self._loose: dict[str, set[str]] = {}
        for word, card_id in self._exact.items():
            self._loose.setdefault(plain(word), set()).add(card_id)
        self._comparisons = 0

    def find(self, word: str) -> str | None:
        """The id. Accents and punctuation matter only where they tell two cards apart."""
        if exact := self._exact.get(normal(word)):
            return exact
        loose = self._loose.get(plain(word), ()) if plain(word) else ()
        return next(iter(loose)) if len(loose) == 1 else None

    def nearest(self, word: str, likeness: float = _LIKENESS) -> str | None:
        """The name of the card that was probably meant."""
        if self._comparisons > _MOST_COMPARISONS:
            return None
        self._comparisons += len(self._loose)
        close = get_close_matches(plain(word), self._loose, 1, likeness)
        return self._names[min(self._loose[close[0]])] if close else None

    def unknown(self, word: str) -> str:
        near = self.nearest(word)
        return f"unknown card {quoted(word)}{f'; did you mean {quoted(near)}?' if near else ''}"
