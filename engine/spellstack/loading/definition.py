"""What a game is made of."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from pathlib import Path

from spellstack.ai.card_judge import CardJudge
from spellstack.ai.evaluator import Evaluator
from spellstack.cardfile.card_loader import load_cards, load_sound_cards
from spellstack.cardfile.catalogue import Catalogue, Component, DeckCheck
from spellstack.cardfile.files import CardFile, find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.textfile import read_bytes, refusal
from spellstack.effects.deck_rules import Section, deck_limits
from spellstack.effects.rules import CardRules
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.loading.traits import Traits

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the cards inside the package; a checkout has them at its top.
CARDS = _PACKAGE / "cards" if (_PACKAGE / "cards").is_dir() else _PACKAGE.parents[1] / "cards"


@dataclass(frozen=True)
class Definition:
    """A game. Its `folder` holds `sets/` and `decks/`, and may hold `maps/` and `scenarios/`."""

    vocabulary: Vocabulary
    folder: Path
    _: KW_ONLY
    default_decks: tuple[str, ...]
    title: str = ""  # For people, if it is more than its name with a capital.
    # Each with whether a deck must have it.
    deck_sections: dict[str, bool] = field(default_factory=lambda: {"main": True})
    check_deck: DeckCheck = field(default_factory=lambda: deck_limits(main=Section(1, 1_000)))
    components: dict[str, Component] = field(default_factory=dict)
    main_step: str = "main"  # Where scenarios start.
    evaluator: Evaluator | None = None  # By default, what a kit's rules give as their `judge()`.
    traits: Traits = field(default_factory=Traits)  # For the built-in games: it may change.

    @property
    def rules(self) -> CardRules:
        return self.vocabulary.rules

    @property
    def name(self) -> str:
        return self.rules.name

    def find_evaluator(self) -> Evaluator:
        return self.evaluator or getattr(self.rules, "judge", CardJudge)()

    def empty_catalogue(self, players: int = 2) -> Catalogue:
        vocabulary = self.vocabulary.for_players(players)
        return Catalogue(vocabulary, self.deck_sections, self.check_deck, self.components)

    def built_in_folders(self) -> list[Path]:
        maps = [self.folder / "maps"] if (self.folder / "maps").is_dir() else []
        return [self.folder / "sets", self.folder / "decks", *maps]

    @cached_property
    def catalogue(self) -> Catalogue:
        """The built-in cards and decks."""
        files = [read_card_file(path) for path in find_files(self.built_in_folders())]
        # Those of a checkout may have been edited, and another package's never checked.
        load = load_sound_cards if self.folder.is_relative_to(_PACKAGE / "cards") else load_cards
        return load(self.empty_catalogue(), files).checked()


def read_card_file(path: Path) -> CardFile:
    if not path.is_relative_to(CARDS):
        return CardFile.read(path)
    # Ours are in UTF-8, and to find that out would cost every start 0.1 s and 30 MB.
    try:
        return CardFile(JsonFile(str(path), read_bytes(path).decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise refusal(path, "is built in, so it must be saved as UTF-8") from None
