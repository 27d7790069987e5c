"""Finds cards by name, type, keyword, rarity, artist or rules text."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from spellstack.cardfile.card_names import CardNames, plain
from spellstack.cardfile.catalogue import Catalogue
from spellstack.kernel.errors import SetupError
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import CardInfo


class Search:
    """A card must have every word and keyword, and one of the types, rarities and artists."""

    def __init__(
        self,
        words: Sequence[str],
        types: Sequence[str],
        keywords: Sequence[str],
        rarities: Sequence[str],
        artists: Sequence[str],
    ) -> None:
        self.words = words
        self.types = [normal(word) for word in types]
        self.keywords = [normal(word) for word in keywords]
        self.rarities = [normal(word) for word in rarities]
        self.artists = [plain(name) for name in artists]  # A part of a name is enough.

    def check(self, catalogues: Sequence[Catalogue]) -> None:
        """Refuses a type, a keyword or a rarity that none of the games has."""
        cards = [entry.card.info for each in catalogues for entry in each.cards.values()]
        types = {word for each in catalogues for word in each.vocabulary.types}
        types.update(word for card in cards for word in card.subtypes)
        keywords = {word for each in catalogues for word in each.keywords}
        for word in self.types:
            if word not in types:
                raise SetupError(unknown("type", word, types))
        for word in self.keywords:
            if word not in keywords and re.sub(r"_(\d+|x)$", "", word) not in keywords:
                raise SetupError(unknown("keyword", word, keywords))
        rarities = {normal(card.rarity) for card in cards if card.rarity}
        for word in self.rarities:
            if word not in rarities:
                raise SetupError(unknown("rarity", word, rarities))

    def among(self, cards: Sequence[CardInfo]) -> list[int]:
        """The positions of those that match. A card of exactly that name comes first."""
        allowed = [at for at, card in enumerate(cards) if self._allows(card)]
        phrase = plain(" ".join(self.words))
        found = [at for at in allowed if _has_words(cards[at], phrase.split())]
        if found:
            return sorted(found, key=lambda at: phrase not in _names(cards[at]))
        # Or each word is a card of its own: "slag_bolt douse".
        each = [[at for at in allowed if plain(word) in _names(cards[at])] for word in self.words]
        if all(each):
            return list(dict.fromkeys(at for some in each for at in some))
        return [at for at in allowed if _text_has(cards[at], phrase.split())]

    def why_none(self, cards: Sequence[CardInfo]) -> str:
        phrase = " ".join(self.words)
        if not phrase or any(_has_words(card, plain(phrase).split()) for card in cards):
            return "No card fits all of that." if cards else "These files hold no cards."
        names = CardNames((card.id, card.name) for card in cards)
        near = names.nearest(phrase) or _corrected_name(plain(phrase).split(), cards)
        advice = f"; did you mean {quoted(near)}?" if near else "."
        return f"No card matches {quoted(phrase)}{advice}"

    def _allows(self, card: CardInfo) -> bool:
        is_of_type = not self.types or not {card.type, *card.subtypes}.isdisjoint(self.types)
        is_of_rarity = not self.rarities or normal(card.rarity) in self.rarities
        is_by_artist = not self.artists or any(name in plain(card.artist) for name in self.artists)
        has_keywords = _keywords(card).issuperset(self.keywords)
        return is_of_type and is_of_rarity and is_by_artist and has_keywords


def _names(card: CardInfo) -> tuple[str, str]:
    return plain(card.name), plain(card.id)


def _keywords(card: CardInfo) -> set[str]:
    """Each with its number and without."""
    return {form for keyword in card.keywords for form in (normal(keyword), keyword.split()[0])}


def _has_words(card: CardInfo, words: Sequence[str]) -> bool:
    name = " ".join(_names(card))
    kinds = plain(" ".join([card.type, *card.subtypes, *card.keywords])).split()
    return all(word in name or word in kinds for word in words)


def _text_has(card: CardInfo, words: Sequence[str]) -> bool:
    """Whether one line of its author's text or of the generated text has all the words."""
    lines = [*card.text.splitlines(), *(card.generated_text or "").splitlines()]
    return any(set(plain(line).split()).issuperset(words) for line in lines)


def _corrected_name(words: Sequence[str], cards: Sequence[CardInfo]) -> str | None:
    """For a misspelt part of a name, such as "golum"."""
    parts = {part for card in cards for part in plain(card.name).split()}
    corrected = [next(iter(get_close_matches(word, parts, 1, 0.75)), word) for word in words]
    return " ".join(corrected) if any(_has_words(card, corrected) for card in cards) else None
