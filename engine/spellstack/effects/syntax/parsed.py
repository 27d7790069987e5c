"""A card's JSON as the parser understood it, from which `CardInfo.abilities` is written.

Each `Node` notes here the defaults and the lists that its reader asks for, so a new verb is
described with no code of its own. Only the reader of a shorthand says what that `means`.
"""

from __future__ import annotations

from typing import Any, Final, final

from spellstack.text import normal

NO_TAGS: Final[dict[str, str]] = {}


@final
class Parsed:
    """One place in a card. Its `value` is JSON, which may hold other places."""

    def __init__(self, value: Any) -> None:
        self.value: Any = value
        self.parts: dict[str | int, Parsed] | None = None  # Those read, be they only defaults.
        self.key = ""  # What its object is to call it, if not by its key as a word.
        self.is_rewritten = False  # So the places of a list's entries no longer hold.
        self.is_list = False  # One word here stands for a list of one.
        self.is_omitted = False  # An ability that it implies says all that it does.
        self.tags = NO_TAGS  # Keys that no author writes, such as an ability's "type".

    def part(self, key: str | int, value: Any) -> Parsed:
        parts = self.parts
        if parts is None:
            parts = self.parts = {}
        found = parts.get(key)
        if found is None:
            found = parts[key] = Parsed(value)
        return found

    def tag(self, key: str, value: str) -> None:
        self.tags = {**self.tags, key: value}

    def data(self) -> Any:
        """As plain JSON, in which each word has one spelling."""
        value, parts = self.value, None if self.is_rewritten else self.parts
        if isinstance(value, dict):
            return self._object(value)
        if isinstance(value, list):
            items: list[Any] = []
            for at, item in enumerate(value):
                data = parts[at].data() if parts is not None and at in parts else _data(item)
                is_named_effect = isinstance(data, list) and not isinstance(item, list)
                items += data if is_named_effect else [data]
            return items
        return [normal(value)] if self.is_list and isinstance(value, str) else _data(value)

    def _object(self, written: dict[str, Any]) -> dict[str, Any]:
        parts: dict[str | int, Parsed] = self.parts or {}
        data: dict[str, Any] = {**self.tags}
        for key, item in written.items():
            part = parts.get(key)
            if part is None:
                data[normal(key)] = _data(item)
            else:
                data[part.key or normal(key)] = part.data()
        for name, default in parts.items():
            if isinstance(name, str) and name not in written and (found := default.data()):
                data[name] = found
        return data


def _data(value: Any) -> Any:
    if isinstance(value, str):
        return normal(value)
    if isinstance(value, Parsed):
        return value.data()
    if isinstance(value, list):
        return [_data(item) for item in value]
    if isinstance(value, dict):
        return {normal(key): _data(item) for key, item in value.items()}
    return value
