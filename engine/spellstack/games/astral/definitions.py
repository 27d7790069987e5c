"""The zones, numbers, flags and card types of Astral Masters."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.kernel.definitions import HIDDEN, OWNER, Stat, Value, Zone
from spellstack.kernel.objects import FIRST_GAME_FLAG, Card, Obj
from spellstack.kernel.refs import NOBODY
from spellstack_wire.views import CardInfo

DECK: Final = Zone("deck", HIDDEN, arranged=True)
HAND: Final = Zone("hand", OWNER)
GRAVEYARD: Final = Zone("graveyard")
ZONES: Final = [DECK, HAND, GRAVEYARD]

LIFE: Final = Value("life")
POWER: Final = Value("power")
MANA: Final = Value("mana")
SACRIFICES: Final = Value("turn.sacrifices", per_turn=True)
LAST_LANE: Final = Value("turn.last_lane", per_turn=True)  # The last that has attacked.
VALUES: Final = [LIFE, POWER, MANA, SACRIFICES, LAST_LANE]

ATTACK: Final = Stat("attack")
TOUGHNESS: Final = Stat("life", vital=True)
COST: Final = Stat("cost")
STATS: Final = [ATTACK, TOUGHNESS, COST]

WAITING: Final[i64] = FIRST_GAME_FLAG  # It may not attack yet (A14).
FLAGS: Final = {"waiting": WAITING}

CREATURE: Final = 1
SPELL: Final = 2

LANES: Final = 6  # An object's `place` is its slot, from 1. Equal slots face each other.


@final
class AstralCard(Card):
    def __init__(self, info: CardInfo, type_bit: i64) -> None:
        super().__init__(info, type_bit)
        self.cost: i64 = 0
        self.costs_x = False
        self.slot_local: i64 = NOBODY  # The local in which a summoning keeps its chosen slot.
        self.is_plain = False  # It needs only its printed cost and, if a creature, a slot.


def card_of(obj: Obj) -> AstralCard:
    return cast(AstralCard, obj.card)
