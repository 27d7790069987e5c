"""The numbers that describe a seat's position in Mage Master, each with a guess at its worth."""

from typing import Final

from mypy_extensions import i64

from spellstack.ai.weights import Features, Tally
from spellstack.games.adventure.pawns import all_held
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.heuristics.belongings import AMPLE_GOLD
from spellstack.games.magemaster.heuristics.quest import Quest
from spellstack.games.magemaster.mechanics.players import level_of
from spellstack.kernel.world import World

LOW_HEALTH: Final[i64] = 6
LARGE: Final[i64] = 8  # No number counts for more, so that no pump is worth repeating.

FEATURES: Final = Features()
_TIME: Final = FEATURES.add("tenths of a turn that the quest still takes", -10)
_MISSED: Final = FEATURES.add("turns to miss", -100)
_DEBT: Final = FEATURES.add("gold that the quest lacks, in tens", -11)
_GOLD: Final = FEATURES.add("spare gold, in tens", 7)
_HEALTH: Final = FEATURES.add("health", 12)
_LOW_HEALTH: Final = FEATURES.add(f"health up to {LOW_HEALTH}", 20)
_VITALITY: Final = FEATURES.add("vitality", 100)
_STRENGTH: Final = FEATURES.add("strength", 130)
_TOUGHNESS: Final = FEATURES.add("toughness", 130)
_LEVEL: Final = FEATURES.add("level", 60)
_CARCASSES: Final = FEATURES.add("carcasses", 10)
_BELONGINGS: Final = FEATURES.add("what belongings are worth, in tens", 10)
_AFFLICTIONS: Final = FEATURES.add("afflictions", -300)
_WAITING: Final = FEATURES.add("active spells", 15)


def describe(world: World, quest: Quest, belongings: i64, tally: Tally) -> None:
    seat, spare = quest.seat, quest.gold - quest.owed
    tally.add(_TIME, quest.time_left() // 10)
    tally.add(_MISSED, min(world.value(seat, definitions.MISSED_TURNS), LARGE))
    tally.add(_DEBT, max(-spare, 0) // 10)
    tally.add(_GOLD, min(max(spare, 0), AMPLE_GOLD) // 10)
    tally.add(_HEALTH, min(quest.health, 4 * LARGE))
    tally.add(_LOW_HEALTH, min(quest.health, LOW_HEALTH))
    tally.add(_VITALITY, min(quest.vitality, 4 * LARGE))
    tally.add(_STRENGTH, min(world.value(seat, definitions.STRENGTH), LARGE))
    tally.add(_TOUGHNESS, min(world.value(seat, definitions.OWN_TOUGHNESS), LARGE))
    tally.add(_LEVEL, level_of(world, seat))
    tally.add(_CARCASSES, min(world.value(seat, definitions.CARCASSES), LARGE))
    tally.add(_BELONGINGS, belongings // 10)
    tally.add(_AFFLICTIONS, min(len(quest.afflictions), LARGE))
    tally.add(_WAITING, min(len(all_held(world, seat, definitions.ACTIVE_SPELL)), LARGE))
