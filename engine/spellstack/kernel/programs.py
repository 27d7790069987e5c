"""Programs, and the one shape of work in progress: the frame.

Playing a card, a trigger, a step of the turn and a replacement are all flat lists of ops. A frame
is a place in such a list with its locals, so a game can be copied or saved at any point (K16).
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from spellstack.kernel.refs import EVERYONE, NOBODY

if TYPE_CHECKING:
    from spellstack.kernel.choices import Choice
    from spellstack.kernel.events import Event, EventKind
    from spellstack.kernel.world import World

EMPTY: Final[list[i64]] = []
NO_VALUES: Final[dict[str, int]] = {}

_SINGLES: Final[list[list[i64]]] = [[value] for value in range(32)]  # Seats and small numbers.

# What a local holds.
NUMBERS: Final = 0
THINGS: Final = 1

# The parts of a frame that a program's effect can depend on, besides its locals (K10).
READS_SOURCE: Final = 1
READS_EVENT_AMOUNT: Final = 2
READS_EVENT_THINGS: Final = 4

# Where an ability comes from, which decides whether its card can lose it (K30).
EFFECT: Final = 0
PRINTED: Final = 1
GRANTED: Final = 2

WHILE_FACE_DOWN: Final = "face down"  # It may be among an ability's zones.


@mypyc_attr(allow_interpreted_subclasses=True)
class Op:
    """One instruction. `path` says where in its card it came from, and names it in saves."""

    def __init__(self, path: str) -> None:
        self.path = path

    def run(self, world: World, frame: Frame) -> None:
        """Does its work. The frame's position is already at the next op."""
        raise NotImplementedError


@final
class Locals:
    """The names of a card's locals. Its programs share them, and so can hand each other frames."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.kinds: list[i64] = []
        self.blank: list[list[i64]] = []
        # For each local that is picked in secret, another: see `Frame.begin_secret`.
        self.secrets: dict[int, int] = {}
        # For each local whose numbers are indexes, how many there are. Loading checks them.
        self.ranges: dict[int, int] = {}
        # For each whose numbers are the ranks of cards, what it adds to them. These too.
        self.cards: dict[int, int] = {}

    def add(self, name: str, kind: i64) -> i64:
        self.names.append(name)
        self.kinds.append(kind)
        self.blank.append(EMPTY)
        return len(self.names) - 1


@mypyc_attr(allow_interpreted_subclasses=True)
class Program:
    """A list of ops, which may open with a draft.

    A draft is the choices before `ops[commit]`. They write to the frame alone, so that a play is
    all or nothing (K3) and private until it is complete (K24).
    """

    def __init__(self, card: str, path: str, locals_: Locals) -> None:
        self.card = card  # Empty for a program of the rules.
        self.path = path
        self.locals: Final = locals_
        self.ops: list[Op] = []
        self.commit: i64 = -1
        self.payers: list[Choice] = []  # The draft, in the order in which it is paid.
        self.voluntary = False  # A player with priority starts it, and may take it back.
        self.needs_lookahead = False  # One choice of the draft can make a later one impossible.
        self.drafted: list[i64] = []  # The locals that its draft fills,
        self.targets: list[i64] = []  # and those of them that hold targets.
        self.needs: list[i64] = []  # The locals that are never empty once its draft is over.
        self.reads: i64 = 0
        self.reads_locals: list[i64] = []  # Those that it takes from what set it up.
        self.noun = "ability"  # What it is called on the stack.
        self.text = ""
        self.ability_id: str | None = None  # That of its entry in `CardInfo.abilities`.
        self.tags: list[str] = []  # Those that a view gives it there.
        self.action: EventKind | None = None  # What restrictions take it for.
        self.does_target = True  # An attack has a defender, but does not target it.
        self.is_offer = False  # As the `terms` of a play: an effect has the card played.
        self.verbs: frozenset[str] = frozenset()  # What its effects do.
        self.choices: list[Op] | None = None  # The ops that ask, once a view has needed them.

    @final
    def start(self, controller: i64, source: i64) -> Frame:
        return Frame(self, controller, source, self.locals.blank)

    def settle(self, world: World, frame: Frame) -> None:
        """Pays for a play that has this program's frame as its `terms`."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Ability(Program):
    """A program that waits in a channel of the hook index until it is called for."""

    def __init__(self, card: str, path: str, locals_: Locals, channel: i64) -> None:
        super().__init__(card, path, locals_)
        self.channel = channel
        self.per_turn: i64 = 0  # How often it can work in a turn; 0 for no limit.
        self.is_constant = False  # A modifier whose subject and amount were fixed as it began.
        self.origin: i64 = EFFECT
        self.keyword = ""  # The author's keyword that it belongs to.
        self.can_be_hidden = False  # It may work from a hidden card, as it shows that card.
        self.zones: list[str] = []  # Where it works, if it is one of a card's `zone_abilities`.

    def expired(self, world: World, frame: Frame) -> None:
        """Called when a hook of this ability has run out its duration."""


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Frame:
    """A program in progress. Only those in `World.frames` are written to; the rest are shared."""

    def __init__(
        self, program: Program, controller: i64, source: i64, slots: list[list[i64]]
    ) -> None:
        self.program: Final = program
        self.position: i64 = 0
        self.controller = controller
        self.source = source
        self.item: i64 = NOBODY  # The stack item that it belongs to.
        self.event: Event | None = None
        self.slots = slots  # Its locals. They are replaced, never changed.
        self.moves = EMPTY  # The cards that it follows (K7): each old ref, and then the new.
        self.terms: Frame | None = None  # In a draft, the permission by which the card is played.

    def copy(self) -> Frame:
        clone = Frame(self.program, self.controller, self.source, self.slots)
        clone.position = self.position
        clone.item = self.item
        clone.event = self.event
        clone.moves = self.moves
        clone.terms = self.terms
        return clone

    def inherit(self, other: Frame) -> None:
        """Takes on the names of the frame that set it up."""
        self.slots = other.slots
        self.moves = other.moves

    def set(self, slot: i64, values: list[i64]) -> None:
        slots = self.slots.copy()
        slots[slot] = values
        self.slots = slots

    def add(self, slot: i64, value: i64) -> None:
        if self.slots[slot]:
            self.set(slot, self.slots[slot] + [value])
        else:
            self.set_one(slot, value)

    def set_one(self, slot: i64, value: i64) -> None:
        self.set(slot, _SINGLES[value] if 0 <= value < len(_SINGLES) else [value])

    def number(self, slot: i64) -> i64:
        values = self.slots[slot]
        if values:
            return values[0]
        return 0

    def begin_secret(self, slot: i64, observers: i64, depth: i64) -> None:
        """Notes who will know a pick, and how far down its pile it can be; 0 for anywhere."""
        self.set(self.program.locals.secrets[slot], [observers, depth])

    def share_secret(self, slot: i64, observers: i64) -> None:
        """Lets more observers know a local, if it was picked in secret."""
        notes = self.program.locals.secrets.get(slot)
        if notes is not None and self.slots[notes]:
            self.begin_secret(slot, self.slots[notes][0] | observers, self.slots[notes][1])

    def hidden_from(self, slot: i64) -> i64:
        """The observers who do not know what is in a local."""
        notes = self.program.locals.secrets.get(slot)
        return 0 if notes is None or not self.slots[notes] else EVERYONE & ~self.slots[notes][0]

    def repeat(self) -> None:
        """Makes the op that is running run again."""
        self.position -= 1

    def drafting(self) -> bool:
        return self.position <= self.program.commit

    def holds_things(self) -> bool:
        for slot in range(len(self.slots)):
            if self.slots[slot] and self.program.locals.kinds[slot] == THINGS:
                return True
        return len(self.moves) > 0

    def refs(self) -> list[i64]:
        """Every thing that it points at."""
        event = self.event
        if event is None:
            refs = [self.source]
        else:
            refs = [self.source, event.subject, event.source, event.target]
        refs += self.moves
        for slot in range(len(self.slots)):
            if self.program.locals.kinds[slot] == THINGS:
                refs += self.slots[slot]
        terms = self.terms
        return refs if terms is None else refs + terms.refs()

    def targets(self) -> list[i64]:
        return [ref for slot in self.program.targets for ref in self.slots[slot]]


def rules_program(path: str, ops: list[Op], locals_: Locals | None = None) -> Program:
    """A program that belongs to no card."""
    program = Program("", path, locals_ or Locals())
    program.ops = ops
    return program
