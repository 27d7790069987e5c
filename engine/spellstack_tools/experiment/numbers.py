"""The numbers on a card, and changes to them."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from msgspec import Struct

from spellstack.cardfile.card_loader import load_cards
from spellstack.cardfile.catalogue import Catalogue
from spellstack.cardfile.files import FORMAT, CardFile
from spellstack.cardfile.jsonfile import JsonFile
from spellstack.cardfile.problems import field_name
from spellstack.text import normal

NUMBERED = re.compile(r"^\s*(.+?)[\s_]+([0-9]{1,7})\s*$")  # A keyword, as in "powered 3".

Path = tuple[str | int, ...]


class Change(Struct, frozen=True):
    """A value for one number on one card."""

    card: str
    keys: Path  # As a user names it.
    path: Path  # Where it is in the card's JSON.
    value: int

    @property
    def name(self) -> str:
        return f"{self.card}.{field_name(self.keys)}"

    def applied_to(self, raw: dict[str, Any]) -> dict[str, Any]:
        card = deepcopy(raw)
        place: Any = card
        for key in self.path[:-1]:
            place = place.setdefault(key, {}) if isinstance(place, dict) else place[key]
        key, is_keyword = self.path[-1], self.keys != self.path
        place[key] = NUMBERED.sub(rf"\1 {self.value}", place[key]) if is_keyword else self.value
        return card


def numbers_on(raw: dict[str, Any]) -> list[Change]:
    """Each with the value that it has now."""
    return [Change(normal(raw["id"]), *number) for number in _numbers(raw, ())]


def with_changes(catalogue: Catalogue, changes: tuple[Change, ...]) -> Catalogue:
    """It has problems if a value does not fit its place."""
    cards = [change.applied_to(catalogue.cards[change.card].raw) for change in changes]
    text = json.dumps({"format": FORMAT, "cards": cards})
    return load_cards(catalogue, [CardFile(JsonFile("the changed cards", text))])


def _numbers(value: object, path: Path) -> Iterator[tuple[Path, Path, int]]:
    if path == ("meta",):
        return
    if type(value) is int:
        yield path, path, value
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(inner, (*path, key))
    elif path[0] == "keywords" and (keyword := NUMBERED.match(str(value))):
        yield ("keywords", normal(keyword[1])), path, int(keyword[2])
