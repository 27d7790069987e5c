"""The compiled cards, keywords, named effects and decks of one game, in order of id."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any, NamedTuple

from sortedcontainers import SortedDict

from spellstack.cardfile.decks import too_large
from spellstack.cardfile.problems import CardFileError, Problem
from spellstack.effects.syntax.parser import Form, Vocabulary
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS
from spellstack.effects.syntax.words import Keyword
from spellstack.kernel.errors import FormatError
from spellstack.kernel.objects import Card
from spellstack_wire.views import Deck

DeckCheck = Callable[[dict[str, list[Card]]], Iterable[tuple[str, str] | tuple[str, str, str]]]
"""Given a deck's cards by section, yields a section and a reason for each rule that it breaks.

A built-in game adds the id of the card at fault. Any other names that id in its reason.
"""

_UNQUOTED_WORD = re.compile(r'(?<![\w"])\w+')  # A section's name is in quotes.
_COMPILING = RLock()


class DeckFault(NamedTuple):
    section: str
    reason: str
    cards: list[str]  # The words that may be the id of a card at fault.


# A card, and the keywords and named effects that it uses, by section and id.
Compiled = tuple[Card, set[tuple[str, str]]]


class Entry:
    """One card of a catalogue. One that is known to be sound is compiled only once it is needed."""

    def __init__(
        self, raw: dict[str, Any], file: str, compiled: Compiled | Callable[[], Compiled]
    ) -> None:
        self.raw = raw  # As its author wrote it, for pinning in replays and saves.
        self.file = file
        self._compiled = compiled

    @cached_property
    def card(self) -> Card:
        return self._result()[0]

    @property
    def templates(self) -> set[tuple[str, str]]:
        return self._result()[1]

    def _result(self) -> Compiled:
        with _COMPILING:  # Two threads must not get two cards.
            if not isinstance(self._compiled, tuple):
                self._compiled = self._compiled()
            return self._compiled


@dataclass(frozen=True)
class Component:
    """What a game keeps in card files besides cards, such as a map: one key of their "components".

    A game has one of each, and a later file's replaces it.
    `read` turns its JSON, and the game's cards by id, into what the rules find in
    `Config.components`. It raises a CardError, or a group of them.
    """

    field: Field
    read: Callable[[Any, Mapping[str, Card]], object]


@dataclass(frozen=True)
class LoadedComponent:
    value: object
    raw: Any  # As its author wrote it, for pinning in replays and saves.


@dataclass(eq=False)
class Catalogue:
    """`load_cards` fills a copy of one, so the built-in cards are compiled once and shared."""

    vocabulary: Vocabulary
    deck_sections: Mapping[str, bool]
    deck_check: DeckCheck
    components: Mapping[str, Component]

    def __post_init__(self) -> None:
        self.loaded_components: dict[str, LoadedComponent] = {}
        self.cards: SortedDict[str, Entry] = SortedDict()
        self.decks: SortedDict[str, Deck] = SortedDict()
        self.keywords: dict[str, Keyword] = dict(self.vocabulary.keywords)
        self.effects: dict[str, Form] = {}  # The verbs that authors have defined.
        # The authors' keywords and named effects as they wrote them, by section and id.
        self.templates: dict[str, dict[str, dict[str, Any]]] = {KEYWORDS: {}, EFFECTS: {}}
        self.own_cards: set[str] = set()  # The ids of those that were added to the built-in ones.
        # What came of the files that were added last.
        self.problems: list[Problem] = []
        self.notices: list[str] = []
        self.declared: dict[str, None] = {}  # Every card's id, even if it is broken.
        self.unusable: set[str] = set()  # Broken cards, and those that could bring one in.

    def copy(self) -> "Catalogue":
        """With its contents, but not what came of loading them."""
        new = Catalogue(self.vocabulary, self.deck_sections, self.deck_check, self.components)
        new.loaded_components = dict(self.loaded_components)
        new.cards, new.decks = self.cards.copy(), self.decks.copy()
        new.keywords, new.effects = dict(self.keywords), dict(self.effects)
        new.templates = {section: dict(raws) for section, raws in self.templates.items()}
        new.own_cards = set(self.own_cards)
        return new

    def checked(self) -> "Catalogue":
        """Itself, unless it has problems: then it raises them."""
        if self.problems:
            raise CardFileError(self.problems)
        return self

    def check_deck(self, cards: dict[str, list[Card]]) -> list[DeckFault]:
        """A section that is left out counts as empty."""
        whole = {section: cards.get(section, []) for section in self.deck_sections}
        return [
            DeckFault(section, reason, card or _UNQUOTED_WORD.findall(reason))
            for section, reason, *card in self.deck_check(whole)
        ]

    def bringers(self) -> dict[str, list[str]]:
        """For each card, those that can bring it into a game."""
        found: dict[str, list[str]] = {}
        for card_id, entry in self.cards.items():
            for mentioned in entry.card.mentions:
                found.setdefault(mentioned, []).append(card_id)
        return found

    def closure(self, card_ids: Iterable[str]) -> list[Entry]:
        """Those cards and all that they can bring into a game, in order of id."""
        found: SortedDict[str, Entry] = SortedDict()
        pending = list(card_ids)
        searched: set[tuple[int, tuple[str, ...]]] = set()
        while pending:
            card_id = pending.pop()
            if card_id not in found:
                found[card_id] = self.cards[card_id]
                pending += found[card_id].card.mentions
                for pool in found[card_id].card.pools:
                    key = pool.types, tuple(pool.subtypes)
                    if key not in searched:
                        searched.add(key)
                        pending += [
                            name for name, each in self.cards.items() if pool.takes(each.card)
                        ]
        return list(found.values())

    def lay_out(self, deck: Deck) -> dict[str, list[Card]]:
        """A deck's cards, in an order that does not depend on how its list was written."""
        counts = [count for cards in deck.sections.values() for count in cards.values()]
        # One that is pinned in a file has been through no reader of decks.
        if why := "a count is negative" if min(counts, default=0) < 0 else too_large(sum(counts)):
            raise FormatError(f"the deck {deck.id} is damaged: {why}")
        return {
            section: [
                self.cards[card_id].card
                for card_id, count in sorted(deck.sections.get(section, {}).items())
                for _ in range(count)
            ]
            for section in self.deck_sections
        }
