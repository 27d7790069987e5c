"""Some card files, of any games, read together: what `cards check` and `cards test` work on."""

from collections.abc import Iterator
from os.path import realpath
from typing import NamedTuple

from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.files import CardFile, Paths
from spellstack.cardfile.problems import Problem
from spellstack.effects.shapes import normal
from spellstack.games.loading import read_files
from spellstack.games.registry import BUILT_IN, Definition, find_game
from spellstack.kernel.data import Deck
from spellstack.kernel.errors import SetupError
from spellstack.workbench.scenarios import Scenario, scenarios_in


class Shelf(NamedTuple):
    """One game's share of a suite. Its catalogue has the built-in cards too."""

    definition: Definition
    catalogue: Catalogue
    files: list[CardFile]

    def cards(self) -> list[Entry]:
        """Those in its files, in their order. The suite must have no problems."""
        return [self.catalogue.cards[card] for card in self._ids("cards")]

    def decks(self) -> list[Deck]:
        return [self.catalogue.decks[deck] for deck in self._ids("decks")]

    def _ids(self, section: str) -> list[str]:
        return [normal(raw["id"]) for file in self.files for _, raw in file.entries(section)]


class Suite:
    """`game` is for files that name none. `beside` are files that these may refer to."""

    def __init__(self, paths: Paths, game: str = BUILT_IN[0], beside: Paths = ()) -> None:
        self.files, self.problems = read_files(paths)
        others, unreadable = read_files(beside)
        self.problems += unreadable
        self.notices: list[str] = []
        self.card_count = sum(1 for file in self.files for _ in file.entries("cards"))
        self.shelves: list[Shelf] = []

        by_game: dict[str, list[CardFile]] = {}
        named = {realpath(file.name) for file in self.files}
        for file in self.files + [other for other in others if realpath(other.name) not in named]:
            by_game.setdefault(file.game or game, []).append(file)
        for name, files in by_game.items():
            self._read_game(name, files)

    def _read_game(self, name: str, files: list[CardFile]) -> None:
        try:
            definition = find_game(name)
        except SetupError as error:
            self.problems += [file.problem(("game",), str(error)) for file in files]
            return
        catalogue = definition.catalogue.plus(files)
        self.problems += catalogue.problems
        self.notices += catalogue.notices
        own = set(self.files)
        self.shelves.append(Shelf(definition, catalogue, [file for file in files if file in own]))

    def scenarios(self) -> Iterator[Scenario]:
        for definition, catalogue, files in self.shelves:
            for file in files:
                yield from scenarios_in(definition, catalogue, file)

    def all_problems(self) -> list[Problem]:
        """Scenarios are looked at once the cards are sound: a broken card would break them too."""
        return self.problems or [p for scenario in self.scenarios() for p in scenario.problems()]
