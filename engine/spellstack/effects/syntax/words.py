"""The words of a card language besides its forms: card types, kinds, events and keywords."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final, final

from mypy_extensions import mypyc_attr

from spellstack.effects.syntax.parts import BOTH, OBJECTS, PLAYERS
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.templates import KEYWORDS, PLURAL, Parameter, Template
from spellstack.kernel.definitions import Stat, Zone
from spellstack.kernel.events import Event, EventKind

# The parts of an event.
SEAT: Final = 0
SUBJECT: Final = 1
SOURCE: Final = 2
TARGET: Final = 3


@final
@dataclass(eq=False)
class CardType:
    name: str
    bit: int
    fields: dict[str, Field]  # Beyond those that every card has.
    permanent: bool
    playable: bool = True
    about: str = ""
    stays_on_target: bool = False  # Its first target becomes its host.


@final
@dataclass(eq=False)
class Kind:
    """A word for a filter. `zone` is where such things are looked for unless the filter says."""

    noun: str
    zone: Zone | None
    types: int = 0
    players: bool = False
    abilities: str = ""  # Stack items that are no cards: their noun, or "any".
    plural: str = ""
    untargetable: str = ""  # Why no card may target it.
    goes_by_subtype: bool = False  # One with a subtype is called that alone.
    holding: str = "control"  # The verb for what its controller does to it.
    about: str = ""

    def __post_init__(self) -> None:
        self.plural = self.plural or f"{self.noun}s"


@mypyc_attr(allow_interpreted_subclasses=True)
class Narrowing:
    """A test that one kind of event adds to a reaction, such as a melt's metal."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.role = ""  # One that its words speak of, if any.

    def wording(self, role_text: str) -> str:
        """Its text, given that of its `role` if the ability has that key."""
        return self.text

    def narrow(self, event: Event) -> Event | None:
        """The event as the reaction sees it; None if it does not concern it."""
        raise NotImplementedError


@final
@dataclass(eq=False)
class Role:
    """A key of an event: which part it names, what that holds, and the text for any such thing."""

    part: int
    holds: int
    anyone: str
    referred: str
    about: str = ""
    held: bool = False  # The player `by` controls it.
    everyone: str = "cards"  # The text for all such things.
    is_late: bool = False  # There is none until the event has happened.

    def noun(self) -> str:
        return self.anyone.partition(" ")[2] or "thing"

    def nobody(self) -> str:
        return "nothing" if self.anyone == "anything" else f"no {self.noun()}"


THE_CARD: Final = Role(SUBJECT, OBJECTS, "a card", "that card", "The card.")
MOVED_CARD: Final = Role(
    TARGET, OBJECTS, "a card", "that card", "The card in its new zone.", is_late=True
)
TOO_EARLY: Final = "there is no such card until the event has happened"


def player_role(about: str, referred: str = "that player") -> Role:
    """The player who does something, or whose card does."""
    return Role(SEAT, PLAYERS, "a player", referred, about)


def attack_roles(by: Role, attacker: int) -> dict[str, Role]:
    """`attacker` is the part of the event that holds the creature."""
    what = Role(attacker, OBJECTS, "a creature", "the attacker", "The attacker.", True, "creatures")
    at = Role(TARGET, BOTH, "anything", "the defender", "Who or what is attacked.")
    return {"by": by, "what": what, "at": at}


@final
@dataclass(eq=False)
class EventWord:
    """An event that cards can wait for.

    `phrase` has a field for each role, such as `{by}`, and `{detail}` for what `narrow` reads from
    `fields`. A role's other forms, such as the verb's ending `{by_s}`, are in `event_patterns.py`.
    """

    kind: EventKind
    phrase: str
    roles: dict[str, Role]
    amount: bool = False
    proposed: bool = False  # A "before" ability can get at it.
    once_only: bool = False  # It changes its subject's zone, as do all whose `subject_reacts`.
    fields: dict[str, Field] = field(default_factory=dict)
    narrow: Callable[[Any], Narrowing] | None = None  # It takes the ability's `Node`.
    about: str = ""
    example: str = ""  # An ability that waits for it, less its effects.
    impersonal: str = ""  # A better phrase for an ability that has no "by".
    noun: str = "it"  # What `prevent` and `increase` call it,
    quantity: str = ""  # and what they call its amount, if not that.
    gerund: str = ""  # What `prevent` keeps its subject from, if it has no noun.
    next_time: str = ""  # For the beginning of a step or the like: the phrase for the next one.
    is_sudden: bool = False  # It cannot wait for a "before" ability, so is `amended` (K29).
    is_told: bool = True  # Abilities can hear of it afterwards.
    is_anywhere: bool = False  # A card's abilities about it and themselves work in any zone.
    is_action: bool = False  # A player starts it, and so can pay a toll.
    is_per_card: bool = False  # It befalls a card at most once, so text may count the cards.
    modal: str = ""  # The phrase with "would" or "did not" for `{aux}`, or "be" for `{what_be}`,
    total: str = ""  # that for the sum of its amounts,
    past: str = ""  # that for when it has happened,
    passive: str = ""  # a better one if that has no "by",
    forbidden: str = ""  # that for when it is forbidden, if it can be,
    forbidden_to: str = ""  # and a better one if that has a "what" and no "by".

    def befalls(self) -> str:
        """The key of the role that it happens to, if it has one."""
        subjects = [name for name, role in self.roles.items() if role.part == SUBJECT]
        return "what" if "what" in self.roles else "".join(subjects[:1])


@final
@dataclass(eq=False)
class Keyword:
    """A word on a card that stands for a stat, for abilities, or for both.

    In `abilities`, which are JSON as an author writes it, "n" is the keyword's number, and so is
    `{n}` in the reminder.
    """

    name: str
    reminder: str
    stat: Stat | None = None
    abilities: list[dict[str, Any]] = field(default_factory=list)
    on_stack: bool = False  # Its abilities work while the card waits on the stack.
    numbered: bool = False
    types: int = -1
    about: str = ""  # For authors, where they need more than players do.
    parameters: dict[str, Parameter] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.about = self.about or self.reminder

    def meaning(self) -> str:
        """The reminder for no card in particular, with "N" for the number and the like."""
        text = self.reminder.replace(f"{{{PLURAL}}}", "s")
        for key in ["n", *self.parameters]:
            text = text.replace(f"{{{key}}}", key.upper())
        return text

    def template(self) -> Template:
        return Template(KEYWORDS, self.name, self.abilities, self.parameters, self.reminder)
