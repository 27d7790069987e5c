"""The cards that `cards show` lists: those of some files or of a deck, narrowed by a search."""

from pathlib import Path
from typing import NamedTuple

from spellstack import CardFileError, SetupError
from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.files import FORMAT
from spellstack.kernel.observer import listed
from spellstack.loading.registry import find_game
from spellstack.loading.setups import choose_decks
from spellstack_clients.text.terminal import warn
from spellstack_tools.authoring.deck_check import DeckChecker
from spellstack_tools.authoring.show.face import CardFace, face_of
from spellstack_tools.authoring.show.search import Search
from spellstack_tools.authoring.sources import Sources


class ListedCard(NamedTuple):
    entry: Entry
    catalogue: Catalogue
    section: str | None = None  # Of its deck.
    copies: int = 1

    @property
    def face(self) -> CardFace:
        return face_of(self.entry, self.catalogue.vocabulary)


def matching(pool: list[ListedCard], search: Search) -> list[ListedCard]:
    """If none matches, standard error says why."""
    if pool:
        search.check(list(dict.fromkeys(each.catalogue for each in pool)))
    cards = [each.entry.card.info for each in pool]
    if not (found := [pool[at] for at in search.among(cards)]):
        warn(search.why_none(cards) + ("" if pool else " For the cards of a deck, use --deck."))
    return found


def in_files(sources: Sources) -> list[ListedCard]:
    loaded_games = sources.each_game()
    if sources.game:
        loaded_games = [each for each in loaded_games if each.definition is find_game(sources.game)]
        if not loaded_games:
            raise SetupError(f"none of these files is for {sources.game}")
    return [
        ListedCard(entry, game_files.catalogue)
        for game_files in loaded_games
        for entry in (game_files.cards() if sources.paths else game_files.catalogue.cards.values())
    ]


def in_deck(sources: Sources, named: str) -> tuple[str, list[ListedCard]]:
    """The deck's name, and its cards with the tokens that they can bring in."""
    if Path(named).is_dir():
        raise SetupError(f"--deck takes a deck's id or its file, and {named} is a folder")
    files = [*sources.paths, *sources.cards]
    checker = DeckChecker(sources.game, files)
    if (verdict := next(checker.verdicts(named), None)) is None:
        raise CardFileError(list(checker.other_errors))
    warn(*checker.notices)
    catalogue, [deck] = choose_decks(find_game(verdict.game), files, [named])
    cards = [
        ListedCard(catalogue.cards[card_id], catalogue, section, copies)
        for section in catalogue.deck_sections
        for card_id, copies in deck.sections.get(section, {}).items()
    ]
    reached = catalogue.closure(each.entry.card.id for each in cards)
    return deck.name, cards + [ListedCard(e, catalogue, "tokens") for e in reached if e.card.token]


def as_card_file(found: list[ListedCard]) -> dict[str, object]:
    games = sorted({each.catalogue.vocabulary.rules.name for each in found})
    if len(games) > 1:
        raise SetupError(f"these cards are for {listed(games)}: pick one with --game")
    cards = {each.entry.card.id: each.entry.raw for each in found}
    return {"format": FORMAT, "game": games[0], "cards": list(cards.values())}
