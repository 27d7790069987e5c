"""The words of a card language besides its forms: card types, kinds, events and keywords."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from spellstack.effects.syntax.shapes import Field
from spellstack.kernel.definitions import Stat, Zone
from spellstack.kernel.events import Event, EventKind

# The parts of an event.
SEAT: Final = 0
SUBJECT: Final = 1
SOURCE: Final = 2
TARGET: Final = 3


@final
class CardType:
    def __init__(
        self,
        name: str,
        bit: int,
        fields: dict[str, Field],
        *,
        permanent: bool,
        playable: bool = True,
        about: str = "",
    ) -> None:
        self.about = about
        self.name = name
        self.bit = bit
        self.fields = fields  # Beyond those that every card has.
        self.permanent = permanent
        self.playable = playable


@final
class Kind:
    """A word for a filter. `zone` is where such things are looked for unless the filter says."""

    def __init__(
        self,
        noun: str,
        zone: Zone | None,
        *,
        types: int = 0,
        players: bool = False,
        abilities: str = "",
        plural: str = "",
        untargetable: str = "",
        holding: str = "control",
        about: str = "",
    ) -> None:
        self.about = about
        self.noun = noun
        self.plural = plural or f"{noun}s"
        self.zone = zone
        self.types = types
        self.players = players
        self.abilities = abilities  # Stack items that are no cards: their noun, or "any".
        self.holding = holding  # The verb for what its controller does to it.
        self.untargetable = untargetable  # Why no card may target it.


@mypyc_attr(allow_interpreted_subclasses=True)
class Narrowing:
    """A test that one kind of event adds to a reaction, such as a melt's metal."""

    def __init__(self, text: str) -> None:
        self.text = text

    def narrow(self, event: Event) -> Event | None:
        """The event as the reaction sees it; None if it does not concern it."""
        raise NotImplementedError


@final
class Role:
    """A key of an event: which part it names, what that holds, and the text for any such thing."""

    def __init__(
        self, part: int, holds: int, anyone: str, referred: str, about: str = "", held: bool = False
    ) -> None:
        self.held = held  # The player `by` controls it.
        self.about = about
        self.part = part
        self.holds = holds
        self.anyone = anyone
        self.referred = referred


@final
class EventWord:
    """An event that cards can wait for.

    `phrase` has a field for each role, such as `{by}`, and `{detail}` for what `narrow` reads from
    `fields`. A role's other forms, such as `{by_s}` for a verb's ending, are in `reactions.py`.
    """

    def __init__(
        self,
        kind: EventKind,
        phrase: str,
        roles: dict[str, Role],
        *,
        amount: bool = False,
        proposed: bool = False,
        once_only: bool = False,
        fields: dict[str, Field] | None = None,
        narrow: Callable[[Any], Narrowing] | None = None,
        about: str = "",
        example: str = "",
        impersonal: str = "",
        noun: str = "it",
    ) -> None:
        self.impersonal = impersonal  # A better phrase for an ability that has no "by".
        self.noun = noun  # What `prevent` and `increase` call it.
        self.about = about
        self.example = example  # An ability that waits for it, less its effects.
        self.kind = kind
        self.phrase = phrase
        self.roles = roles
        self.amount = amount
        self.proposed = proposed  # A "before" ability can get at it.
        self.fields = fields or {}
        self.narrow = narrow  # It takes the ability's `Node`.
        self.once_only = once_only or kind.subject_reacts  # It changes its subject's zone.


@final
class Keyword:
    """A word on a card that stands for a stat, for abilities, or for both.

    In `abilities`, which are JSON as an author writes it, "n" is the keyword's number, and so is
    `{n}` in the reminder.
    """

    def __init__(
        self,
        name: str,
        reminder: str,
        *,
        stat: Stat | None = None,
        abilities: list[dict[str, Any]] | None = None,
        on_stack: bool = False,
        numbered: bool = False,
        types: int = -1,
        about: str = "",
    ) -> None:
        self.about = about or reminder  # For authors, where they need more than players do.
        self.name = name
        self.reminder = reminder
        self.stat = stat
        self.abilities = abilities or []
        self.on_stack = on_stack  # Its abilities work while the card waits on the stack.
        self.numbered = numbered
        self.types = types
