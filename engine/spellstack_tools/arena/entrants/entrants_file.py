"""Reads a competition's entrants file."""

from os.path import isfile
from pathlib import Path
from typing import Any

from spellstack import CardFileError, SpellstackError
from spellstack.cardfile.decklist import is_plain_list
from spellstack.cardfile.files import CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import STRICT
from spellstack.effects.syntax.shapes import CardError, Shape
from spellstack.kernel.versions import why_unreadable
from spellstack.loading.setups import deck_argument, is_path
from spellstack.server.access_codes import hash_token
from spellstack.server.limits import NAME_LENGTH
from spellstack.text import quoted
from spellstack_tools.arena.entrants.arguments import MOST_ENTRANTS, Decks, bot_entrant
from spellstack_tools.arena.plan import Entrant
from spellstack_wire.text import CONTROL

FORMAT = 1
SHORTEST_TOKEN = 16

FILE = Shape(
    {
        "format": shapes.Field(int, f"the format's version, {FORMAT}"),
        "about": shapes.TEXT.optional(),
        "$schema": shapes.ANYTHING.optional(),
        "entrants": shapes.LIST,
    }
)
ENTRANT = Shape(
    {
        "name": shapes.TEXT,
        "deck": shapes.TEXT.optional(),
        "command": shapes.TEXT.optional(),
        "token": shapes.ANYTHING.optional(),  # Checked apart, so that no message quotes it.
    }
)


def read_entrants(path: Path, decks: Decks) -> list[Entrant]:
    """Raises CardFileError with the place of every mistake."""
    file = JsonFile.read(path)
    try:
        _check_outline(file.value)
    except CardError as error:
        raise CardFileError([file.problem(error.path, error.message)]) from None
    problems = [
        file.problem(place, f"the key {quoted(place[-1])} comes twice", offset)
        for place, offset in file.repeated()
    ]
    # White space around a pasted value is dropped, and a command may run over several lines.
    if controls := list(file.control_errors(["about", *ENTRANT.fields])):
        raise CardFileError(problems + [file.problem(each.path, each.message) for each in controls])
    entrants: list[Entrant] = []
    for index, raw in enumerate(file.value["entrants"]):
        try:
            STRICT.check(ENTRANT, raw, ())
            entrants.append(_entrant(raw, path.parent, decks, entrants))
        except CardError as error:
            problems.append(file.problem(("entrants", index, *error.path), error.message))
    if problems:
        raise CardFileError(problems)
    return entrants


def _check_outline(value: Any) -> None:
    version = value.get("format") if isinstance(value, dict) else None
    if type(version) is int and (why := why_unreadable("this file", version, FORMAT)):
        raise CardError(("format",), why)
    STRICT.check(FILE, value, ())
    if not 2 <= (count := len(value["entrants"])) <= MOST_ENTRANTS:
        raise CardError(("entrants",), f"expected 2 to {MOST_ENTRANTS} entrants, not {count}")


def _entrant(raw: dict[str, Any], folder: Path, decks: Decks, earlier: list[Entrant]) -> Entrant:
    name = raw["name"].strip()
    if not 0 < len(name) <= NAME_LENGTH or CONTROL.search(name):
        raise CardError(("name",), f"a name is 1 to {NAME_LENGTH} printable characters")
    if any(name.casefold() == other.name.casefold() for other in earlier):
        raise CardError(("name",), f"another entrant is called {quoted(name)}")
    if ("command" in raw) == ("token" in raw):
        raise CardError((), 'give either a "command" to run here, or a "token" to connect with')
    try:
        deck = _deck(raw["deck"].strip(), folder, decks) if "deck" in raw else None
    except SpellstackError as error:
        raise CardError(("deck",), str(error)) from None
    if "token" in raw:
        return Entrant(name, key=_key(raw["token"], earlier), deck=deck)
    try:
        return bot_entrant(name, raw["command"].strip(), folder, deck)
    except SpellstackError as error:
        raise CardError(("command",), str(error)) from None


def _deck(deck: str, folder: Path, decks: Decks) -> int:
    if not is_path(deck) and not isfile(folder / deck):  # noqa: PTH113
        return decks.number(deck)
    file = None if is_plain_list(folder / deck) else CardFile.read(folder / deck)
    if file and any([*file.entries("cards"), *file.entries("keywords"), *file.entries("effects")]):
        why = f"{deck} defines cards, and an entrant may not: the organiser adds any with --cards"
        raise CardError(("deck",), why)
    return decks.number(deck_argument(str(folder / deck)))


def _key(token: object, earlier: list[Entrant]) -> bytes:
    if not isinstance(token, str) or len(token.strip()) < SHORTEST_TOKEN:
        why = f"a token is text of at least {SHORTEST_TOKEN} characters that nobody could guess"
        raise CardError(("token",), why)
    key = hash_token(token.strip())
    if any(key == other.key for other in earlier):
        raise CardError(("token",), "another entrant has the same token")
    return key
