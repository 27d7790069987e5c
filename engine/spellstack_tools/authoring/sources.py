"""Reads the card files that a tool is given, and finds a card in them by its id or its name."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spellstack import CardFileError, SetupError
from spellstack.cardfile.card_names import CardNames, ambiguous
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import GameFiles, Suite
from spellstack.text import unknown
from spellstack_clients.text.terminal import warn


class Sources(NamedTuple):
    paths: list[str]  # With none, the built-in cards are read.
    game: str | None  # For files that name none.
    cards: list[str]  # More files, which those may refer to.

    def own_paths(self) -> list[Path]:
        must_exist([*self.paths, *self.cards])
        games = [find_game(name) for name in ([self.game] if self.game else BUILT_IN)]
        return [*map(Path, self.paths)] or [game.folder for game in games]

    def suite(self) -> Suite:
        """It may have problems. Its notices go to standard error."""
        paths = self.own_paths()
        try:
            suite = Suite(paths, find_game(self.game or BUILT_IN[0]).name, self.cards)
        except CardFileError as error:  # A folder with nothing in it.
            raise SetupError(str(error)) from None
        warn(*suite.notices)
        return suite

    def each_game(self) -> list[GameFiles]:
        """For a tool that needs valid cards."""
        if (suite := self.suite()).problems:
            raise CardFileError(suite.problems)
        return [game_files for game_files in suite.loaded_games if game_files.files]

    def one_game(self) -> GameFiles:
        loaded_games, wanted = self.each_game(), find_game(self.game or BUILT_IN[0])
        if len(loaded_games) == 1 and not self.game:
            return loaded_games[0]
        for game_files in loaded_games if self.game or not self.paths else ():
            if game_files.definition is wanted:
                return game_files
        games = " and ".join(game_files.definition.name for game_files in loaded_games) or "no game"
        raise SetupError(f"these files are for {games}: pick one with --game")


def must_exist(paths: Iterable[str | Path]) -> None:
    for path in paths:
        if not Path(path).exists():
            raise SetupError(f"{path}: there is no such file or folder")


def card_id(word: str, loaded_games: Sequence[GameFiles]) -> str:
    catalogues = [game_files.catalogue for game_files in loaded_games]
    cards = [(key, entry.raw["name"]) for each in catalogues for key, entry in each.cards.items()]
    names = CardNames(cards, {card for each in catalogues for card in each.own_cards})
    ids = names.matches(word)
    if len(ids) != 1:
        raise SetupError(ambiguous(word, ids) if ids else unknown("card", word, names.words))
    return ids[0]
