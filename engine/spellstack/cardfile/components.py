"""What a game keeps in card files besides cards, such as a map. Each game declares its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.objects import Card


@dataclass(frozen=True)
class Component:
    """One key of a file's "components". A game has one of each, and a later file's replaces it.

    `read` turns its JSON, and the game's cards by id, into what the rules find in
    `Config.components`. It raises a CardError, or a group of them.
    """

    field: Field
    read: Callable[[Any, Mapping[str, Card]], object]


@dataclass(frozen=True)
class LoadedComponent:
    """A component that has been read."""

    value: object
    raw: Any  # As its author wrote it, for pinning in replays and saves.
