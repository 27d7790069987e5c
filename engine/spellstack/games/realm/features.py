"""The numbers that describe a seat's position in the Realm, each with a guess at its worth."""

from typing import Final

from mypy_extensions import i64

from spellstack.ai.weights import Features, Tally
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import FACES, card_of
from spellstack.games.realm.heuristics.estimator import Estimator
from spellstack.games.realm.heuristics.hero import LEVELS, PURSES, RISKS, Hero, look_up
from spellstack.games.realm.heuristics.quest import Route
from spellstack.kernel.refs import NOBODY

AMPLE: Final[i64] = 10  # No more of anything counts, so that nothing free is worth repeating.
_KEPT: Final[i64] = definitions.BELONGINGS | definitions.ACTIVE_SPELL | definitions.QUEST

FEATURES: Final = Features()
_MAIN_STAT: Final = FEATURES.add("level of the higher stat, in tenths", 28)
_OTHER_STAT: Final = FEATURES.add("level of the lower stat, in tenths", 9)
_FIGHT_STRENGTH: Final = FEATURES.add("level of Strength in fights, in tenths", 6)
_FIGHT_CRAFT: Final = FEATURES.add("level of Craft in fights, in tenths", 2)
_TROPHIES: Final = FEATURES.add("trophies", 25)
_LIVES: Final = FEATURES.add("lives", 55)
_RISK: Final = FEATURES.add("progress that a death would lose, times its risk, in tens", -10)
_GOLD: Final = FEATURES.add("gold, in tenths", 6)
_DELAY: Final = FEATURES.add("turns to miss", -220)
_SPELLS: Final = FEATURES.add("spells in hand", 45)
_ACTIVE_SPELLS: Final = FEATURES.add("active spells", 90)
_BELONGINGS: Final = FEATURES.add("objects and followers", 40)
_ABILITIES: Final = FEATURES.add("those with an ability", 20)
_NUISANCES: Final = FEATURES.add("followers that cling or haunt", -150)
_ARMOUR: Final = FEATURES.add("faces of the die that armour saves on", 15)
_QUEST: Final = FEATURES.add("a quest, with no Talisman", 300)
_DEED: Final = FEATURES.add("one that is done", 400)
_TALISMAN: Final = FEATURES.add("a Talisman", 1_500)
_READY_TALISMAN: Final = FEATURES.add("the same times the growth of the higher stat", 100)
_ATTUNED: Final = FEATURES.add("an attuned one", 450)
_IDLE_STEPS: Final = FEATURES.add("steps left, with no Talisman", -6)
_STEPS: Final = FEATURES.add("steps left, with one", -20)
_READY_STEPS: Final = FEATURES.add("those times the growth", -5)


def describe(hero: Hero, tally: Tally) -> None:
    world, seat = hero.world, hero.seat
    place = place_of(world, seat)
    if place == NOBODY:
        return
    tally.add(_MAIN_STAT, look_up(LEVELS, max(hero.strength, hero.craft)) // 10)
    tally.add(_OTHER_STAT, look_up(LEVELS, min(hero.strength, hero.craft)) // 10)
    tally.add(_FIGHT_STRENGTH, look_up(LEVELS, hero.fight_strength) // 10)
    tally.add(_FIGHT_CRAFT, look_up(LEVELS, hero.fight_craft) // 10)
    tally.add(_TROPHIES, min(world.value(seat, definitions.TROPHIES), AMPLE))
    tally.add(_LIVES, hero.lives)
    tally.add(_RISK, look_up(RISKS, hero.lives) * hero.stake // 1_000)
    tally.add(_GOLD, look_up(PURSES, world.value(seat, definitions.GOLD)) // 10)
    tally.add(_DELAY, min(world.value(seat, definitions.MISSED_TURNS), AMPLE))
    tally.add(_DELAY, int(world.value(seat, definitions.ENSLAVED) > 0))
    tally.add(_SPELLS, len(world.cards(definitions.HAND, seat)))
    armour: i64 = FACES + 1
    for obj in all_held(world, seat, _KEPT)[: 2 * AMPLE]:
        card = card_of(obj)
        if card.type_bit == definitions.QUEST:
            tally.add(_QUEST, int(not hero.talismans))
            tally.add(_DEED, int(not hero.talismans and Estimator(hero).of_reporting() > 0))
        elif card.type_bit == definitions.ACTIVE_SPELL:
            tally.add(_ACTIVE_SPELLS, 1)
        elif card.is_clinging or card.is_haunting:
            tally.add(_NUISANCES, 1)
        else:
            tally.add(_BELONGINGS, 1)
            tally.add(_ABILITIES, int(len(card.abilities) > 0))
            armour = min(armour, card.armour or armour)
    tally.add(_ARMOUR, FACES + 1 - armour)
    steps = Route(hero).steps[place]
    if hero.talismans:
        tally.add(_TALISMAN, 1)
        tally.add(_READY_TALISMAN, hero.growth)
        tally.add(_ATTUNED, int(hero.is_attuned))
        tally.add(_STEPS, steps)
        tally.add(_READY_STEPS, steps * hero.growth)
    else:
        tally.add(_IDLE_STEPS, steps)
