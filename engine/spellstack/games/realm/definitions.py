"""The zones, numbers, flags and card types of the Realm."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.games.adventure.pawns import PAWN
from spellstack.kernel.definitions import HIDDEN, OWNER, Stat, Value, Zone
from spellstack.kernel.objects import FIRST_GAME_FLAG, Card, Obj
from spellstack.kernel.programs import Program
from spellstack_wire.views import CardInfo


def _face_down(name: str) -> Zone:
    return Zone(name, HIDDEN, shared=True, arranged=True)


# In play are the characters, all that they hold, and the face-up cards, which are nobody's.
FEATURES: Final[Zone] = Zone("features", shared=True)  # The counters that have been revealed.
# A face-down counter has its hex as its place. Each kind has a pile, so that a sample mixes
# only those that could be each other (K26).
COUNTERS: Final[dict[str, Zone]] = {
    kind: _face_down(f"{kind}_counters") for kind in ("cave", "woods", "mountain", "valley")
}
TOUGH_DECK: Final[Zone] = _face_down("tough_deck")
WIMPY_DECK: Final[Zone] = _face_down("wimpy_deck")
DECKS: Final[dict[str, Zone]] = {"tough": TOUGH_DECK, "wimpy": WIMPY_DECK}
SPELL_DECK: Final[Zone] = _face_down("spell_deck")
TOUGH_ONES: Final[Zone] = _face_down("tough_characters")
WIMPS: Final[Zone] = Zone("wimps", shared=True)
DEALT: Final[Zone] = Zone("dealt", shared=True)  # Each is for its controller to take.
DISCARDS: Final[Zone] = Zone("discards", shared=True)
HAND: Final[Zone] = Zone("hand", OWNER)  # Spells.
OMENS: Final[Zone] = Zone("omens", HIDDEN, arranged=True)  # Drawn first; usually empty.
ZONES: Final[list[Zone]] = [
    *[FEATURES, *COUNTERS.values(), TOUGH_DECK, WIMPY_DECK, SPELL_DECK],
    *[TOUGH_ONES, WIMPS, DEALT, DISCARDS, HAND, OMENS],
]

LIVES: Final[Value] = Value("lives")
GOLD: Final[Value] = Value("gold")
OWN_STRENGTH: Final[Value] = Value("strength")  # These two are before any modifier.
OWN_CRAFT: Final[Value] = Value("craft")
ALIGNMENT: Final[Value] = Value("alignment")
TROPHIES: Final[Value] = Value("trophies")  # The Strength of the enemies that they have killed.
MISSED_TURNS: Final[Value] = Value("missed_turns")
ENSLAVED: Final[Value] = Value("enslaved")  # The least move roll that frees them.
EXTRA_TURN: Final[Value] = Value("extra_turn")  # This turn is the one that a side board gives.
CURSED: Final[Value] = Value("cursed")  # They are in a cursed hex (R31).
STEPS_LEFT: Final[Value] = Value("turn.steps", per_turn=True)
DONE: Final[Value] = Value("turn.done", per_turn=True)  # They move and encounter no further.
IDLE: Final[Value] = Value("turn.idle", per_turn=True)  # They miss this turn.
VISIT_DUE: Final[Value] = Value("turn.visit_due", per_turn=True)  # Once the enemies are beaten.
QUARRY: Final[Value] = Value("turn.quarry", per_turn=True)  # 1 more than the seat they will attack,
RIVAL: Final[Value] = Value("turn.rival", per_turn=True)  # and than the one they are attacking.
END_STEP_SEEN: Final[Value] = Value("turn.wound_up", per_turn=True)  # The end step has come before.
VALUES: Final[list[Value]] = [
    *[LIVES, GOLD, OWN_STRENGTH, OWN_CRAFT, ALIGNMENT, TROPHIES],
    *[MISSED_TURNS, ENSLAVED, EXTRA_TURN, CURSED],
    *[STEPS_LEFT, DONE, IDLE, VISIT_DUE, QUARRY, RIVAL, END_STEP_SEEN],
]

STRENGTH: Final[Stat] = Stat("strength", text="Strength")
CRAFT: Final[Stat] = Stat("craft", vital=True, text="Craft")  # Losing it can cost a spell.
# These two start from the two above.
FIGHT_STRENGTH: Final[Stat] = Stat("fight_strength", text="Strength in fights")
FIGHT_CRAFT: Final[Stat] = Stat("fight_craft", text="Craft in fights")
MOVEMENT: Final[Stat] = Stat("movement")  # It starts from the move roll.
PACK: Final[Stat] = Stat("pack", vital=True, text="room for objects")
COMBAT_STATS: Final[list[Stat]] = [STRENGTH, CRAFT, FIGHT_STRENGTH, FIGHT_CRAFT]
STATS: Final[list[Stat]] = [*COMBAT_STATS, MOVEMENT, PACK]

FACE_UP: Final[i64] = FIRST_GAME_FLAG
DUE: Final[i64] = FIRST_GAME_FLAG << 1  # The active player has yet to meet it in this turn.
FLAGS: Final[dict[str, int]] = {"face-up": FACE_UP, "due": DUE}

CHARACTER: Final[int] = PAWN
EVENT: Final = 2
ENEMY: Final = 4
SPIRIT: Final = 8
STRANGER: Final = 16
OBJECT: Final = 32
MAGIC_OBJECT: Final = 64
FOLLOWER: Final = 128
PLACE: Final = 256
SPELL: Final = 512
ACTIVE_SPELL: Final = 1024
FEATURE: Final = 2048
QUEST: Final = 4096
ENEMIES: Final = ENEMY | SPIRIT
OBJECTS: Final = OBJECT | MAGIC_OBJECT
BELONGINGS: Final = OBJECTS | FOLLOWER
SPELLS: Final = SPELL | ACTIVE_SPELL
ENCOUNTERS: Final = EVENT | ENEMIES | STRANGER | BELONGINGS | PLACE
ZONES_BY_TYPE: Final[dict[int, list[Zone]]] = {
    CHARACTER: [TOUGH_ONES, WIMPS, DEALT],
    FEATURE: [FEATURES, *COUNTERS.values()],
    ENCOUNTERS: [TOUGH_DECK, WIMPY_DECK, OMENS],
    SPELLS: [SPELL_DECK, HAND],
}

ALIGNMENTS: Final[dict[str, int]] = {"good": 1, "neutral": 0, "evil": -1}

WAYS_OUT: Final = frozenset(["leave_board", "teleport"])  # The verbs that lead off a side board.

STARTING_LIVES: Final = 4
STARTING_GOLD: Final = 1
FACES: Final = 6
END_OF_FIGHT: Final = "the end of the fight"


@final
class RealmCard(Card):
    def __init__(self, info: CardInfo, type_bit: i64) -> None:
        super().__init__(info, type_bit)
        self.copies: dict[str, int] = {}  # By the name of the pile that they start in.
        self.meeting: Program | None = None  # What happens to a character who meets it.
        self.draws = False  # That may be a "draw" (R20).
        self.gate = ""  # The kind of side board that it leads to.
        self.verbs: frozenset[str] = frozenset()

        self.is_talisman = False
        self.is_steed = False
        self.is_clinging = False
        self.is_haunting = False
        self.is_weapon = False
        self.armour: i64 = 0  # The least roll with which it saves a life.

        # A character's.
        self.alignment: i64 = 0
        self.start = ""
        self.gear: list[str] = []
        self.spells: i64 = 0
        self.always_spells: i64 = 0

        # A feature's.
        self.hex = ""
        self.clearing: i64 = 0  # 0 for all of its hex.
        self.prefers_lowest = False
        self.is_dwelling = False
        self.is_cursed = False
        self.start_roll: i64 = 0
        self.lamb = ""  # The feature that it replaces under that option.
        self.elsewhere: Program | None = None  # What happens in the other clearings of its hex,
        self.cost_elsewhere: i64 = 0  # and what they cost to enter.


def card_of(obj: Obj) -> RealmCard:
    return cast(RealmCard, obj.card)
