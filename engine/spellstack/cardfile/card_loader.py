"""Reads card files into a catalogue, and notes every mistake in them once."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from spellstack.cardfile import size_limits
from spellstack.cardfile.card_names import CardNames
from spellstack.cardfile.catalogue import Catalogue, Compiled, Entry
from spellstack.cardfile.compiler import card_diagnostics, read_card
from spellstack.cardfile.component_loader import load_components
from spellstack.cardfile.decks import read_deck
from spellstack.cardfile.files import SECTIONS, CardFile
from spellstack.cardfile.foreign_words import add_pointer
from spellstack.cardfile.problems import in_order
from spellstack.cardfile.size_limits import KeywordQuota, check_size, size_of, suggestion_budget
from spellstack.cardfile.templates import check_template, read_template
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import MAY_BE_MORE, STRICT, Diagnostics, limited
from spellstack.effects.syntax.parser import VERB, Symbols
from spellstack.effects.syntax.shapes import CardError, Path, card_error
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS
from spellstack.effects.syntax.words import Keyword
from spellstack.effects.verbs.named import named_verb
from spellstack.kernel.objects import Card
from spellstack.text import Budget, normal, sharing
from spellstack_wire.views import Deck

_RECOVERY_BYTES = 500  # What it counts as to read on in a broken entry.

Source = tuple[CardFile, Path, Any]  # An entry's file, its place there, and its JSON.


class DuplicateId(CardError):
    """`file` and `entry` say where the id comes first."""

    def __init__(self, file: CardFile, entry: Path) -> None:
        super().__init__(("id",), self.message_for(f"{file.name}:{file.line_of(entry)}"))
        self.file, self.entry = file, entry

    @staticmethod
    def message_for(place: str) -> str:
        return f"this id is already used at {place}"


def load_cards(
    base: Catalogue,
    files: Sequence[CardFile],
    unavailable: Collection[str] = (),
    extra_bytes: int | None = None,
) -> Catalogue:
    """`base` with the files added. One bad card hides no other: see the result's `problems`.

    `unavailable` has the names in files that could not be read: to use one is no mistake.
    `extra_bytes` bounds the work beyond one reading, for files that are not the user's own.
    """
    catalogue = base.copy()
    extra_bytes = size_limits.EXTRA_BYTES if extra_bytes is None else extra_bytes
    with sharing(suggestion_budget(extra_bytes)):
        CardLoader(catalogue, files, set(unavailable), extra_bytes).run()
    catalogue.problems = in_order(catalogue.problems)
    return catalogue


def load_sound_cards(base: Catalogue, files: Sequence[CardFile]) -> Catalogue:
    """As `load_cards`, but sooner, for files that were checked before they were released."""
    catalogue = base.copy()
    CardLoader(catalogue, files, set(), size_limits.EXTRA_BYTES).run_unchecked()
    return catalogue


def _compile(raw: Any, symbols: Symbols) -> Compiled:
    card, templates = read_card(raw, symbols)
    assert card is not None
    return card, templates


@dataclass
class CardLoader:
    catalogue: Catalogue
    files: Sequence[CardFile]
    unavailable: set[str]
    extra_bytes: int

    def __post_init__(self) -> None:
        self.retries = Budget(self.extra_bytes)  # For trying templates on several types of card.
        self.recovery = Budget(self.extra_bytes)  # Once spent, an entry gives its first error.
        self.added: set[str] = set()
        self.replaces_template = False
        self.broken_cards: set[str] = set()
        self.broken_templates: set[tuple[str, str]] = set()
        self.partial_cards: dict[str, Card] = {}  # Broken, but fit to count in a deck.

    def run(self) -> None:
        catalogue = self.catalogue
        old_cards = dict(catalogue.cards)
        old_templates = {section: dict(raws) for section, raws in catalogue.templates.items()}
        for file in self.files:
            catalogue.problems += file.repeated_keys() + file.control_characters()
        templates = [*self._entries(KEYWORDS), *self._entries(EFFECTS)]
        cards = list(self._entries("cards"))
        for source in templates:
            self._add_template(*source)
        symbols = self._symbols(cards)
        admitted = self._within_limits(cards, symbols)
        with _no_collections():
            found = [self._add_card(file, raw, symbols) for file, _, raw in admitted]
        self._check_templates(templates, replace(symbols, quota=Budget(self.extra_bytes)))
        for (file, path, _), errors in zip(admitted, found, strict=True):
            # A template's own mistakes are reported once, at the template.
            own = [error for error in errors if self.broken_templates.isdisjoint(error.templates)]
            self._note(file, path, limited(own))
        for file, path, raw in templates:
            if old_templates[str(path[0])].get(_id_of(raw) or "", raw) != raw:
                self._follow_template(file, path, raw, old_cards, symbols)
        if old_cards:
            catalogue.own_cards.update(symbols.card_names.keys() - old_cards.keys())
        names = CardNames(symbols.card_names.items(), catalogue.own_cards)
        for source in self._entries("decks"):
            self._add_deck(*source, names)
        catalogue.unusable = self._unusable()
        load_components(catalogue, self.files)
        catalogue.declared = dict.fromkeys([*symbols.card_names, *catalogue.unusable])

    def run_unchecked(self) -> None:
        catalogue = self.catalogue
        for source in [*self._entries(KEYWORDS), *self._entries(EFFECTS)]:
            self._add_template(*source)
        cards = list(self._entries("cards"))
        symbols = self._symbols(cards)
        for file, _, raw in cards:
            later = partial(_compile, raw, symbols)
            catalogue.cards[normal(raw["id"])] = Entry(raw, file.name, later)
        names = CardNames(symbols.card_names.items(), catalogue.own_cards)
        for _, _, raw in self._entries("decks"):
            deck = read_deck(raw, catalogue.deck_sections, names, STRICT)
            catalogue.decks[deck.id] = deck
        load_components(catalogue, self.files)
        catalogue.declared = dict.fromkeys(symbols.card_names)

    def _entries(self, section: str) -> Iterator[Source]:
        """Originals come before copies, which give way to them."""
        first_seen: dict[str, tuple[CardFile, Path]] = {}
        for file in sorted(self.files, key=lambda file: file.holds_copies):
            for path, raw in file.entries(section):
                entry_id = _id_of(raw)
                if entry_id in first_seen:
                    other, place = first_seen[entry_id]
                    if file.holds_copies and other is not file:
                        continue
                    self._note(file, path, [DuplicateId(other, place)])
                elif entry_id is not None:
                    first_seen[entry_id] = file, path
                yield file, path, raw

    def _note(self, file: CardFile, path: Path, errors: Sequence[CardError]) -> None:
        for error in errors if path[0] != "decks" else ():
            add_pointer(error, self.catalogue)
        self.catalogue.problems += file.problems(path, errors)

    def _note_replaced(self, file: CardFile, what: str) -> None:
        self.catalogue.notices.append(f"{file.name}: {what} replaces the built-in one")

    @contextmanager
    def _reading(self, diagnostics: Diagnostics) -> Iterator[Diagnostics]:
        """Gives what to report to. A placeholder costs more than the few bytes that ask for it."""
        may_recover = self.recovery.left >= 0
        with diagnostics:
            yield diagnostics if may_recover else STRICT
        if may_recover and diagnostics.failed and not self.recovery.spend(_RECOVERY_BYTES):
            diagnostics.errors.append(CardError((), MAY_BE_MORE))

    def _symbols(self, cards: list[Source]) -> Symbols:
        vocabulary = self.catalogue.vocabulary
        declared = {card_id: entry.raw for card_id, entry in self.catalogue.cards.items()}
        declared.update({name: raw for _, _, raw in cards if (name := _name_for(raw))})
        names = {card_id: str(raw.get("name", card_id)) for card_id, raw in declared.items()}
        types = {card_id: normal(str(raw.get("type"))) for card_id, raw in declared.items()}
        self.unavailable |= {card for card, name in types.items() if name not in vocabulary.types}
        return Symbols(vocabulary, names, types, self.catalogue.keywords, self.catalogue.effects)

    # Keywords and named effects

    def _add_template(self, file: CardFile, path: Path, raw: Any) -> None:
        catalogue, section = self.catalogue, str(path[0])
        try:
            check_size(size_of(raw))
            template = read_template(section, raw)
        except CardError:
            self._set_aside(section, _name_for(raw))
            return
        name = template.name
        if self._is_the_games(section, name):
            what = "keyword" if section == KEYWORDS else "verb"
            self._note(file, path, [CardError(("id",), f"the game has a {what} of this name")])
            return
        if catalogue.templates[section].get(name, raw) != raw:
            self._note_replaced(file, f"{SECTIONS[section]} {name}")
            self.replaces_template = True
        catalogue.templates[section][name] = raw
        if section == EFFECTS:
            catalogue.effects[name] = named_verb(template)
        else:
            catalogue.keywords[name] = Keyword(
                name,
                template.text,
                abilities=template.body,
                numbered=raw.get("numbered", False),
                parameters=template.parameters,
            )

    def _is_the_games(self, section: str, name: str) -> bool:
        vocabulary = self.catalogue.vocabulary
        return name in (vocabulary.keywords if section == KEYWORDS else vocabulary.forms[VERB])

    def _check_templates(self, templates: list[Source], symbols: Symbols) -> None:
        """One that a sound card uses has been read with that card."""
        if not templates:
            return
        cards = self.catalogue.cards
        used = {key for card in self.added for key in cards[card].templates}
        if self.replaces_template:  # The old cards that use it will be read again.
            used.update(key for entry in cards.values() for key in entry.templates)
        found: list[tuple[CardFile, Path, tuple[str, str], list[CardError]]] = []
        for file, path, raw in templates:
            section, name = key = str(path[0]), _name_for(raw) or ""
            if key not in used or self.catalogue.templates[section].get(name) is not raw:
                found.append((file, path, key, self._check_template(section, raw, symbols)))
        # One that only uses a broken one has no mistake of its own.
        at_fault = {key for *_, key, errors in found if any(map(_is_at_fault, errors))}
        kept = [
            [each for each in errors if _is_own(each) or at_fault.isdisjoint(each.templates[1:])]
            for *_, errors in found
        ]
        has_cause = any(kept)  # Or else they only blame each other.
        for (file, path, key, errors), own in zip(found, kept, strict=True):
            self._note(file, path, limited(own if has_cause else errors))
            if errors:
                self._set_aside(*key)

    def _check_template(self, section: str, raw: Any, symbols: Symbols) -> list[CardError]:
        size, diagnostics = size_of(raw), Diagnostics()
        with diagnostics:
            check_size(size)
            if not self.recovery.spend(_RECOVERY_BYTES):
                read_template(section, raw)
            diagnostics = check_template(
                section, raw, symbols, self.unavailable, lambda: self.retries.spend(size + 200)
            )
        return diagnostics.errors

    def _set_aside(self, section: str, name: str | None) -> None:
        if name and not self._is_the_games(section, name):
            self.broken_templates.add((section, name))
            self.unavailable.add(name)
            (self.catalogue.keywords if section == KEYWORDS else self.catalogue.effects).pop(
                name, None
            )

    def _set_aside_too_large(self, errors: list[CardError], symbols: Symbols) -> None:
        """One that no card has room for is not to be written out again for each."""
        for section, name in {
            key for e in errors if e.kind == shapes.TOO_LARGE for key in e.templates[:1]
        }:
            raw = self.catalogue.templates[section].get(name)
            if raw is not None and symbols.quota.left >= 0:
                alone = self._check_template(section, raw, symbols)
                if symbols.quota.left >= 0 and any(e.kind == shapes.TOO_LARGE for e in alone):
                    self._set_aside(section, name)

    def _follow_template(
        self, file: CardFile, path: Path, raw: Any, old_cards: dict[str, Entry], symbols: Symbols
    ) -> None:
        """Reads again the old cards whose template was replaced, as a saved game would."""
        key, cards = (path[0], _id_of(raw)), self.catalogue.cards
        for card_id, entry in old_cards.items():
            if cards[card_id].raw is not entry.raw or key not in entry.templates:
                continue
            try:
                cards[card_id] = Entry(entry.raw, entry.file, _compile(entry.raw, symbols))
            except CardError as error:
                self.broken_cards.add(card_id)
                if key not in self.broken_templates:
                    message = f"this breaks the built-in card {card_id}: {error.message}"
                    self._note(file, path, [CardError((), message)])

    # Cards

    def _within_limits(self, cards: list[Source], symbols: Symbols) -> list[Source]:
        """All are measured before any is compiled, so that a limit is refused at once."""
        quota = KeywordQuota(self.catalogue.templates[KEYWORDS], self.extra_bytes)
        small: list[Source] = []
        for file, path, raw in cards:
            try:
                quota.add(raw)
                small.append((file, path, raw))
            except CardError as error:
                self._note(file, path, [error])
                self._set_broken(raw)
        for _, _, raw in small:
            if not quota.has_room_for(raw):
                self._set_broken(raw)
        symbols.quota = Budget(quota.left())
        return [each for each in small if quota.has_room_for(each[2])]

    def _set_broken(self, raw: Any, card: Card | None = None) -> None:
        if (name := _name_for(raw)) is not None:
            self.broken_cards.add(name)
            if card is not None:
                self.partial_cards.setdefault(name, card)

    def _add_card(self, file: CardFile, raw: Any, symbols: Symbols) -> list[CardError]:
        diagnostics, cards = card_diagnostics(self.unavailable), self.catalogue.cards
        card, templates = None, set[tuple[str, str]]()
        with self._reading(diagnostics) as reporter:
            card, templates = read_card(raw, symbols, reporter)
        if card is None or diagnostics.failed:
            self._set_broken(raw, card)
            self._set_aside_too_large(diagnostics.errors, symbols)
        elif card.id in self.added:  # Its id has been reported.
            self._set_broken(raw)
        else:
            if card.id in cards and cards[card.id].raw != raw:
                self._note_replaced(file, f"card {card.id}")
            cards[card.id] = Entry(raw, file.name, (card, templates))
            self.added.add(card.id)
        return diagnostics.errors

    def _unusable(self) -> set[str]:
        """The broken cards, and all that could bring one into a game."""
        unread = self.unavailable - {name for _, name in self.broken_templates} - self.added
        found = self.broken_cards | unread
        bringers = self.catalogue.bringers() if found else {}
        pending = list(found)
        while pending:
            fresh = set(bringers.get(pending.pop(), ())) - found
            found |= fresh
            pending += fresh
        return found

    # Decks

    def _add_deck(self, file: CardFile, path: Path, raw: Any, names: CardNames) -> None:
        catalogue, diagnostics = self.catalogue, Diagnostics(self.unavailable, counts_all=True)
        with self._reading(diagnostics) as reporter:
            deck = read_deck(raw, catalogue.deck_sections, names, reporter)
            self._check_legal(deck, diagnostics)
            held = {card for cards in deck.sections.values() for card in cards}
            if not diagnostics.failed and held.isdisjoint(self.broken_cards):
                if catalogue.decks.get(deck.id, deck) != deck:
                    self._note_replaced(file, f"deck {deck.id}")
                catalogue.decks[deck.id] = deck
        self._note(file, path, diagnostics.errors)

    def _check_legal(self, deck: Deck, diagnostics: Diagnostics) -> None:
        """A section that is not all there is not judged."""
        sections = self.catalogue.deck_sections
        flawed = {section for section in sections if diagnostics.is_flawed((section,))}
        laid_out: dict[str, list[Card]] = {section: [] for section in sections}
        for section, counts in deck.sections.items():
            for card_id, count in counts.items():
                if card_id not in self.broken_cards:
                    laid_out[section] += [self.catalogue.cards[card_id].card] * count
                elif card_id in self.partial_cards:
                    laid_out[section] += [self.partial_cards[card_id]] * count
                else:
                    flawed.add(section)
        for section, reason, _ in self.catalogue.check_deck(laid_out):
            if section not in flawed:
                diagnostics.add(card_error((section,), reason, shapes.ILLEGAL_DECK))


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


def _is_own(error: CardError) -> bool:
    """Whether it is in the body of a template that was read alone, and not in one that it uses."""
    is_in_circle = error.kind == shapes.RECURSION and (EFFECTS, error.word) in error.templates[:1]
    return is_in_circle or len(error.templates) < 2


def _is_at_fault(error: CardError) -> bool:
    return _is_own(error) or error.kind == shapes.TOO_LARGE


def _id_of(raw: Any) -> str | None:
    return normal(raw["id"]) if isinstance(raw, dict) and isinstance(raw.get("id"), str) else None


def _name_for(raw: Any) -> str | None:
    """Its id, or if that is what is wrong with it, what others most likely call it."""
    if (entry_id := _id_of(raw)) is not None or not isinstance(raw, dict):
        return entry_id
    texts = {normal(key): value for key, value in raw.items() if isinstance(value, str)}
    keys = [*(key for key in texts if "id" in key or key == "di"), "name"]
    return next((normal(texts[key]) for key in keys if key in texts), None)
