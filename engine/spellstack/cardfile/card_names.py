"""Finds a card by what a person types for it."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from spellstack.text import MAX_TEXT, Budget, close_matches, normal, quoted

_MARKS = re.compile(r"[\u0300-\u036f'`.,:!?\"\u00b4\u2018\u2019\u201c\u201d]")
_GAPS = re.compile(r"[\s_\u2010-\u2015-]+")
_LIKENESS = 0.7
_MOST_LISTED = 10


def plain(text: str) -> str:
    """Without letter case, accents or punctuation."""
    letters = _MARKS.sub("", unicodedata.normalize("NFKD", text[: 2 * MAX_TEXT]).casefold())
    return _GAPS.sub(" ", letters).strip()


def ambiguous(word: str, ids: Sequence[str]) -> str:
    more = f" and {len(ids) - _MOST_LISTED} more" if len(ids) > _MOST_LISTED else ""
    some = ", ".join(ids[:_MOST_LISTED])
    return f"{quoted(word)} could be {len(ids)} cards: write one of the ids {some}{more}"


class CardNames:
    def __init__(self, cards: Iterable[tuple[str, str]], own: Collection[str] = ()) -> None:
        """Each card's id and name, and the ids of those that are a user's own."""
        self._own = own
        self._cards = sorted(set(cards))
        self._names = dict(self._cards)
        self._budget = Budget(10_000_000)

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """The ids that each id and name may stand for."""
        return self._index(normal)

    @cached_property
    def _loose(self) -> dict[str, list[str]]:
        return self._index(plain)

    def _index(self, spelling: Callable[[str], str]) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for card_id, name in self._cards:
            for word in (card_id, name):
                ids = index.setdefault(spelling(word), [])
                if card_id not in ids[-1:]:
                    ids.append(card_id)
        return index

    def matches(self, word: str) -> list[str]:
        """The ids. Accents and punctuation matter only where they tell two cards apart."""
        if word in self._names:
            return [word]
        exact = self.words.get(normal(word), [])
        loose = self._loose.get(letters, []) if (letters := plain(word)) else []
        if not (exact or loose):
            return []
        # A user's own come first, or a new built-in card could spoil their deck.
        own = [[card for card in ids if card in self._own] for ids in (exact, loose)]
        return own[0] or exact or own[1] or loose

    def find(self, word: str) -> str | None:
        """The id, if just one card matches."""
        ids = self.matches(word)
        return ids[0] if len(ids) == 1 else None

    def nearest(self, word: str, likeness: float = _LIKENESS) -> str | None:
        """The name of the card that was probably meant."""
        close = close_matches(plain(word), self._loose, likeness, self._budget)
        return self._names[min(self._loose[close[0]])] if close else None

    def unknown(self, word: str) -> str:
        near = self.nearest(word)
        return f"unknown card {quoted(word)}{f'; did you mean {quoted(near)}?' if near else ''}"
