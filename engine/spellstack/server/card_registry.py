"""The cards and decks that a server offers, and the games that clients build from them."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import cycle, islice
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

import spellstack
from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import CardFile, find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError
from spellstack.kernel.data import Setup
from spellstack.kernel.errors import SetupError, SpellstackError
from spellstack.loading import registry, setups
from spellstack.loading.definition import Definition
from spellstack.loading.registry import find_game
from spellstack.server.errors import ApiError, Reason
from spellstack.server.limits import Limits, check_name

log = logging.getLogger(__name__)

DEFAULT_GAME = "metamancers"

Options = tuple[tuple[str, int | bool], ...]


@dataclass(frozen=True)
class Rules:
    """A game and all its options, checked. Equal rules are equal however they were asked for."""

    game: str
    players: int
    options: Options
    for_people: bool


class CardRegistry:
    """`paths` are the host's own card files and folders. A game keeps the cards it began with.

    `default` is the game of a file, or of a client, that names none.
    """

    def __init__(self, paths: Sequence[str | Path] = (), default: str = DEFAULT_GAME) -> None:
        self._paths = paths
        self._default = find_game(default).name
        self._catalogues: dict[str, Catalogue] = {}
        self._fingerprints: dict[str, object] = {}
        self._restored: WeakValueDictionary[bytes, spellstack.Game] = WeakValueDictionary()

    def names(self) -> list[str]:
        """The games on offer. One that another package has broken is left out."""
        return self._installed[0]

    @cached_property
    def _installed(self) -> tuple[list[str], dict[str, str]]:
        return registry.list_games()

    def definition(self, name: str) -> Definition:
        return find_game(check_name("a game's name", name) or self._default)

    def catalogue(self, name: str) -> Catalogue:
        definition = self.definition(name)
        if definition.name not in self._catalogues:
            self._fingerprints[definition.name] = self._fingerprint(definition)
            self._catalogues[definition.name] = self._read(definition, self._paths)
        return self._catalogues[definition.name]

    def load(self, skip_broken: bool) -> None:
        """Reads every game's cards now, and not when they are first wanted."""
        for name, fault in self._installed[1].items():
            log.error("broken game left out", extra={"game": name, "cause": fault})
        for name in self.names():
            try:
                self.catalogue(name)
            except CardFileError as error:
                if not skip_broken:
                    raise
                log.error("broken cards left out", extra={"game": name, "cause": error})
                definition = self.definition(name)
                self._catalogues[definition.name] = self._read_valid_files(definition)

    def refresh(self) -> None:
        """Reads changed files. While they are broken, the last good cards stay on offer."""
        for name in list(self._catalogues):
            definition = find_game(name)
            if (fingerprint := self._fingerprint(definition)) == self._fingerprints[name]:
                continue
            self._fingerprints[name] = fingerprint
            try:
                self._catalogues[name] = self._read(definition, self._paths)
            except CardFileError as error:
                log.error("changed cards not loaded", extra={"game": name, "cause": error})
            else:
                log.info("cards loaded again", extra={"game": name})

    def _fingerprint(self, definition: Definition) -> object:
        try:
            paths = find_files([*definition.built_in_folders(), *self._paths])
            return [(path, (s := path.stat()).st_mtime_ns, s.st_size) for path in paths]
        except (OSError, CardFileError) as error:
            return str(error)

    def _read(self, definition: Definition, own: Sequence[str | Path]) -> Catalogue:
        catalogue, name = definition.empty_catalogue(), definition.name
        for paths, default in ((definition.built_in_folders(), name), (own, self._default)):
            files, problems = setups.read_files(paths)
            catalogue = load_cards(catalogue, [f for f in files if (f.game or default) == name])
            if problems or catalogue.problems:
                raise CardFileError(problems + catalogue.problems)
        return catalogue

    def _read_valid_files(self, definition: Definition) -> Catalogue:
        """A catalogue without the host's broken files, or the files that depend on them."""
        paths: list[Path] = []
        for given in self._paths:
            with suppress(CardFileError):
                paths += find_files([given])
        while paths:
            try:
                return self._read(definition, paths)
            except CardFileError as error:
                broken = {problem.file for problem in error.problems}
                valid = [path for path in paths if str(path) not in broken]
                paths = valid if valid != paths else []
        return self._read(definition, [])

    def rules(
        self, game: str, players: int, options: Mapping[str, int], for_people: bool, host: bool
    ) -> Rules:
        """With 0 players, the fewest that the game allows."""
        definition = self.definition(game)
        for name in options:
            check_name("an option's name", name)
        settled = setups.resolve_options(definition, options)
        for name, default in setups.resolve_options(definition, {}).items():
            if name.endswith("_limit") and settled[name] > default and not host:
                raise ApiError(Reason.FORBIDDEN, f"only the host may raise {name} above {default}")
        settled["always_ask"] = bool(settled["always_ask"] or for_people)
        count = setups.count_players(definition, players or None, None)
        return Rules(definition.name, count, tuple(settled.items()), for_people)

    def game(self, rules: Rules, decks: Sequence[str]) -> spellstack.Game:
        """`decks` has an id for each seat, or none at all. An empty one is that seat's default."""
        return _shared_game(self.catalogue(rules.game), rules, tuple(decks))

    def restore(self, setup: Setup) -> spellstack.Game:
        """Rebuilds a stored game, sharing the current catalogue if its pinned cards match."""
        key = msgspec.json.encode(setup)
        game = self._restored[key] = self._restored.get(key) or self._rebuild(setup)
        return game

    def _rebuild(self, setup: Setup) -> spellstack.Game:
        with suppress(SpellstackError, KeyError):
            definition, catalogue = find_game(setup.game), self.catalogue(setup.game)
            if setups.pin(definition, catalogue, setup.decks, setup.options) == setup:
                return spellstack.Game(definition, catalogue, setup)
        return spellstack.restore(setup)

    def game_with_uploads(
        self, rules: Rules, decks: Sequence[str], texts: Sequence[tuple[str, str]], limits: Limits
    ) -> spellstack.Game:
        """`texts` holds a label and the JSON of each card file. Slow: call it in a thread."""
        files = [CardFile(JsonFile(name or "the upload", text)) for name, text in texts]
        parts = ("cards", "keywords", "effects", "decks")
        entries = sum(1 for f in files for part in parts for _ in f.entries(part))
        if entries > limits.upload_cards:
            what = f"{entries} cards, keywords, effects and decks were uploaded"
            raise ApiError(Reason.LIMIT, f"{what}, and the limit is {limits.upload_cards}")
        for file in files:
            if file.game not in (None, rules.game):
                raise SetupError(f"{file.name} is for {file.game}, and the game is {rules.game}")
        catalogue = load_cards(self.catalogue(rules.game), files, extra_bytes=limits.upload_bytes)
        if catalogue.problems:
            raise CardFileError(catalogue.problems)
        options = dict(rules.options)
        options["work_limit"] = min(options["work_limit"], limits.upload_work)
        options["object_limit"] = min(options["object_limit"], limits.upload_objects)
        return _build(catalogue, rules, decks, options)


@lru_cache(maxsize=64)
def _shared_game(catalogue: Catalogue, rules: Rules, decks: tuple[str, ...]) -> spellstack.Game:
    return _build(catalogue, rules, decks, dict(rules.options))


def _build(
    catalogue: Catalogue, rules: Rules, decks: Sequence[str], options: dict[str, int | bool]
) -> spellstack.Game:
    definition = find_game(rules.game)
    setups.count_players(definition, rules.players, len(decks) or None)
    defaults = islice(cycle(definition.default_decks), rules.players)
    # Only ever an id: `spellstack.load` would treat a client's text as a path.
    chosen = [
        setups.known_deck(catalogue, check_name("a deck's id", name) or default)
        for name, default in zip(decks or [""] * rules.players, defaults, strict=True)
    ]
    setup = setups.pin(definition, catalogue, chosen, options)
    return spellstack.Game(definition, catalogue, setup)
