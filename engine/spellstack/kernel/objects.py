"""Cards, which all states share, and objects, which are cards in a place."""

from __future__ import annotations

from typing import Final, final
from zlib import crc32

from mypy_extensions import i32, i64, mypyc_attr

from spellstack.kernel.definitions import Stat
from spellstack.kernel.needs import Needs
from spellstack.kernel.programs import Ability, Frame, Program
from spellstack.kernel.refs import EVERYONE, NOBODY, PILE_MASK
from spellstack_wire.views import CardInfo

TOKEN: Final = 1
COPY: Final = 2
ABILITY: Final = 4  # A stack item that is no card; its `card` is that of its source.
FUSED: Final = 8  # A stack item that stands for others, which wait elsewhere with it as their host.
FIRST_GAME_FLAG: Final = 16
LAST_GAME_FLAG: Final = 1 << 30
FACE_DOWN: Final = 1 << 31  # Its `card` is its cover, so the rules can read nothing secret.

# What others know of an effect on a card that they cannot see.
SECRET: Final = 0
ON_CARD: Final = 1  # That this card has it, wherever it may be.
IN_HAND: Final = 2  # That some card in this hand has it.

# Where an object's numbers begin in its word, after those who know it. A seat is stored plus 1.
_HOME: Final = 9
_OWNER: Final = 17
_CONTROLLER: Final = 21
_FLAGS: Final = 25
_SEAT: Final = 15

NO_COUNTERS: Final[dict[str, int]] = {}
EVERY_SUBTYPE: Final = "every_subtype"  # A card that has this one has them all.


@final
class Pool:
    """Takes in at least all the cards that some filter for a random card could find."""

    def __init__(self, types: i64, subtypes: list[str]) -> None:
        self.types = types
        self.subtypes = subtypes

    def takes(self, card: Card) -> bool:
        if card.token or not card.type_bit & self.types:
            return False
        return not self.subtypes or any(card.is_a(subtype) for subtype in self.subtypes)


@mypyc_attr(allow_interpreted_subclasses=True)
class Card:
    """A compiled definition. Nothing changes it once its file has been read."""

    def __init__(self, info: CardInfo, type_bit: i64) -> None:
        self.info = info
        self.id: str = info.id
        self.name: str = info.name
        self.type_bit = type_bit
        self.id_bit: i64 = 1 << crc32(info.id.encode()) % 61  # Few other cards have the same.
        self.subtypes: frozenset[str] = frozenset(info.subtypes)
        self.keywords: frozenset[str] = frozenset()
        self.stats: list[i64] = []  # Printed numbers and keywords, by their stat's index.
        self.stat_bits: i64 = 0  # Which of them it has.
        self.permanent = False  # It can be in play.
        self.least_cost: i64 = 0  # Unless another card lowers it. It spares a closer look.
        self.token = False  # Only an effect can bring it into a game.
        self.neutral = False  # Its controller only faces it, so text does not call it theirs.
        self.pawn = False  # It stands for its controller, so text calls it by their name.
        self.program: Program | None = None  # What playing it does.
        self.abilities: list[Ability] = []  # Those that work in play,
        self.stack_abilities: list[Ability] = []  # while it waits on the stack,
        self.zone_abilities: list[Ability] = []  # in the `zones` that each names,
        self.own_abilities: list[Ability] = []  # and wherever it is, about itself.
        self.programs: dict[str, Program] = {}  # All of them by path, for saved states.
        self.mentions: list[str] = []  # The ids of other cards that it can bring into a game.
        self.pools: list[Pool] = []  # And the sorts of card that it can.
        self.needs = Needs()
        self.faces: list[str] = []  # The ids of the other cards that it can be played as,
        self.cover = ""  # and of the one that it is while it is played face down.
        self.is_one_face_down = False  # Not while its player has another face down.
        self.alternatives: list[Ability] = []  # Its own permissions to be played.
        self.counters = NO_COUNTERS  # Those that it enters play with.
        self.kept_counters: frozenset[str] = frozenset()  # They stay on it from zone to zone.
        self.life_counter = ""  # If it has one, damage removes these, and it dies without any.
        self.base: Card | None = None  # If this is a variant of another: see `alterations.py`.
        self.is_blank = False  # A variant that has lost all its abilities.
        self.given: list[Ability] = []  # Those that a variant has gained for use outside play.

    def __getnewargs__(self) -> tuple[CardInfo, int]:
        """So that `copy` can make a variant, even of a compiled class."""
        return self.info, self.type_bit

    @final
    def has(self, stat: Stat) -> bool:
        return (self.stat_bits >> stat.index) & 1 == 1

    @final
    def is_a(self, subtype: str) -> bool:
        return subtype in self.subtypes or EVERY_SUBTYPE in self.subtypes

    @final
    def printed(self, stat: Stat) -> i64:
        if self.has(stat):
            return self.stats[stat.index]
        return 0

    def print_stat(self, stat: Stat, number: i64) -> None:
        self.stats += [0] * (stat.index + 1 - len(self.stats))
        self.stats[stat.index] = number
        self.stat_bits |= 1 << stat.index


@final
class Carried:
    """An effect that is kept on its card. The frame's program is a modifier or a layer."""

    def __init__(self, frame: Frame, until: str, stamp: i64, seen: i64) -> None:
        self.frame: Final = frame
        self.until: Final = until
        self.stamp: Final = stamp  # That of the newest hook before it.
        self.seen: Final = seen

    def seen_as(self, seen: i64) -> Carried:
        return Carried(self.frame, self.until, self.stamp, seen)


@final
class Altered:
    """How an object differs from its printed card. Only a fresh one may be written to."""

    def __init__(self, printed: Card) -> None:
        self.printed = printed
        self.face: Card | None = None  # The face that it was played as, or its cover.
        self.told: i64 = 0  # The observers who know what it is while it is face down.
        self.under: Obj | None = None  # What it is beneath that cover, if that is not as printed.
        self.effects: list[Carried] = []  # Oldest first.
        self.open_counters = NO_COUNTERS  # On a hidden card, those that all know it to have.
        self.lost_at: i64 = 0  # The stamp at which it last lost all its abilities.

    def copy(self) -> Altered:
        clone = Altered(self.printed)
        clone.face = self.face
        clone.told = self.told
        clone.under = self.under
        clone.effects = self.effects
        clone.open_counters = self.open_counters
        clone.lost_at = self.lost_at
        return clone


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Obj:
    """A card, token or ability in one pile.

    Clones share their objects, so only a fresh one may be written to: see `World.edit`.
    """

    def __init__(self, ref: i64, card: Card, owner: i64, home: i64, known: i64) -> None:
        self.ref = ref
        self.card = card
        # Most of a state's memory is its objects, so five numbers share one word, and two another.
        seats = (owner + 1) << _OWNER | (owner + 1) << _CONTROLLER
        self._bits = known | home << _HOME | seats
        self._damage: i32 = 0
        self._place = i32(NOBODY)
        self.host: i64 = NOBODY
        self.counters = NO_COUNTERS
        self.frame: Frame | None = None  # The choices that it was played with.
        self.last_stats: dict[int, int] | None = None  # Set once it has left play (K8).
        self.altered: Altered | None = None

    @property
    def owner(self) -> i64:
        return (self._bits >> _OWNER & _SEAT) - 1

    @property
    def controller(self) -> i64:
        return (self._bits >> _CONTROLLER & _SEAT) - 1

    @controller.setter
    def controller(self, value: i64) -> None:
        self._bits = self._bits & ~(_SEAT << _CONTROLLER) | (value + 1) << _CONTROLLER

    @property
    def home(self) -> i64:
        """Its first pile. Unseen cards from one home could be each other."""
        return self._bits >> _HOME & PILE_MASK

    @home.setter
    def home(self, value: i64) -> None:
        self._bits = self._bits & ~(PILE_MASK << _HOME) | value << _HOME

    @property
    def known(self) -> i64:
        """The observers who know which card it is, as a mask."""
        return self._bits & EVERYONE

    @known.setter
    def known(self, value: i64) -> None:
        self._bits = self._bits & ~EVERYONE | value

    @property
    def flags(self) -> i64:
        return self._bits >> _FLAGS

    @flags.setter
    def flags(self, value: i64) -> None:
        self._bits = self._bits & ((1 << _FLAGS) - 1) | value << _FLAGS

    @property
    def damage(self) -> i64:
        return i64(self._damage)

    @damage.setter
    def damage(self, value: i64) -> None:
        self._damage = i32(value)

    @property
    def place(self) -> i64:
        """A lane or a spot on a map, in games that have them."""
        return i64(self._place)

    @place.setter
    def place(self, value: i64) -> None:
        self._place = i32(value)

    def copy(self) -> Obj:
        clone = Obj(self.ref, self.card, NOBODY, 0, 0)
        clone._bits = self._bits
        clone._damage = self._damage
        clone._place = self._place
        clone.host = self.host
        clone.counters = self.counters
        clone.frame = self.frame
        clone.last_stats = self.last_stats
        clone.altered = self.altered
        return clone
