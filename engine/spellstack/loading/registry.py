"""Finds a game by name: a built-in one, or one that is installed."""

from importlib import import_module
from pathlib import Path

from spellstack.cardfile.problems import CardFileError
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.kernel.errors import SetupError
from spellstack.loading import installed
from spellstack.loading.definition import Definition
from spellstack.loading.installed import BrokenGame
from spellstack.text import normal, unknown

BUILT_IN = ("metamancers", "astral", "magemaster", "realm")

_known: dict[str, Definition] = {}


def register(definition: Definition) -> None:
    """Makes a game known without an entry point."""
    _known[definition.name] = definition


def find_game(name: str) -> Definition:
    word = normal(name)
    if word in BUILT_IN and word not in _known:
        register(import_module(f"spellstack.games.{word}").GAME)
    if word not in _known:
        offered = installed.entry_points()
        if word not in offered:
            raise SetupError(unknown("game", name, {*BUILT_IN, *_known, *offered}))
        register(_validated(word, offered[word][0].value, installed.load(word, offered[word])))
    return _known[word]


def _validated(name: str, target: str, found: object) -> Definition:
    if not isinstance(found, Definition):
        raise BrokenGame(name, f"{target} is a {type(found).__name__}, not a Definition")
    if not isinstance(found.vocabulary, Vocabulary) or not isinstance(found.folder, Path):
        raise BrokenGame(name, "a Definition begins with a language and a pathlib.Path")
    if found.name != name:
        raise BrokenGame(name, f'its rules are named "{found.name}", and must be named "{name}"')
    try:
        check_contents(found)
    except CardFileError:
        pass  # Whoever wants its cards is told, by file and line.
    except Exception as error:  # Its own code reads its cards, and can raise anything.
        raise BrokenGame(name, installed.describe(error)) from error
    return found


def check_contents(definition: Definition) -> None:
    """Raises unless a game's own cards and decks are sound, and it has all that it names."""
    decks, defaults = definition.catalogue.decks, definition.default_decks
    if not defaults or isinstance(defaults, str):
        raise SetupError("default_decks must be a tuple of one or more ids")
    for deck in defaults:
        if deck not in decks:
            raise SetupError(f"default_decks: {unknown('deck', deck, decks)}")
    steps = [step.name for step in definition.rules.steps]
    if definition.main_step not in steps:
        raise SetupError(f"main_step: {unknown('step', definition.main_step, steps)}")


def list_games() -> tuple[list[str], dict[str, str]]:
    """The names of the games that can be played, and what is wrong with each installed other."""
    names, broken = list(BUILT_IN), {}
    for name in sorted(installed.entry_points().keys() - BUILT_IN):
        try:
            check_contents(find_game(name))
        except BrokenGame as error:
            broken[name] = str(error)
        except CardFileError as error:
            broken[name] = str(BrokenGame(name, str(error)))
        else:
            names.append(name)
    return sorted(names), broken


def title_of(name: str) -> str:
    """It may come from a file, and be no game that is installed."""
    return (find_game(name).title if name in BUILT_IN else "") or name.title()
