"""A game's cards, each with what was noted as it was compiled."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from spellstack.cardfile.catalogue import Entry
from spellstack.cardfile.compiler import read_card
from spellstack.cardfile.files import CardFile
from spellstack.effects.syntax import notes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.parser import Node, Symbols
from spellstack.effects.syntax.shapes import CardError, Path
from spellstack.kernel import needs
from spellstack.kernel.definitions import Stat
from spellstack.kernel.objects import Card
from spellstack.testing.card_suite import GameFiles
from spellstack.text import Budget, normal

Finding = tuple[Node, str]  # A place, and what is odd about it.

_NO_LIMIT = 1 << 60  # These cards have been held to the limits as they were loaded.


class NotedCard:
    def __init__(self, entry: Entry, symbols: Symbols) -> None:
        self.card = entry.card
        self._notes: dict[str, list[tuple[Node, Any]]] = defaultdict(list)
        noted = symbols.notes = []
        try:
            read_card(entry.raw, symbols)
        except CardError:  # It uses a card or a template that is broken, which has been reported.
            return
        finally:
            symbols.notes = None
        for topic, node, what in noted:
            if node.diagnostics is STRICT:  # Or else it was read only for a template's text.
                self._notes[topic].append((node, what))

    def __getitem__(self, topic: str) -> list[tuple[Node, Any]]:
        return self._notes[topic]


_BUILT_IN: dict[Card, NotedCard] = {}  # So that `--watch` reads them only once.


class NotedCards:
    """Unless it `is_whole`, some are broken, so there is no telling what none of them does."""

    def __init__(self, game: GameFiles, is_whole: bool) -> None:
        catalogue = self.catalogue = game.catalogue
        self.is_whole = is_whole
        self.vocabulary = catalogue.vocabulary
        self._files = {file.name for file in game.files}
        cards = {key: entry.card.info for key, entry in catalogue.cards.items()}
        self._symbols = Symbols(
            catalogue.vocabulary,
            {key: info.name for key, info in cards.items()},
            {key: info.type for key, info in cards.items()},
            catalogue.keywords,
            catalogue.effects,
            Budget(_NO_LIMIT),
        )
        self._built_in = game.definition.catalogue.cards
        self._noted: dict[Card, NotedCard] = {}
        self._words: dict[str, set[str]] = {}

    def _get(self, card_id: str) -> NotedCard:
        entry = self.catalogue.cards[card_id]
        noted = _BUILT_IN if self._built_in.get(card_id) is entry else self._noted
        if entry.card not in noted:
            noted[entry.card] = NotedCard(entry, self._symbols)
        return noted[entry.card]

    def in_file(self, file: CardFile) -> Iterator[tuple[Path, NotedCard]]:
        """Those that are sound, each with its place."""
        for path, raw in file.entries("cards"):
            card_id = normal(str(raw.get("id"))) if isinstance(raw, dict) else ""
            entry = self.catalogue.cards.get(card_id)
            if entry is not None and entry.raw is raw:
                yield path, self._get(card_id)

    @cached_property
    def authors_cards(self) -> list[NotedCard]:
        """Those that are being checked, and all others that are not built in."""
        catalogue = self.catalogue
        return [
            self._get(key)
            for key, entry in catalogue.cards.items()
            if key in catalogue.own_cards or entry.file in self._files
        ]

    def words(self, topic: str) -> set[str]:
        """Those that any card of the game has noted."""
        if topic not in self._words:
            cards = map(self._get, self.catalogue.cards)
            self._words[topic] = {word for card in cards for _, word in card[topic]}
        return self._words[topic]

    @cached_property
    def subtypes(self) -> Counter[str]:
        """How many cards have each printed on them."""
        entries = self.catalogue.cards.values()
        return Counter(word for entry in entries for word in entry.card.subtypes)

    @cached_property
    def subtype_holders(self) -> dict[str, int]:
        """For each subtype, the types of card that have it. Any may have one that is granted."""
        holders: dict[str, int] = defaultdict(int)
        for entry in self.catalogue.cards.values():
            for word in entry.card.subtypes:
                holders[word] |= entry.card.type_bit
        for card in map(self._get, self.catalogue.cards):
            given = card[notes.GIVES_SUBTYPE]
            holders |= {word: -1 for node, word in given if node.path[0] != "subtypes"}
        return holders

    @cached_property
    def counters_in_statics(self) -> set[str]:
        """Those that the author's static abilities count. A built-in card's `global` one does not
        count, since it is a rule only of the games that have that card."""
        used = (each for card in self.authors_cards for each in card[notes.USES_COUNTER])
        return {word for node, word in used if node.scope.is_static}

    def possible_types(self, types: int, card: NotedCard) -> int:
        """All that a card of one of these types may also be."""
        changeable = sum(self.vocabulary.rules.type_names.values())
        for bits in self._type_bits:
            types |= bits if bits & types else 0
        return types | changeable if card.card.needs.features & needs.LAYERS else types

    @cached_property
    def _type_bits(self) -> set[int]:
        return {entry.card.type_bit for entry in self.catalogue.cards.values()}

    def lack(self, types: int, stat: Stat, card: NotedCard) -> bool:
        """Whether a stat is printed on cards of some types, but on none of these."""
        vocabulary = self.vocabulary
        holders = sum(each.bit for each in vocabulary.types.values() if stat.name in each.fields)
        is_printed = holders and stat not in [vocabulary.cost, *vocabulary.shared_stats]
        return bool(is_printed) and not holders & self.possible_types(types, card)
