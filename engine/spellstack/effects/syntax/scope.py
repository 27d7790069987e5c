"""What is known while a card is being read: its names, its event, and what it has used."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from spellstack.effects.syntax.namesakes import RESULT, Namesakes
from spellstack.effects.syntax.parts import OBJECTS
from spellstack.kernel.programs import Locals, Op, Program
from spellstack.kernel.refs import NOBODY

if TYPE_CHECKING:
    from spellstack.effects.syntax.vocabulary import EventWord, Keyword, Vocabulary
    from spellstack.kernel.terms import Zone


OPPONENT: Final = "opponent"  # A selector, and with several opponents a name for one of them.


@final
class Library:
    """What a card can refer to outside itself."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        card_names: dict[str, str],
        card_types: dict[str, str],
        keywords: dict[str, Keyword],
    ) -> None:
        self.vocabulary = vocabulary
        self.card_names = card_names
        self.card_types = card_types
        self.keywords = keywords


@final
class CardNotes:
    """What all the programs of the card being read share."""

    def __init__(self, card_id: str, name: str, type_name: str, subtypes: list[str]) -> None:
        self.id = card_id
        self.name = name
        self.type = type_name
        self.subtypes = subtypes
        self.locals = Locals()
        self.programs: dict[str, Program] = {}
        self.mentions: list[str] = []
        self.verbs: set[str] = set()
        self.names: set[str] = set()  # Every word that has named something, in any ability.
        self.keywords: set[str] = set()  # Those that it has or speaks of.
        self.numbers: dict[str, str] = {}  # Its own keywords, each with its number, "x" or "".
        self.listed_first: set[int] = set()  # The slots of the targets that its text begins with.
        self.ranked: dict[str, set[int]] = {}  # The targets that "the first creature" counts.


@final
class Name:
    """A local that an author has named. Text says `first` of it once, and `again` afterwards."""

    def __init__(self, slot: int, holds: int, first: str, again: str, origin: str = RESULT) -> None:
        self.slot = slot
        self.holds = holds  # 0 for a number.
        self.first = first
        self.again = again
        self.origin = origin
        self.rank = 0  # Among its namesakes, from 1.
        self.mentioned = False
        self.intent = ""
        self.zone: Zone | None = None  # See `Things.zone`.
        self.is_yours = False
        # If it is a chosen type, its number picks from one of these, counting from 1.
        self.types: list[int] = []
        self.subtypes: list[str] = []

    def is_type(self) -> bool:
        return bool(self.types or self.subtypes)

    def mark(self, intent: str) -> None:
        """The first effect that means it good or harm decides."""
        self.intent = self.intent or intent


@final
class Scope:
    """One ability. One inside another, or on a card with targets, sees the outer names too."""

    def __init__(self, library: Library, card: CardNotes) -> None:
        self.library = library
        self.card = card
        self.names: dict[str, Name] = {}
        self.namesakes = Namesakes()
        self.itself = Name(NOBODY, OBJECTS, card.name, card.name)
        self.targeting = False  # What is being read is a target's filter.
        self.granted = False  # Another card will have this ability.
        self.keyword_number = ""  # What "n" stands for in a keyword's abilities.
        self.event: EventWord | None = None
        self.referred: dict[str, Name] = {}  # What text calls its parts.
        self.replacing = False  # It works before its event,
        self.reduces = False  # and may make it smaller.
        self.reads = 0
        self.uses_names = False
        self.slots_read: list[int] = []
        self.outer: Scope | None = None
        self.preludes: list[Op] | None = None  # Ops that must come before the effect being read.

    def read(self, name: Name) -> None:
        self.uses_names = True
        scope: Scope | None = self
        while scope is not None:
            scope.slots_read.append(name.slot)
            scope = scope.outer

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
        scope = Scope(self.library, self.card)
        scope.outer = self
        scope.names = self.names.copy()
        scope.itself = self.itself
        scope.granted = self.granted
        scope.keyword_number = self.keyword_number
        return scope
