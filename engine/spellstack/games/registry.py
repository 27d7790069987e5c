"""What a game is made of, and how one is found by name."""

from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path

from spellstack.cardfile.catalogue import Catalogue, DeckCheck
from spellstack.cardfile.components import Component
from spellstack.cardfile.files import CardFile, find_files
from spellstack.cardfile.problems import CardFileError
from spellstack.effects.rules import CardRules
from spellstack.effects.shapes import normal, unknown
from spellstack.effects.vocabulary import Vocabulary
from spellstack.kernel.errors import SetupError

BUILT_IN = ("metamancers", "astral", "magemaster")
ENTRY_POINTS = "spellstack.games"

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the cards inside the package; a checkout has them at its top.
CARDS = _PACKAGE / "cards" if (_PACKAGE / "cards").is_dir() else _PACKAGE.parents[1] / "cards"


@dataclass(frozen=True)
class Definition:
    """A game. Its `folder` holds `sets/` and `decks/`, and may hold `maps/` and `scenarios/`."""

    vocabulary: Vocabulary
    folder: Path
    deck_sections: dict[str, bool]  # Each with whether a deck must have it.
    check_deck: DeckCheck
    default_decks: tuple[str, ...]
    verbs: tuple[str, ...]  # Those of its options at priority, besides "pass".
    main_step: str  # Where scenarios start.
    # What each player of a scenario has unless it says otherwise.
    scenario_deck: dict[str, dict[str, int]] = field(default_factory=dict)
    # The kinds of event, besides drawing and playing, that use a card up, each with its word.
    other_uses: dict[str, str] = field(default_factory=dict)
    components: dict[str, Component] = field(default_factory=dict)
    shares_cards: bool = False  # Every card is in every game, whatever the players' decks hold.
    pawn: str = ""  # The section of a deck whose one card stands for its player on the board.
    # For the fuzzer: a card that lets a player afford anything, if a free spell will not do,
    windfall: dict[str, object] = field(default_factory=dict)
    head_start: dict[str, str] = field(default_factory=dict)  # and options for half its games.
    mark: str = ""  # Its letter in the reference, if not its initial.
    derived: tuple[str, ...] = ()  # What `Rules.sheet` works out, which a scenario may expect.
    answers: tuple[str, ...] = ()  # The words of its own that a scenario may `choose`.

    @property
    def rules(self) -> CardRules:
        return self.vocabulary.rules

    @property
    def name(self) -> str:
        return self.rules.name

    def empty_catalogue(self) -> Catalogue:
        return Catalogue(self.vocabulary, self.deck_sections, self.check_deck, self.components)

    def built_in_folders(self) -> list[Path]:
        maps = [self.folder / "maps"] if (self.folder / "maps").is_dir() else []
        return [self.folder / "sets", self.folder / "decks", *maps]

    @cached_property
    def catalogue(self) -> Catalogue:
        """The built-in cards and decks."""
        paths = find_files(self.built_in_folders())
        catalogue = self.empty_catalogue().plus([CardFile.read(path) for path in paths])
        if catalogue.problems:
            raise CardFileError(catalogue.problems)
        return catalogue


_known: dict[str, Definition] = {}


def register(definition: Definition) -> None:
    """Makes a game known without an entry point."""
    _known[definition.name] = definition


def find_game(name: str) -> Definition:
    word = normal(name)
    if word in BUILT_IN and word not in _known:
        register(import_module(f"spellstack.games.{word}").GAME)
    if word not in _known:
        from importlib.metadata import entry_points  # Slow to import, and seldom needed.

        installed = entry_points(group=ENTRY_POINTS)
        if word not in installed.names:
            raise SetupError(unknown("game", name, {*BUILT_IN, *_known, *installed.names}))
        _known[word] = installed[word].load()
    return _known[word]
