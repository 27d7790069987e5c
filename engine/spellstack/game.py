"""A game with its cards, decks and options settled, and the two ways to get one."""

import operator
import secrets
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cached_property, lru_cache
from itertools import cycle, dropwhile, islice
from os import PathLike
from typing import Any, SupportsIndex
from weakref import WeakValueDictionary

import msgspec

from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import Paths
from spellstack.cardfile.metadata import metadata_of
from spellstack.cardfile.problems import CardFileError
from spellstack.effects.syntax.shapes import CardError
from spellstack.kernel import savefile
from spellstack.kernel.config import Config
from spellstack.kernel.data import Setup
from spellstack.kernel.errors import FormatError
from spellstack.kernel.serializer import Serializer
from spellstack.loading import setups
from spellstack.loading.compiled import warn_if_plain
from spellstack.loading.definition import Definition
from spellstack.loading.registry import find_game
from spellstack.staging.spec import ScenarioSpec, find_scenario
from spellstack.state import State, new_state
from spellstack_wire.views import Board, CardInfo


class Game:
    """Immutable, and shared by all its states. Get one from `load`."""

    def __init__(self, definition: Definition, catalogue: Catalogue, setup: Setup) -> None:
        self._definition = definition
        self._catalogue = catalogue
        self._config = setups.configure(definition, catalogue, setup, self)
        self.name = setup.game
        self.players = setup.players
        self.setup = setup
        self.cards: dict[str, CardInfo] = {i: card.info for i, card in self._config.cards.items()}
        self.notices = tuple(catalogue.notices)

    @cached_property
    def own_cards(self) -> tuple[str, ...]:
        """The ids that the given files add to the built-in ones."""
        return tuple(sorted(self._catalogue.own_cards))

    @cached_property
    def meta(self) -> dict[str, dict[str, Any]]:
        """For each of `cards`, what its author put under "meta", or else an empty dict."""
        entries, types = self._catalogue.cards, self._catalogue.vocabulary.types
        return {
            card: deepcopy(metadata_of(entries[card].raw, types[info.type]).get("meta", {}))
            for card, info in self.cards.items()
        }

    @cached_property
    def board(self) -> Board | None:
        """The map, in a game that has one."""
        return self._definition.rules.board(self._config)

    @property
    def steps(self) -> tuple[str, ...]:
        """Each `View.step` of a turn, in order."""
        steps = dropwhile(lambda step: not step.begins_turn, self._definition.rules.steps)
        return tuple(step.name for step in steps)

    @property
    def keywords(self) -> dict[str, str]:
        """What each keyword means. "N" stands for the number that a card gives it."""
        known = self._catalogue.keywords
        return {name: known[name].meaning() for name in sorted(known)}

    def new(
        self,
        seed: SupportsIndex | None = None,
        *,
        record: bool = False,
        budget: SupportsIndex | None = None,
    ) -> State:
        """A state at its first question, or `busy` if that takes more than `budget` steps.

        With `record`, `State.take_events` has events to give.
        """
        number = secrets.randbits(128) if seed is None else operator.index(seed)
        return new_state(self._config, number, record, budget)

    def loads(self, data: bytes | str) -> State:
        """Restores what `State.dumps` saved, with the cards and options that it was saved with."""
        setup, position = savefile.unpack(data)
        if setup.game != self.name:
            raise FormatError(f"this saved state is of {setup.game}, not {self.name}")
        game = self if setup == self.setup else restore(setup)
        return State(Serializer(game._config).load(position), loaded=True)

    def from_scenario(self, path: str | PathLike[str], name: str, *, record: bool = False) -> State:
        """A state at that scenario's `given`, with the file's cards and this game's options."""
        scenario = find_scenario(self._definition, self._catalogue, path, name)
        return stage(scenario, self.setup.options, record)

    def __reduce__(self) -> tuple[Any, tuple[Setup]]:
        return restore, (self.setup,)

    def __repr__(self) -> str:
        return f"<Game {self.name}: {' against '.join(deck.id for deck in self.setup.decks)}>"


# For our own tools. A user's program has only the members of `Game`.


def definition_of(game: Game) -> Definition:
    return game._definition


def catalogue_of(game: Game) -> Catalogue:
    return game._catalogue


def config_of(game: Game) -> Config:
    return game._config


def stage(scenario: ScenarioSpec, options: Mapping[str, Any], record: bool) -> State:
    """A state at a scenario's `given`. Its own options go over those that are passed."""
    try:
        game = Game(scenario.definition, scenario.catalogue, scenario.setup(options))
        return State(scenario.given.build(game._config, record))
    except CardError as error:
        raise CardFileError(scenario.file.problems(scenario.path, [error])) from None


def load(
    name: str = "metamancers",
    *,
    decks: Sequence[str | PathLike[str]] | None = None,
    cards: Paths = (),
    players: SupportsIndex | None = None,
    options: Mapping[str, Any] | None = None,
) -> Game:
    """A game by name.

    `decks` has a deck's id or file for each seat. `cards` are card files, or folders of them,
    whose cards join or replace the built-in ones.
    """
    warn_if_plain()
    definition = find_game(name)
    if isinstance(decks, str | PathLike):
        decks = [decks] * setups.count_players(definition, players, None)
    count = setups.count_players(definition, players, len(decks) if decks else None)
    wanted = decks or list(islice(cycle(definition.default_decks), count))
    settled = setups.resolve_options(definition, options or {})
    catalogue, chosen = setups.choose_decks(definition, cards, wanted)
    return Game(definition, catalogue, setups.pin(definition, catalogue, chosen, settled))


def restore(setup: Setup) -> Game:
    """The game whose `setup` that is, built from its pinned cards."""
    encoded = msgspec.json.encode(setup)
    game = _in_use[encoded] = _in_use.get(encoded) or _restore(encoded)
    return game


# However many set-ups are in use, each is built once. The cache spares the last few that are not.
_in_use: WeakValueDictionary[bytes, Game] = WeakValueDictionary()


@lru_cache(maxsize=16)
def _restore(encoded: bytes) -> Game:
    setup = msgspec.json.decode(encoded, type=Setup)
    definition = find_game(setup.game)
    return Game(definition, setups.unpin(definition, setup), setup)
