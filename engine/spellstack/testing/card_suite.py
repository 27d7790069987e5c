"""Some card files, of any games, read together: what `cards check` and `cards test` work on."""

import re
from collections.abc import Iterator
from os.path import realpath
from pathlib import Path
from typing import NamedTuple

from spellstack.cardfile.art import art_in
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue, Entry
from spellstack.cardfile.files import CardFile, Paths, find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError, Problem, in_order
from spellstack.cardfile.size_limits import suggestion_budget
from spellstack.cardfile.textfile import read_text
from spellstack.kernel.errors import SetupError
from spellstack.loading.definition import Definition
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.scenarios.scenario import Scenario, scenarios_in
from spellstack.text import normal
from spellstack_wire.views import Deck

_NAME = re.compile(r"""["'](?:id|name)["']\s{0,99}:\s{0,99}["']([^"\n]{1,500}?)["']\s{0,99}[,}"]""")


class GameFiles(NamedTuple):
    """One game's share of a suite. Its catalogue has the built-in cards too."""

    definition: Definition
    catalogue: Catalogue
    files: list[CardFile]

    def cards(self) -> list[Entry]:
        """Those in its files, in their order. The suite must have no problems."""
        return [self.catalogue.cards[card] for card in self.ids("cards")]

    def decks(self) -> list[Deck]:
        return [self.catalogue.decks[deck] for deck in self.ids("decks")]

    def scenarios(self) -> Iterator[Scenario]:
        for file in self.files:
            yield from scenarios_in(self.definition, self.catalogue, file)

    def ids(self, section: str) -> list[str]:
        entries = [raw for file in self.files for _, raw in file.entries(section)]
        ids = [raw.get("id") for raw in entries if isinstance(raw, dict)]
        return list(dict.fromkeys(normal(each) for each in ids if isinstance(each, str)))


class Suite:
    """`game` is for files that name none. `beside` are files that these may refer to."""

    def __init__(self, paths: Paths, game: str = BUILT_IN[0], beside: Paths = ()) -> None:
        self.problems: list[Problem] = []
        self.notices: list[str] = []
        self.loaded_games: list[GameFiles] = []
        self.texts: dict[str, str] = {}  # Of each file, even if it is no JSON.
        self._unread: set[str] = set()  # The ids and names in what could not be read.
        own = find_files(paths)
        named = set(map(realpath, own))
        others = [path for path in find_files(beside) if realpath(path) not in named]
        self.files = [file for path in own if (file := self._read(path))]
        self.card_count = sum(1 for file in self.files for _ in file.entries("cards"))

        by_game: dict[str, list[CardFile]] = {}
        for file in self.files + [file for path in others if (file := self._read(path))]:
            by_game.setdefault(file.game or game, []).append(file)
        # All are found before any is loaded, since an unknown game's names are unread too.
        found = {name: self._game(name, files) for name, files in by_game.items()}
        for name, definition in found.items():
            if definition:
                self._load_game(definition, by_game[name])
        self.problems = in_order(self.problems)

    def scenarios(self) -> Iterator[Scenario]:
        return (scenario for game in self.loaded_games for scenario in game.scenarios())

    def all_problems(self) -> list[Problem]:
        """Those of its scenarios and its pictures too."""
        budget = suggestion_budget()
        found = [problem for each in self.scenarios() for problem in each.problems(budget)]
        for _, catalogue, files in self.loaded_games:
            art = (each for file in files for _, each in art_in(file, catalogue, catalogue.cards))
            found += [each for each in art if isinstance(each, Problem)]
        return in_order(self.problems + found)

    def _read(self, path: Path) -> CardFile | None:
        text = ""
        try:
            text = self.texts[str(path)] = read_text(path)
            file = CardFile(JsonFile(str(path), text, lenient=True), lenient=True)
        except CardFileError as error:
            self.problems += error.problems
            self._note_names(text)
            return None
        self.problems += file.errors
        if file.is_partial:
            self._note_names(text)
        return file

    def _note_names(self, text: str) -> None:
        self._unread.update(map(normal, _NAME.findall(text)))

    def _game(self, name: str, files: list[CardFile]) -> Definition | None:
        try:
            return find_game(name)
        except SetupError as error:
            for file in files:
                self.problems.append(file.problem(("game",), str(error)))
                self._note_names(file.source.text)
            return None

    def _load_game(self, definition: Definition, files: list[CardFile]) -> None:
        try:
            catalogue = load_cards(definition.catalogue, files, self._unread)
        except CardFileError as error:  # In the game's own files, which its author is checking.
            self.problems += [each for each in error.problems if each not in self.problems]
            return
        self.problems += catalogue.problems
        self.notices += catalogue.notices
        own = list(filter(set(self.files).__contains__, files))
        self.loaded_games.append(GameFiles(definition, catalogue, own))
