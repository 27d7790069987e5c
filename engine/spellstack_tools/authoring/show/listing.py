"""The cards that `cards show` lists: those of some files or of a deck, narrowed by a search."""

import re
from pathlib import Path
from typing import NamedTuple

from spellstack import CardFileError, SetupError
from spellstack.cardfile.art import Image, art_in
from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.files import FORMAT, CardFile
from spellstack.cardfile.problems import Problem
from spellstack.kernel.observer import listed
from spellstack.loading.registry import find_game
from spellstack_clients.text.terminal import warn
from spellstack_tools.authoring.deck_check import find_deck
from spellstack_tools.authoring.show.face import CardFace, face_of
from spellstack_tools.authoring.show.search import Search
from spellstack_tools.authoring.sources import Sources

MAX_ART_BYTES = 256 * 2**20  # Of one page's pictures together.


class ListedCard(NamedTuple):
    entry: Entry
    catalogue: Catalogue
    section: str | None = None  # Of its deck.
    copies: int = 1

    @property
    def face(self) -> CardFace:
        return face_of(self.entry, self.catalogue.vocabulary)

    def other_faces(self) -> list["ListedCard"]:
        cards = self.catalogue.cards
        return [self._replace(entry=cards[face], copies=1) for face in self.entry.card.faces]


def with_faces(found: list[ListedCard]) -> list[ListedCard]:
    """Each card is followed by those of its other faces that are not there yet."""
    shown = {(each.catalogue, each.entry.card.id) for each in found}
    cards = []
    for each in found:
        cards.append(each)
        for other in each.other_faces():
            if (key := (other.catalogue, other.entry.card.id)) not in shown:
                shown.add(key)
                cards.append(other)
    return cards


def without_faces(found: list[ListedCard]) -> list[ListedCard]:
    """Leaves out the tokens that are another face of one of these cards."""
    owners = [each for each in found if not each.entry.card.token]
    faces = {(each.catalogue, face) for each in owners for face in each.entry.card.faces}
    return [
        each
        for each in found
        if not each.entry.card.token or (each.catalogue, each.entry.card.id) not in faces
    ]


def matching(pool: list[ListedCard], search: Search) -> list[ListedCard]:
    """If none matches, standard error says why."""
    if pool:
        search.check(list(dict.fromkeys(each.catalogue for each in pool)))
    cards = [each.entry.card.info for each in pool]
    if not (found := [pool[at] for at in search.among(cards)]):
        warn(search.why_none(cards) + ("" if pool else " For the cards of a deck, use --deck."))
    return found


def by_number(found: list[ListedCard]) -> list[ListedCard]:
    """9 comes before "017", and that before "17a". A deck's sections stay together."""
    sections = list(dict.fromkeys(each.section for each in found))

    def rank(each: ListedCard) -> tuple[int, bool, list[int | str]]:
        number = each.entry.card.info.number
        parts = enumerate(re.split(r"(\d+)", number.casefold()))
        return (
            sections.index(each.section),
            not number,
            [int(p) if at % 2 else p for at, p in parts],
        )

    return sorted(found, key=rank)


def pictures(found: list[ListedCard]) -> list[Image | None]:
    """One for each card. Raises CardFileError for those that cannot be had."""
    wanted: dict[tuple[str, Catalogue], set[str]] = {}
    for each in found:
        if each.face.art:
            wanted.setdefault((each.entry.file, each.catalogue), set()).add(each.entry.card.id)
    images: dict[tuple[str, str], Image] = {}
    distinct: dict[Image, Image] = {}
    problems: list[Problem] = []
    for (file, catalogue), ids in wanted.items():
        for card, art in art_in(CardFile.read(Path(file)), catalogue, ids):
            if isinstance(art, Problem):
                problems.append(art)
                continue
            images[file, card] = distinct.setdefault(art, art)
            if sum(len(image.data) for image in distinct) > MAX_ART_BYTES:
                limit = f"the limit of {MAX_ART_BYTES // 2**20} MiB"
                raise SetupError(f"these cards' pictures come to over {limit}: print fewer at once")
    if problems:
        raise CardFileError(problems)
    return [images.get((each.entry.file, each.entry.card.id)) for each in found]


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
    catalogue, deck = find_deck(named, sources.game, [*sources.paths, *sources.cards])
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
