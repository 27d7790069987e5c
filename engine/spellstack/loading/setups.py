"""From a game's name, decks, card files and options to the kernel's config."""

import copy
import json
from collections.abc import Iterable, Mapping, Sequence
from operator import index
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import Any, SupportsIndex

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.deck_validator import DeckValidator
from spellstack.cardfile.decklist import DeckList, is_plain_list
from spellstack.cardfile.files import COMPONENTS, FORMAT, CardFile, Paths, find_files
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import CardFileError, Problem
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS
from spellstack.kernel.config import Config
from spellstack.kernel.data import Setup
from spellstack.kernel.definitions import Setting
from spellstack.kernel.errors import FormatError, SetupError
from spellstack.kernel.versions import RULES_REVISION
from spellstack.loading.definition import Definition, read_card_file
from spellstack.text import normal, quoted, unknown
from spellstack_wire.views import Deck

_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH_WORDS |= {"false": False, "no": False, "off": False, "0": False}


def read_files(paths: Paths) -> tuple[list[CardFile], list[Problem]]:
    """The files that can be read, and what is wrong with the others."""
    files: list[CardFile] = []
    problems: list[Problem] = []
    for path in find_files(paths):
        try:
            files.append(read_card_file(path))
        except CardFileError as error:
            problems += error.problems
    return files, problems


def add_files(definition: Definition, catalogue: Catalogue, paths: Paths) -> Catalogue:
    """Files for other games are passed over, as long as one is for this game."""
    files, problems = read_files(paths)
    own = [file for file in files if file.game in (None, definition.name)]
    if files and not own:
        message = f"this file is for {files[0].game}, and the game is {definition.name}"
        problems.append(files[0].problem(("game",), message))
    larger = load_cards(catalogue, own)
    if problems or larger.problems:
        raise CardFileError(problems + larger.problems)
    return larger


def choose_decks(
    definition: Definition, cards: Paths, decks: Sequence[str | PathLike[str]]
) -> tuple[Catalogue, list[Deck]]:
    """A deck is an id, a plain list, or a card file that holds one deck and perhaps its cards."""
    paths = find_files(cards)
    wanted: list[str | Path] = []
    for deck in decks:
        if isinstance(deck, str) and not is_path(deck):
            wanted.append(deck)
        elif is_plain_list(Path(deck)):
            wanted.append(Path(deck))
        else:
            paths.append(Path(deck))
            wanted.append(_only_deck(Path(deck)))
    catalogue = definition.catalogue
    if paths:
        catalogue = add_files(definition, catalogue, paths)
    lists: dict[Path, DeckList] = {}
    for path in [each for each in wanted if isinstance(each, Path)]:
        lists[path] = DeckList(path, DeckValidator(catalogue))
        if lists[path].problems:
            raise CardFileError(lists[path].problems)
    if notices := [notice for listed in lists.values() for notice in listed.notices]:
        catalogue = copy.copy(catalogue)  # The built-in one is shared.
        catalogue.notices = catalogue.notices + notices
    return catalogue, [
        lists[deck].deck if isinstance(deck, Path) else known_deck(catalogue, deck)
        for deck in wanted
    ]


def is_path(word: str) -> bool:
    """Whether a word that names a deck is a file's name, and not an id."""
    return Path(word).name != word or "." in word


def deck_argument(word: str) -> str:
    """What a person typed for a deck. The name of a file is made a path, so that it is no id."""
    return f"./{word}" if not is_path(word) and isfile(word) else word  # noqa: PTH113


def known_deck(catalogue: Catalogue, name: str) -> Deck:
    if normal(name) not in catalogue.decks:
        raise SetupError(unknown("deck", name, catalogue.decks))
    deck = catalogue.decks[normal(name)]
    # A user's card may have replaced one in a built-in deck.
    for fault in catalogue.check_deck(catalogue.lay_out(deck)):
        raise SetupError(f"the deck {deck.id} is illegal with these cards: {fault.reason}")
    return deck


def _only_deck(path: Path) -> str:
    file = CardFile.read(path)
    decks = [raw for _, raw in file.entries("decks")]
    if len(decks) != 1:
        advice = "load it as a card file, and name the deck by its id" if decks else 'add "decks"'
        raise SetupError(f"{fspath(path)} holds {len(decks)} decks, not one: {advice}")
    return str(decks[0].get("id")) if isinstance(decks[0], dict) else ""


def count_players(definition: Definition, players: SupportsIndex | None, decks: int | None) -> int:
    allowed = definition.rules.players
    if players is not None and (isinstance(players, bool) or not hasattr(players, "__index__")):
        raise SetupError(f"players must be an int, not {players!r}")
    count = index(players) if players is not None else decks or allowed.start
    if count not in allowed:
        span = f"{allowed.start} to {allowed[-1]}" if len(allowed) > 1 else f"{allowed.start}"
        given = f"{count}" if players is not None else f"{count} (one for each deck given)"
        raise SetupError(f"{definition.name} is for {span} players, not {given}")
    if decks not in (None, count):
        raise SetupError(f"{count} players need {count} decks, not {decks}")
    return count


def resolve_options(definition: Definition, given: Mapping[str, Any]) -> dict[str, int | bool]:
    settings = {setting.name: setting for setting in definition.rules.settings}
    options: dict[str, Any] = {name: setting.default for name, setting in settings.items()}
    for key, value in given.items():
        if normal(key) not in settings:
            raise SetupError(unknown("option", key, settings))
        options[normal(key)] = _option_value(settings[normal(key)], value)
    return options


def _option_value(setting: Setting, value: Any) -> int | bool:
    word = str(value).strip().lower()
    if isinstance(setting.default, bool):
        if word in _SWITCH_WORDS:
            return _SWITCH_WORDS[word]
        expected = "true or false"
    else:
        digits = word.replace("_", "")
        if digits.isdecimal() and len(digits) < 20 and setting.least <= int(digits) <= setting.most:
            return int(digits)
        expected = f"a whole number from {setting.least} to {setting.most}"
    raise SetupError(f"option {setting.name}: expected {expected}, got {quoted(str(value))}")


def pin(
    definition: Definition,
    catalogue: Catalogue,
    decks: Sequence[Deck],
    options: dict[str, int | bool],
    extra_cards: Iterable[str] = (),
) -> Setup:
    in_decks = {card for deck in decks for cards in deck.sections.values() for card in cards}
    shared = catalogue.cards if definition.traits.shares_cards else ()
    entries = catalogue.closure([*in_decks, *extra_cards, *shared])
    used = {key for entry in entries for key in entry.templates}
    own = {
        section: tuple(raw for name, raw in sorted(raws.items()) if (section, name) in used)
        for section, raws in catalogue.templates.items()
    }
    cards = tuple(entry.raw for entry in entries)
    components = {name: each.raw for name, each in sorted(catalogue.loaded_components.items())}
    name, seats = definition.name, len(decks)
    return Setup(
        name,
        seats,
        options,
        (*decks,),
        cards,
        FORMAT,
        own[KEYWORDS],
        components,
        RULES_REVISION,
        own[EFFECTS],
    )


def unpin(definition: Definition, setup: Setup) -> Catalogue:
    """Compiles the pinned cards, whatever has become of the built-in ones since."""
    if not 1 <= setup.revision <= RULES_REVISION:
        raise FormatError(
            f"this game has revision {setup.revision} of the rules, "
            f"and this Spellstack knows revisions 1 to {RULES_REVISION}"
        )
    content = {"format": setup.card_format, "cards": setup.cards, "keywords": setup.keywords}
    content |= {EFFECTS: setup.effects, COMPONENTS: setup.components}
    file = CardFile(JsonFile("the pinned cards", json.dumps(content, indent=1)), stored=True)
    catalogue = load_cards(definition.empty_catalogue(setup.players), [file]).checked()
    for name in definition.components:
        if name not in catalogue.loaded_components:
            raise FormatError(f"the pinned cards lack their {name}")
    count_players(definition, setup.players, len(setup.decks))
    for deck in setup.decks:
        for section, required in definition.deck_sections.items():
            cards = deck.sections.get(section, {})
            is_empty = not any(cards.values())
            if (required and is_empty) or any(card not in catalogue.cards for card in cards):
                raise FormatError(f"the pinned deck {deck.id} lacks cards in its {section}")
    return catalogue


def configure(definition: Definition, catalogue: Catalogue, setup: Setup, game: object) -> Config:
    if catalogue.vocabulary is not definition.vocabulary.for_players(setup.players):
        catalogue = unpin(definition, setup)
    cards = [catalogue.cards[normal(raw["id"])].card for raw in setup.cards]
    return Config(
        definition.rules,
        setup.revision,
        setup.players,
        {name: int(value) for name, value in resolve_options(definition, setup.options).items()},
        {card.id: card for card in cards},
        [catalogue.lay_out(deck) for deck in setup.decks],
        {name: component.value for name, component in catalogue.loaded_components.items()},
        definition.find_evaluator(),
        game,
    )
