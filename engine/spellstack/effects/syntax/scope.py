"""What is known while a card is being read: its names, its event, and what it has used."""

from __future__ import annotations

from typing import Final, final

from spellstack.effects.syntax.diagnostics import Diagnostics
from spellstack.effects.syntax.english import ordinal
from spellstack.effects.syntax.names import (
    ANY_TARGET,
    EVENT,
    LOOP,
    MOVE,
    TARGET,
    Name,
    References,
    series_of,
)
from spellstack.effects.syntax.parts import OBJECTS
from spellstack.effects.syntax.templates import Expansions
from spellstack.effects.syntax.words import EventWord
from spellstack.kernel.needs import Needs
from spellstack.kernel.objects import Pool
from spellstack.kernel.programs import Locals, Op, Program
from spellstack.kernel.refs import NOBODY

OPPONENT: Final = "opponent"  # A selector, and with several opponents a name for one of them.


@final
class CardContext:
    """What all the programs of the card being read share."""

    def __init__(self, card_id: str, name: str, type_name: str, diagnostics: Diagnostics) -> None:
        self.id = card_id
        self.name = name
        self.type = type_name
        self.diagnostics = diagnostics
        self.subtypes: list[str] = []
        self.locals = Locals()
        self.programs: dict[str, Program] = {}
        self.expansions = Expansions()
        self.mentions: list[str] = []
        self.pools: list[Pool] = []
        self.needs = Needs()
        self.granted_keywords = 0
        self.ability_ids = 0  # How many it has given out.
        self.verbs: set[str] = set()
        self.names: set[str] = set()  # Every word that has named something, in any ability.
        self.keywords: set[str] = set()  # Those that it has or speaks of.
        self.numbers: dict[str, str] = {}  # Its own keywords, each with its number, "x" or "".
        self.listed_first: set[int] = set()  # The slots of the targets that its text begins with.
        self.ranked: dict[str, set[int]] = {}  # The targets that "the first creature" counts.


@final
class Scope:
    """One ability. One inside another, or on a card with targets, sees the outer names too."""

    def __init__(self, card: CardContext) -> None:
        self.card = card
        self.names: dict[str, Name] = {}
        self.references = References()
        self.itself = Name(NOBODY, OBJECTS, card.name, card.name)
        self.targeting = False  # What is being read is a target's filter.
        self.is_kindless = False  # A mistake hides the ability's kind, or its event.
        self.granted = False  # Another card will have this ability.
        self.places: list[str] = []  # Where it works, if not just in play.
        self.where = ""  # The same for text: "in your hand".
        self.is_hidden = False  # One of those is not in the open.
        self.is_global = False
        self.is_endless = False  # An effect sets it up, and nothing ends it.
        self.is_static = False  # So "affected" is the thing that it applies to.
        self.verbs: set[str] = set()
        self.keyword_number = ""  # What "n" stands for in a keyword's abilities.
        self.event: EventWord | None = None
        self.referred: dict[str, Name] = {}  # What text calls its parts.
        self.moment_slot = NOBODY  # The local for how much had happened before it, if that matters.
        self.replacing = False  # It works before its event,
        self.reduces = False  # and may make it smaller.
        self.reads = 0
        self.uses_names = False
        self.slots_read: list[int] = []
        self.outer: Scope | None = None
        self.preludes: list[Op] | None = None  # Ops that must come before the effect being read.

    def read(self, name: Name) -> None:
        self.uses_names = name.is_read = True
        scope: Scope | None = self
        while scope is not None:
            scope.slots_read.append(name.slot)
            scope = scope.outer

    def reach_itself_outside(self) -> None:
        """From here on, what is done to "self" is done wherever that is."""
        if not self.granted:
            self.itself = Name(
                NOBODY, OBJECTS, self.itself.first, self.itself.again, is_outside=True
            )

    def list_first(self, slots: list[int]) -> None:
        """Has the card's text begin with these targets, whatever else it says."""
        self.card.ranked.setdefault("", set()).update(slots)

    def prepare(self, op: Op) -> None:
        assert self.preludes is not None
        self.preludes.append(op)

    def earlier_event(self) -> Scope | None:
        """In a delayed or granted ability: the scope of the effect that sets it up, if an event
        led to that."""
        outer = self.outer
        while outer is not None and outer.preludes is None:
            outer = outer.outer
        return outer if outer is not None and (outer.event or outer.earlier_event()) else None

    def inner(self) -> Scope:
        scope = Scope(self.card)
        scope.outer = self
        scope.names = self.names.copy()
        scope.itself = self.itself
        scope.granted = self.granted
        scope.is_global = self.is_global
        scope.is_kindless = self.is_kindless
        scope.keyword_number = self.keyword_number
        return scope


def refer(scope: Scope, name: Name) -> str:
    """The text for a name, with its rank if another on the card could be taken for it."""
    if not name.mentioned and name.origin == TARGET and not scope.targeting:
        name.mentioned = True
        return name.first
    has_rival = False
    home: Scope | None = scope
    while home is not None and name not in home.references.called(name.again):
        has_rival = has_rival or _has_rival(home.references, name)
        home = home.outer
    if home is None:
        return name.again
    references = home.references
    if not has_rival and not _has_rival(references, name):
        return name.again
    series = series_of(name)
    if series != name.again and references.counts[series] == 1:
        return series
    text = group = _ranked(series, ordinal(name.rank))
    if name.plural:
        group = group_of(name, "")
        text = f"each of {group}"
    if name.origin == TARGET or (name.origin != MOVE and name.rank > 1):
        # A clause may speak of its targets in any order, so ranks need them listed beforehand.
        counted = [
            each.slot for each in references.targets if name.again in (each.again, ANY_TARGET)
        ]
        scope.card.ranked.setdefault(group, set()).update(counted)
    return text


def group_of(name: Name, said: str) -> str:
    """The text for all that a name holds, where `refer` has given `said` for each of them."""
    if not name.plural or said == name.again:
        return name.plural and f"the {name.plural}"
    if said == name.first:
        return name.first_group
    return f"the {ordinal(name.rank)} group of {name.plural}"


def refer_to_role(scope: Scope, role: Name) -> str:
    """A part of the event that its phrase does not bring in has no rank: `first` describes it."""
    if role.rank:
        return refer(scope, role)
    for other in scope.references.called(role.again):
        if other.origin != EVENT and (other.origin != TARGET or other.mentioned):
            return role.first
    return role.again


def _has_rival(references: References, name: Name) -> bool:
    alike = references.called(name.again)
    # "That one" right after "for each one" or "put it there" needs no more.
    is_nearest = bool(alike) and alike[-1] is name
    if is_nearest and name.origin == LOOP:
        return False
    for other in alike:
        if other is name or (is_nearest and name.origin == MOVE and other.origin != MOVE):
            continue
        if other.origin != TARGET or other.mentioned or name.origin == TARGET:
            return True
    return False


def _ranked(text: str, rank: str) -> str:
    article, _, noun = text.partition(" ")
    return f"the {rank} {noun}" if article in ("that", "the") else text
