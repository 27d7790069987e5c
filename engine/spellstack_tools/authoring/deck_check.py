"""A verdict on a deck, with every reason why it is illegal: what `decks check` tells."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path as FilePath
from typing import Any

from msgspec import Struct

from spellstack import Deck
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.deck_validator import DeckLine, DeckValidator
from spellstack.cardfile.decklist import DeckList, is_plain_list
from spellstack.cardfile.decks import SECTION, is_count, lines_of
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.problems import CardFileError, Problem, in_order
from spellstack.effects.syntax.shapes import fits
from spellstack.kernel.errors import SetupError
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.loading.setups import choose_decks, is_path
from spellstack.testing.card_suite import Suite
from spellstack.text import normal, unknown
from spellstack_clients.text.terminal import warn
from spellstack_tools.authoring.sources import must_exist


class Verdict(Struct, frozen=True):
    name: str
    game: str
    file: str | None
    sizes: dict[str, int]  # The cards in each section that has any.
    errors: list[Problem]


class DeckChecker:
    """`game` is None if the files are to tell. `cards` are files that the decks may refer to."""

    def __init__(self, game: str | None, cards: list[str]) -> None:
        self.game = game and find_game(game).name
        self.cards = cards
        self.other_errors: dict[Problem, None] = {}  # Those in no deck, such as a broken card.
        self.notices: dict[str, None] = {}
        must_exist(cards)

    def verdicts(self, deck: str) -> Iterator[Verdict]:
        """On a deck's id, a plain list, or each deck in a card file or a folder of them."""
        if not is_path(deck) and not FilePath(deck).exists():
            yield self._by_id(deck)
            return
        must_exist([deck])
        path = FilePath(deck)
        try:
            if path.is_dir() or not is_plain_list(path):
                yield from self._in_card_files(path)
            else:
                yield self._on_plain_list(path)
        except CardFileError as error:
            self.other_errors |= dict.fromkeys(error.problems)

    @cached_property
    def _validators(self) -> list[DeckValidator]:
        """One for each game that a list or an id could be for."""
        suite = self._read(self.cards, [])
        catalogues = {each.definition.name: each.catalogue for each in suite.loaded_games}
        games = [self.game] if self.game else dict.fromkeys([*catalogues, *BUILT_IN])
        return [DeckValidator(catalogues.get(game) or find_game(game).catalogue) for game in games]

    def _by_id(self, name: str) -> Verdict:
        for validator in self._validators:
            if deck := validator.catalogue.decks.get(normal(name)):
                lines = [
                    DeckLine(None, section, card_id, copies)
                    for section, cards in deck.sections.items()
                    for card_id, copies in cards.items()
                ]
                errors = [Problem(deck.id, why, kind="deck") for *_, why in validator.errors(lines)]
                return _verdict(deck.name, None, validator, lines, errors)
        known = [deck for validator in self._validators for deck in validator.catalogue.decks]
        raise SetupError("\n".join([*map(str, self.other_errors), unknown("deck", name, known)]))

    def _on_plain_list(self, path: FilePath) -> Verdict:
        """It is taken to be for the game that knows most of its cards."""
        listed, validator = max(
            ((DeckList(path, validator), validator) for validator in self._validators),
            key=lambda pair: sum(line.card is not None for line in pair[0].lines),
        )
        self.notices |= dict.fromkeys(listed.notices)
        return _verdict(listed.deck.name, str(path), validator, listed.lines, listed.problems)

    def _in_card_files(self, path: FilePath) -> list[Verdict]:
        suite = self._read([str(path)], self.cards)
        verdicts: list[Verdict] = []
        for game_files in suite.loaded_games:
            validator = DeckValidator(game_files.catalogue)
            verdicts += [each for f in game_files.files for each in _on_card_file(f, validator)]
        if not verdicts and not suite.problems:
            raise SetupError(f"{path} holds no decks")
        return verdicts

    def _read(self, paths: list[str], beside: list[str]) -> Suite:
        suite = Suite(paths, self.game or BUILT_IN[0], beside)
        self.notices |= dict.fromkeys(suite.notices)
        self.other_errors |= {p: None for p in suite.problems if p.kind != "deck"}
        return suite


def game_of_deck(named: str, game: str | None, files: list[str]) -> str:
    """For a deck's id or its file. `files` have the cards that it may refer to."""
    if FilePath(named).is_dir():
        raise SetupError(f"a deck is given by its id or its file, and {named} is a folder")
    checker = DeckChecker(game, files)
    if (verdict := next(checker.verdicts(named), None)) is None:
        raise CardFileError(list(checker.other_errors))
    warn(*checker.notices)
    return verdict.game


def find_deck(named: str, game: str | None, files: list[str]) -> tuple[Catalogue, Deck]:
    catalogue, [deck] = choose_decks(find_game(game_of_deck(named, game, files)), files, [named])
    return catalogue, deck


def _on_card_file(file: CardFile, validator: DeckValidator) -> Iterator[Verdict]:
    """The validator's catalogue is the one that the file was read into."""
    found: dict[str | None, list[Problem]] = {}
    for problem in validator.catalogue.problems:
        if (problem.file, problem.kind) == (file.name, "deck"):
            found.setdefault(problem.card, []).append(problem)
    for path, raw in file.entries("decks"):
        written = raw if isinstance(raw, dict) else {}
        sections = [
            section
            for section in validator.catalogue.deck_sections
            if section in written and fits(SECTION, written[section])
        ]
        lines = [
            DeckLine(place, section, validator.names.find(word), count if is_count(count) else 0)
            for section in sections
            for place, word, count in lines_of(written[section], (*path, section))
        ]
        # The loader has told of any section that is missing or malformed.
        faults = [
            file.problem(place or (*path, section), reason)
            for section, place, reason in validator.errors(lines)
            if section in sections
        ]
        # It judges no section that has an unknown card, and places faults less closely.
        label, reasons = file.problem(path, "").card, {fault.message for fault in faults}
        errors = in_order([p for p in found.pop(label, []) if p.message not in reasons] + faults)
        yield _verdict(str(written.get("name", label)), file.name, validator, lines, errors)


def _verdict(
    name: str,
    file: str | None,
    validator: DeckValidator,
    lines: Sequence[DeckLine[Any]],
    errors: list[Problem],
) -> Verdict:
    sizes = dict.fromkeys(validator.catalogue.deck_sections, 0)
    for line in lines:
        sizes[line.section] += line.copies
    game = validator.catalogue.vocabulary.rules.name
    return Verdict(name, game, file, {part: size for part, size in sizes.items() if size}, errors)
