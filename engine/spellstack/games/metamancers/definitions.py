"""The zones, numbers, flags and card types of Metamancers."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.syntax.parts import Amount, Charge
from spellstack.kernel.definitions import HIDDEN, OWNER, Stat, Value, Zone, new_channel
from spellstack.kernel.objects import FIRST_GAME_FLAG, Card, Obj
from spellstack.kernel.world import World
from spellstack_wire.views import CardInfo

DECK: Final = Zone("deck", HIDDEN, arranged=True)
HAND: Final = Zone("hand", OWNER)
JUNKYARD: Final = Zone("junkyard")
PURGED: Final = Zone("purged", text="purged zone", verb="purge")
SIDEBOARD: Final = Zone("sideboard")
TALENTS: Final = Zone("talents", text="talent pile")
FUSING: Final = Zone("fusing", shared=True)  # The parts of fused items on the stack (M59).
ZONES: Final = [DECK, HAND, JUNKYARD, PURGED, SIDEBOARD, TALENTS, FUSING]

METAL_NAMES: Final = ["gold", "silver", "iron", "copper", "platinum"]
METAL_COUNT: Final = 5
METALS: Final = [Value(f"metals.{name}") for name in METAL_NAMES]
LIFE: Final = Value("health")
XP: Final = Value("xp")
CARDS_MELTED: Final = Value("turn.cards_melted", per_turn=True)
RESOURCES_MELTED: Final = Value("turn.resources_melted", per_turn=True)
PLAYED_FROM_HAND: Final = Value("turn.played_from_hand", per_turn=True)
CARDS_LENT: Final = Value("turn.marks", per_turn=True)  # Cards that are lent.
VALUES: Final = [LIFE, XP, *METALS, CARDS_MELTED, RESOURCES_MELTED, PLAYED_FROM_HAND, CARDS_LENT]

ATTACK: Final = Stat("attack")
HEALTH: Final = Stat("health", vital=True)
DEFENSE: Final = Stat("defense")
POWER: Final = Stat("power")  # The strength of an active spell.
COST: Final = Stat("cost")  # What it costs in any metal.
TAUNT: Final = Stat("taunt", keyword=True)
LIFESTEAL: Final = Stat("lifesteal", keyword=True)
REBIRTH: Final = Stat("rebirth", keyword=True)
WARDEN: Final = Stat("warden", keyword=True)
WEAPON_MASTERY: Final = Stat("weapon_mastery", keyword=True)
INDESTRUCTIBLE: Final = Stat("indestructible", keyword=True, vital=True)
TITAN: Final = Stat("titan", keyword=True, vital=True)
# A player's.
BOUND: Final = Stat("bound")
MELT_LIMIT: Final = Stat("melt_limit")
HAND_LIMIT: Final = Stat("hand_limit", text="maximum hand size")
BOUND.phrases = dict.fromkeys(["+1", "=1"], "{who} cannot act and nothing of {theirs} is set off")
MELT_LIMIT.phrases = {
    "+1": "{who} may melt an additional card in each of {their} turns",
    "+": "{who} may melt {n} additional cards in each of {their} turns",
    "-1": "{who} may melt one card fewer in each of {their} turns",
    "-": "{who} may melt {n} cards fewer in each of {their} turns",
    "=0": "{who} may melt only resources",
    "=1": "{who} may melt one card in each of {their} turns, besides resources",
    "=": "{who} may melt {n} cards in each of {their} turns, besides resources",
}
HAND_LIMIT.phrases = {
    "+": "{whose} maximum hand size is increased by {n}",
    "-": "{whose} maximum hand size is reduced by {n}",
}
STATS: Final = [
    *[ATTACK, HEALTH, DEFENSE, POWER, COST, BOUND, MELT_LIMIT, HAND_LIMIT],
    *[TAUNT, LIFESTEAL, REBIRTH, WARDEN, WEAPON_MASTERY, INDESTRUCTIBLE, TITAN],
]

# Channels that only list cards, so that priority need not search piles for them.
TAUNTERS: Final = new_channel()
RECALLABLE: Final = new_channel()

QUENCHED: Final[i64] = FIRST_GAME_FLAG
RECALLED: Final[i64] = FIRST_GAME_FLAG << 1
LENT: Final[i64] = FIRST_GAME_FLAG << 2  # Its controller may play it this turn from where it is.
REBORN: Final[i64] = FIRST_GAME_FLAG << 3
ORIGINAL: Final[i64] = FIRST_GAME_FLAG << 4  # A Unique token that is no copy.
FLAGS: Final = {
    "quenched": QUENCHED,
    "recalled": RECALLED,
    "lent": LENT,
    "reborn": REBORN,
    "original": ORIGINAL,
}

FIRE: Final = 1
FROST: Final = 2
AETHEREAL: Final = 4
DAMAGE_KINDS: Final = {
    "fire": FIRE,
    "frost": FROST,
    "frostfire": FIRE | FROST,
    "aethereal": AETHEREAL,
}

METAMANCER: Final = 1
CRUCIBLE: Final = 2
RESOURCE: Final = 4
SPELL: Final = 8
ACTIVE_SPELL: Final = 16
CREATURE: Final = 32
ARTIFACT: Final = 64
AFFIX: Final = 128
EMBER: Final = 256
SCENARIO: Final = 512
LORE: Final = 1024
QUEST: Final = 2048
TALENT: Final = 4096
CUSTOM: Final = 8192
ATTACKABLE: Final = 1 << 30  # No type, but a mark on a custom card that has health (M64).
FIXTURES: Final = METAMANCER | CRUCIBLE | TALENT  # They never leave play.
PERMANENTS: Final = (
    ACTIVE_SPELL | CREATURE | ARTIFACT | AFFIX | EMBER | SCENARIO | LORE | QUEST | CUSTOM
)

# The limit that melting a card counts against (M12 to M14).
NO_MELT: Final = 0
CARD_MELT: Final = 1
RESOURCE_MELT: Final = 2
POWDER_MELT: Final = 4


@final
class Metals(Charge):
    """A cost or a melt value. `x` is the metal that X is paid in, METAL_COUNT for any, or -1."""

    def __init__(self, named: list[i64], any_: i64, x: i64) -> None:
        super().__init__([*named, any_], x)
        self.named = named
        self.any = any_


NOTHING: Final = Metals([0] * METAL_COUNT, 0, -1)


@final
class MetaCard(Card):
    def __init__(self, info: CardInfo, type_bit: i64) -> None:
        super().__init__(info, type_bit)
        self.cost = NOTHING
        self.has_rebate = False  # Other things can pay a part of its price.
        self.recall: Metals | None = None
        self.melt = NOTHING
        self.melt_limit: i64 = NO_MELT
        self.prior = False
        self.enters_quenched = False
        self.powered: Amount | None = None
        self.life: i64 = 0  # A Metamancer's.
        self.level: i64 = 0  # These three are a talent's.
        self.xp: i64 = 0
        self.school = ""


def card_of(obj: Obj) -> MetaCard:
    return cast(MetaCard, obj.card)


def fixture_of(world: World, seat: i64, type_bit: i64) -> Obj | None:
    """Metamancers and Crucibles are put into play first, and leave only with their players."""
    for obj in world.play:
        if obj.card.type_bit == type_bit and obj.controller == seat:
            return obj
    return None


def metamancer_of(world: World, seat: i64) -> Obj:
    return cast(Obj, fixture_of(world, seat, METAMANCER))


def crucible_of(world: World, seat: i64) -> Obj:
    return cast(Obj, fixture_of(world, seat, CRUCIBLE)) if world.out else world.play[2 * seat + 1]
