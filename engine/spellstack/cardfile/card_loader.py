"""Reads card files into a catalogue, and notes every mistake in them once."""

import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from spellstack.cardfile.card_names import CardNames
from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.compiler import read_card, read_keyword, try_keyword
from spellstack.cardfile.component_loader import load_components
from spellstack.cardfile.decks import read_deck
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.mending.cards import CardMender
from spellstack.cardfile.mending.entries import Allowance, Mender
from spellstack.cardfile.problems import MOST_ERRORS, in_order
from spellstack.cardfile.size_limits import Scales, check_weight, size_of
from spellstack.effects.syntax.parser import Symbols
from spellstack.effects.syntax.shapes import CardError, Path
from spellstack.kernel.objects import Card
from spellstack.text import Budget, normal, sharing
from spellstack_wire.views import Deck

T = TypeVar("T")

Written = tuple[CardFile, Path, Any]


def load_cards(
    base: Catalogue,
    files: Sequence[CardFile],
    doubtful: Collection[str] = (),
    extra_bytes: int | None = None,
) -> Catalogue:
    """`base` with the files added. One bad card hides no other: see the result's `problems`.

    `doubtful` has the names in files that could not be read. `extra_bytes` is the size of
    the `Allowance`, for files that must be done with sooner than a user's own.
    """
    catalogue, allowance = base.copy(), Allowance(extra_bytes)
    with sharing(allowance.suggestions):
        CardLoader(catalogue, files, doubtful, allowance).run()
    catalogue.problems = in_order(catalogue.problems)
    return catalogue


class CardLoader:
    """`doubtful` has the names in files that could not be read: to use one is no mistake."""

    def __init__(
        self,
        catalogue: Catalogue,
        files: Sequence[CardFile],
        doubtful: Collection[str],
        allowance: Allowance,
    ) -> None:
        self.catalogue = catalogue
        self.files = files
        self.doubtful = set(doubtful)
        self.allowance = allowance
        self.scales = Scales({}, 0)
        self.added: set[str] = set()
        self.broken_cards: set[str] = set()
        self.broken_keywords: set[str] = set()
        self.understudies: dict[str, Card] = {}  # Broken cards, mended enough to count in a deck.

    def run(self) -> None:
        catalogue = self.catalogue
        old_cards, old_keywords = dict(catalogue.cards), dict(catalogue.own_keywords)
        for file in self.files:
            catalogue.problems += file.repeated_keys() + file.control_characters()
        keywords, cards = list(self._entries("keywords")), list(self._entries("cards"))
        for written in keywords:
            self._add_keyword(*written)
        symbols = self._library(cards)
        self.scales = Scales(catalogue.own_keywords, self.allowance.size)
        admitted = self._admitted(cards)
        # The errors of this reading are not told, so they need no suggestions.
        with _no_collections(), sharing(Budget(0)):
            failed = [written for written in admitted if not self._add_card(*written, symbols)]
        self._check_keywords(keywords, symbols)
        for written in failed:
            self._check_card(*written, symbols)
        for file, path, raw in keywords:
            if old_keywords.get(_id_of(raw) or "", raw) != raw:
                self._follow_keyword(file, path, raw, old_cards, symbols)
        if old_cards:
            catalogue.own_cards.update(symbols.card_names.keys() - old_cards.keys())
        names = CardNames(symbols.card_names.items(), catalogue.own_cards)
        for written in self._entries("decks"):
            self._add_deck(*written, names)
        catalogue.unusable = self._unusable()
        load_components(catalogue, self.files, catalogue.unusable)
        catalogue.declared = dict.fromkeys([*symbols.card_names, *catalogue.unusable])

    def _entries(self, section: str) -> Iterator[Written]:
        """Originals come before copies, which give way to them."""
        first_seen: dict[str, tuple[CardFile, Path]] = {}
        for file in sorted(self.files, key=lambda file: file.holds_copies):
            for path, raw in file.entries(section):
                entry_id = _id_of(raw)
                if entry_id in first_seen:
                    other, place = first_seen[entry_id]
                    if file.holds_copies and other is not file:
                        continue
                    message = f"this id is already used at {other.name}:{other.line_of(place)}"
                    self._note(file, path, [CardError(("id",), message)])
                elif entry_id is not None:
                    first_seen[entry_id] = file, path
                yield file, path, raw

    def _note(self, file: CardFile, path: Path, errors: Sequence[CardError]) -> None:
        self.catalogue.problems += file.problems(path, errors)

    def _mend(self, raw: Any, read: Callable[[Any], T]) -> CardMender[T]:
        mender = CardMender(raw, read, self.allowance, self.doubtful, self.catalogue.vocabulary)
        mender.run(self.scales.weight(raw))
        return mender

    def _library(self, cards: list[Written]) -> Symbols:
        vocabulary = self.catalogue.vocabulary
        declared = {card_id: entry.raw for card_id, entry in self.catalogue.cards.items()}
        declared.update({name: raw for _, _, raw in cards if (name := _name_for(raw))})
        names = {card_id: str(raw.get("name", card_id)) for card_id, raw in declared.items()}
        types = {card_id: normal(str(raw.get("type"))) for card_id, raw in declared.items()}
        self.doubtful.update(card for card, name in types.items() if name not in vocabulary.types)
        return Symbols(vocabulary, names, types, self.catalogue.keywords)

    # Keywords

    def _add_keyword(self, file: CardFile, path: Path, raw: Any) -> None:
        catalogue = self.catalogue
        try:
            check_weight(size_of(raw))
            keyword = read_keyword(raw)
        except CardError:
            self._set_aside(_name_for(raw))
            return
        if keyword.name in catalogue.vocabulary.keywords:
            self._note(file, path, [CardError(("id",), "the game has a keyword of this name")])
            return
        if catalogue.own_keywords.get(keyword.name, raw) != raw:
            notice = f"{file.name}: keyword {keyword.name} replaces the built-in one"
            catalogue.notices.append(notice)
        catalogue.keywords[keyword.name] = keyword
        catalogue.own_keywords[keyword.name] = raw

    def _check_keywords(self, keywords: list[Written], symbols: Symbols) -> None:
        """One that a sound card uses has been read with that card."""
        if not keywords:
            return
        used = {name for entry in self.catalogue.cards.values() for name in entry.keywords}
        for file, path, raw in keywords:
            name = _name_for(raw)
            if name not in used or self.catalogue.own_keywords.get(name or "") is not raw:
                mender = self._mend(raw, lambda mended: self._try_keyword(mended, symbols))
                self._note(file, path, mender.errors)
                if not mender.is_sound:
                    self._set_aside(name)

    def _try_keyword(self, raw: Any, symbols: Symbols) -> None:
        check_weight(size := size_of(raw))
        try_keyword(raw, symbols, may_retry=lambda: self.allowance.spend(size))

    def _set_aside(self, keyword: str | None) -> None:
        if keyword is not None and keyword not in self.catalogue.vocabulary.keywords:
            self.broken_keywords.add(keyword)
            self.doubtful.add(keyword)
            self.catalogue.keywords.pop(keyword, None)

    def _follow_keyword(
        self, file: CardFile, path: Path, raw: Any, old_cards: dict[str, Entry], symbols: Symbols
    ) -> None:
        """Reads again the old cards whose keyword was replaced, as a saved game would."""
        name, cards = _id_of(raw), self.catalogue.cards
        for card_id, entry in old_cards.items():
            if name not in entry.keywords or cards[card_id].raw is not entry.raw:
                continue
            try:
                card, keywords = read_card(entry.raw, symbols)
                cards[card_id] = Entry(card, entry.raw, keywords, entry.file)
            except CardError as error:
                self.broken_cards.add(card_id)
                if name not in self.broken_keywords:
                    message = f"this breaks the built-in card {card_id}: {error.message}"
                    self._note(file, path, [CardError((), message)])

    # Cards

    def _admitted(self, cards: list[Written]) -> list[Written]:
        """All are weighed before any is compiled, so that a limit is refused at once."""
        weighed = [(written, self._weigh(*written)) for written in cards]
        admitted = []
        for written, is_light in weighed:
            if is_light and self.scales.has_room_for(written[2]):
                admitted.append(written)
            elif name := _name_for(written[2]):
                self.broken_cards.add(name)
        return admitted

    def _weigh(self, file: CardFile, path: Path, raw: Any) -> bool:
        try:
            self.scales.add(raw)
        except CardError as error:
            self._note(file, path, [error])
            return False
        return True

    def _add_card(self, file: CardFile, path: Path, raw: Any, symbols: Symbols) -> bool:
        try:
            card, keywords = read_card(raw, symbols)
        except CardError:
            return False
        cards = self.catalogue.cards
        if card.id in self.added:  # Its id has been reported.
            self.broken_cards.add(card.id)
            return True
        if card.id in cards and cards[card.id].raw != raw:
            self.catalogue.notices.append(f"{file.name}: card {card.id} replaces the built-in one")
        cards[card.id] = Entry(card, raw, keywords, file.name)
        self.added.add(card.id)
        return True

    def _check_card(self, file: CardFile, path: Path, raw: Any, symbols: Symbols) -> None:
        mender = self._mend(raw, lambda mended: read_card(mended, symbols)[0])
        self._note(file, path, mender.errors)
        if (name := _name_for(raw)) is not None:
            self.broken_cards.add(name)
            if mender.result is not None and not mender.has_guessed_type:
                self.understudies.setdefault(name, mender.result)

    def _unusable(self) -> set[str]:
        """The broken cards, and all that could bring one into a game."""
        unread = self.doubtful - self.broken_keywords - self.added
        found = self.broken_cards | unread
        if not found:
            return found
        bringers: dict[str, list[str]] = {}
        for card_id, entry in self.catalogue.cards.items():
            for mentioned in entry.card.mentions:
                bringers.setdefault(mentioned, []).append(card_id)
        pending = list(found)
        while pending:
            fresh = set(bringers.get(pending.pop(), ())) - found
            found |= fresh
            pending += fresh
        return found

    # Decks

    def _add_deck(self, file: CardFile, path: Path, raw: Any, names: CardNames) -> None:
        catalogue = self.catalogue
        sections = catalogue.deck_sections
        most = 1 if self.allowance.ran_out else MOST_ERRORS
        mender = Mender(
            raw, lambda mended: read_deck(mended, sections, names), self.allowance, self.doubtful
        ).run()
        catalogue.problems += file.problems(path, mender.errors, most)
        deck = mender.result
        if deck is None:
            return
        held = {card for cards in deck.sections.values() for card in cards}
        faults = list(self._why_illegal(deck, mender))
        self._note(file, path, faults)
        if mender.is_sound and not faults and held.isdisjoint(self.broken_cards):
            if catalogue.decks.get(deck.id, deck) != deck:
                catalogue.notices.append(f"{file.name}: deck {deck.id} replaces the built-in one")
            catalogue.decks[deck.id] = deck

    def _why_illegal(self, deck: Deck, mender: Mender[Deck]) -> Iterator[CardError]:
        """A section that is not all there is not judged."""
        partial = {mender.patched.key_at(place[:1]) for place in mender.spoilt}
        laid_out: dict[str, list[Card]] = {}
        for section in self.catalogue.deck_sections:
            laid_out[section] = []
            for card_id, count in sorted(deck.sections.get(section, {}).items()):
                if card := self._card_for_a_deck(card_id):
                    laid_out[section] += [card] * count
                else:
                    partial.add(section)
        for section, reason in self.catalogue.check_deck(laid_out):
            if section not in partial:
                yield CardError(mender.patched.place_of((), section), reason)

    def _card_for_a_deck(self, card_id: str) -> Card | None:
        if card_id in self.broken_cards:
            return self.understudies.get(card_id)
        return self.catalogue.cards[card_id].card


@contextmanager
def _no_collections() -> Iterator[None]:
    """What is compiled is kept. To search it all for garbage again and again doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _id_of(raw: Any) -> str | None:
    return normal(raw["id"]) if isinstance(raw, dict) and isinstance(raw.get("id"), str) else None


def _name_for(raw: Any) -> str | None:
    """Its id, or if that is what is wrong with it, what others most likely call it."""
    if (entry_id := _id_of(raw)) is not None or not isinstance(raw, dict):
        return entry_id
    texts = {normal(key): value for key, value in raw.items() if isinstance(value, str)}
    keys = [*(key for key in texts if "id" in key or key == "di"), "name"]
    return next((normal(texts[key]) for key in keys if key in texts), None)
