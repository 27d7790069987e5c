"""The zones, numbers, flags and card types of Mage Master."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.pawns import PAWN
from spellstack.kernel.definitions import HIDDEN, Stat, Value, Zone
from spellstack.kernel.objects import FIRST_GAME_FLAG, Card, Obj
from spellstack.kernel.programs import Ability
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack_wire.views import CardInfo

LANDS: Final = ["road", "forest", "swamp", "desert", "water", "mountain"]
DECKS: Final = {land: Zone(f"{land}_deck", HIDDEN, shared=True, arranged=True) for land in LANDS}
# All that a player holds, and the creature that they face, is in play under their control.
SPELLBOOK: Final = Zone("spellbook", shared=True)  # One of each spell. Casting makes a token.
WARES: Final = Zone("wares", shared=True)  # One of each card on sale. Buying makes a token.
LOCATIONS: Final = Zone("locations", shared=True)
DISCARDS: Final = Zone("discards", shared=True)
OMENS: Final = Zone("omens", HIDDEN, arranged=True)  # Drawn before any land deck; usually empty.
ZONES: Final = [SPELLBOOK, WARES, LOCATIONS, *DECKS.values(), DISCARDS, OMENS]

HEALTH: Final = Value("health")
VITALITY: Final = Value("vitality")
STRENGTH: Final = Value("strength")  # Attack before modifiers.
OWN_TOUGHNESS: Final = Value("toughness")  # Defence before modifiers.
GOLD: Final = Value("gold")
CARCASSES: Final = Value("carcasses", singular="carcass")
RANK: Final = Value("rank")
LEVEL: Final = Value("level")  # What a Sorcerer has reached.
KNOCKED_OUT: Final = Value("knocked_out")  # They must rest in their next turn.
FORCED_RESTS: Final = Value("forced_rests")  # In a row.
MISSED_TURNS: Final = Value("missed_turns")
SAVED: Final = Value("saved_movement")  # From moves on which no hex was within reach.
IDLE: Final = Value("turn.idle", per_turn=True)  # They rest, miss this turn or have fallen in it.
MOVE_POINTS: Final = Value("turn.allowance", per_turn=True)  # The movement points of this move.
SLOWED: Final = Value("turn.slowed", per_turn=True)
MOVED: Final = Value("turn.moved", per_turn=True)
RIVAL: Final = Value("turn.rival", per_turn=True)  # 1 more than the seat that they attack.
ATTACKS: Final = Value("turn.attacks", per_turn=True)
FIGHTING: Final = Value("turn.fighting", per_turn=True)  # Blows have been struck.
RELOADED: Final = Value("turn.reloaded", per_turn=True)  # A new spell may have a foe to strike.
VOLLEYED: Final = Value("turn.volleyed", per_turn=True)  # Their waiting missiles have had a foe.
DEFENDED: Final = Value("turn.defended", per_turn=True)  # The defence used up against their rival.
RESIGNED: Final = Value("turn.resigned", per_turn=True)  # Dead, and will not respawn.
VALUES: Final = [
    *[HEALTH, VITALITY, STRENGTH, OWN_TOUGHNESS, GOLD, CARCASSES, RANK, LEVEL],
    *[KNOCKED_OUT, FORCED_RESTS, MISSED_TURNS, IDLE, MOVE_POINTS, SLOWED, MOVED],
    *[RIVAL, ATTACKS, FIGHTING, RELOADED, RESIGNED, SAVED, VOLLEYED, DEFENDED],
]

ATTACK: Final = Stat("attack")
DEFENCE: Final = Stat("defence")
MOVEMENT: Final = Stat("movement")
PACK: Final = Stat("pack", vital=True, text="room for items")
POUCH: Final = Stat("pouch", vital=True, text="room for ingredients")
TOUGHNESS: Final = Stat("toughness", vital=True)
POWER: Final = Stat("power")
PLAYER_STATS: Final = [ATTACK, DEFENCE, MOVEMENT, PACK, POUCH]
STATS: Final = [*PLAYER_STATS, TOUGHNESS, POWER]

EQUIPPED: Final[i64] = FIRST_GAME_FLAG
WORKING: Final[i64] = FIRST_GAME_FLAG << 1  # An item whose abilities are in force.
ENGAGED: Final[i64] = FIRST_GAME_FLAG << 2  # A creature that has fought in this turn.
FELLED: Final[i64] = FIRST_GAME_FLAG << 3  # A creature that a waiting missile has killed.
FLAGS: Final = {"equipped": EQUIPPED, "working": WORKING, "engaged": ENGAGED, "felled": FELLED}

ADVENTURER: Final[int] = PAWN
ITEM: Final = 2
MAGIC_ITEM: Final = 4
SCROLL: Final = 8
CREATURE: Final = 16
EVENT: Final = 32
AFFLICTION: Final = 64
INGREDIENT: Final = 128
FAMILIAR: Final = 256
SPELL: Final = 512
ACTIVE_SPELL: Final = 1024
LOCATION: Final = 2048
ITEMS: Final = ITEM | MAGIC_ITEM | SCROLL
SPELLS: Final = SPELL | ACTIVE_SPELL
BELONGINGS: Final = ITEMS | INGREDIENT | FAMILIAR
LAND_CARDS: Final = BELONGINGS | CREATURE | EVENT | AFFLICTION

WIZARD: Final = 0
SORCERER: Final = 1
MAGE: Final = 2

# The roles of the special locations that the rules know.
OASIS_ROLE: Final = "oasis"
SCHOOL: Final = "school"
STONE: Final = "stone"
ORB: Final = "orb"
TOMB: Final = "tomb"

STARTING_VITALITY: Final = 12
STARTING_GOLD: Final = 400
KINDS_OF_TOOL: Final = 3
TOP_LEVEL: Final = 6
SHARDS: Final = 5
USE: Final = "use"  # The counter that a consumable has for each use that is left.
END_OF_ENCOUNTER: Final = "the end of the encounter"


@final
class MageCard(Card):
    def __init__(self, info: CardInfo, type_bit: i64) -> None:
        super().__init__(info, type_bit)
        self.found: dict[str, int] = {}  # Its copies in each land deck.
        self.price: i64 = 0
        self.sold_at: list[str] = []
        self.slot = ""
        self.uses: i64 = 0
        self.is_tool = False
        self.is_belt = False
        self.role = ""
        self.reward: i64 = 0
        self.ingredient = ""  # What a spell needs, or a creature leaves.
        self.level: i64 = 0  # A spell's least, or that at which a scroll casts.
        self.has_level = False  # A scroll states one only for a spell that takes any.
        self.casts = ""
        self.scroll_slot: i64 = NOBODY  # The local in which a spell has the level of its scroll.
        self.benefits: list[Ability] = []  # An item's or a location's, in force only at times.


def card_of(obj: Obj) -> MageCard:
    return cast(MageCard, obj.card)


def has_revised_rules(world: World) -> bool:
    """A stored game of the first release keeps its rules: see docs/reference/formats.md."""
    return world.config.revision > 1
