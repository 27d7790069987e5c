"""The numbers that describe a seat's position in Metamancers, each with a guess at its worth."""

from typing import Final

from mypy_extensions import i64

from spellstack.ai.duel_features import DuelFeatures
from spellstack.ai.weights import Features, Tally
from spellstack.effects.rules import rules_of
from spellstack.games.metamancers import definitions
from spellstack.games.metamancers.definitions import (
    ATTACK,
    CREATURE,
    DECK,
    DEFENSE,
    HAND,
    LIFE,
    QUENCHED,
    RESOURCE,
    XP,
    card_of,
)
from spellstack.games.metamancers.mechanics.payment import molten
from spellstack.games.metamancers.mechanics.talents import FULL_SET
from spellstack.games.metamancers.turn import STEPS
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

METAL_STEPS: Final[list[i64]] = [2, 4, 7, 12, 40]
HAND_STEPS: Final[list[i64]] = [1, 2, 4, 9]
DECK_STEPS: Final[list[i64]] = [3, 8, 16]
LARGE: Final[i64] = 50  # No number of a card counts for more, so that no pump is worth repeating.

FEATURES: Final = Features()
_SHARED: Final = DuelFeatures(FEATURES, STEPS, 25)
_METAL: Final = [FEATURES.add(f"metal with resources up to {step}", 30) for step in METAL_STEPS]
_DECK: Final = [FEATURES.add(f"cards in the deck up to {step}", 50) for step in DECK_STEPS]
_XP: Final = FEATURES.add("experience", 200)
_TALENTS: Final = FEATURES.add("talents", 30)
_TALENT_XP: Final = FEATURES.add("experience spent on them", 230)
_OVERFLOW: Final = FEATURES.add("experience that overflows", 300)

_HAND: Final = [FEATURES.add(f"cards in hand up to {step}", 60) for step in HAND_STEPS]
_RESOURCES: Final = FEATURES.add("metal that is still in resources", -12)
_HELD_CREATURES: Final = FEATURES.add("creatures in hand", 0)
_HELD_SPELLS: Final = FEATURES.add("spells in hand", 0)
_HELD_PRIORS: Final = FEATURES.add("priors in hand", 0)
_HELD_ATTACK: Final = FEATURES.add("attack in hand", 10)
_HELD_COST: Final = FEATURES.add("cost in hand", 0)
_BEST_PLAY: Final = FEATURES.add("cost of the dearest card in reach", 20)
_READY_PRIOR: Final = FEATURES.add("a prior that can be paid for", 40)
_USEFUL_METAL: Final = FEATURES.add("metal that the hand can use", 40)

_CREATURES: Final = FEATURES.add("creatures", 80)
_COST: Final = FEATURES.add("their cost", 60)
_ATTACK: Final = FEATURES.add("their attack", 110)
_HEALTH: Final = FEATURES.add("their health", 25)
_EARLY_HEALTH: Final = FEATURES.add("their health up to 4", 25)
_DEFENSE: Final = FEATURES.add("their defense", 25)
_STAYING_ATTACK: Final = FEATURES.add("their attack times health, in fours", 15)
_LIFESTEAL: Final = FEATURES.add("attack with Lifesteal", 30)
_TAUNTERS: Final = FEATURES.add("health of stoked taunters", 15)
_LASTING: Final = FEATURES.add("attack that is hard to destroy", 50)
_THREAT: Final = FEATURES.add("attack in tenths of the weakest opponent's health", 40)
_LETHAL: Final = FEATURES.add("lethal attack", 300)
_PREY: Final = FEATURES.add("attack and cost of creatures that one of ours could kill", 10)
_STRONGEST: Final = FEATURES.add("attack of the strongest", 10)

_OTHERS: Final = FEATURES.add("other permanents", 100)
_OTHER_COST: Final = FEATURES.add("what they cost", 120)
_ARTIFACTS: Final = FEATURES.add("artifacts", 0)
_EQUIPPED: Final = FEATURES.add("equipped artifacts", 150)
_ACTIVE_SPELLS: Final = FEATURES.add("active spells", 0)
_PASSING: Final = FEATURES.add("scenarios and lore", 0)
_QUENCHED_CRUCIBLE: Final = FEATURES.add("a quenched Crucible", -20)


def describe(world: World, seat: i64, tally: Tally) -> None:
    _SHARED.describe(world, seat, tally)
    metal = molten(world, seat)
    metal += _describe_hand(world.cards(HAND, seat), metal, tally)
    for index in range(len(METAL_STEPS)):
        tally.add(_METAL[index], min(metal, METAL_STEPS[index]))
    deck: i64 = len(world.cards(DECK, seat))
    for index in range(len(DECK_STEPS)):
        tally.add(_DECK[index], min(deck, DECK_STEPS[index]))
    talents: i64 = 0
    attack: i64 = 0
    strongest: i64 = 0
    for obj in world.play:
        if obj.controller != seat:
            continue
        if obj.card.type_bit & CREATURE:
            own = _describe_creature(world, obj, tally)
            attack += own
            strongest = max(strongest, own)
        elif obj.card.type_bit == definitions.TALENT:
            talents += 1
            tally.add(_TALENT_XP, card_of(obj).xp)
        else:
            _describe_other(obj, tally)
    experience = min(world.value(seat, XP), LARGE)
    tally.add(_XP, experience)
    tally.add(_TALENTS, talents)
    if talents == FULL_SET:
        tally.add(_OVERFLOW, experience)
    if attack > 0:
        _describe_threats(world, seat, attack, strongest, tally)


def _describe_hand(hand: list[Obj], metal: i64, tally: Tally) -> i64:
    """Gives the metal in its resources."""
    resources: i64 = 0
    held: i64 = 0
    costs: i64 = 0
    best: i64 = 0
    has_prior = False
    for obj in hand:
        card = card_of(obj)
        if card.type_bit == RESOURCE:
            resources += min(card.melt.total, 10)
            continue
        cost = min(card.cost.total, 10)
        held += 1
        costs += cost
        if cost <= metal + 1:
            best = max(best, cost)
        if card.prior:
            tally.add(_HELD_PRIORS, 1)
            has_prior = has_prior or cost <= metal
        if card.type_bit == CREATURE:
            tally.add(_HELD_CREATURES, 1)
            tally.add(_HELD_ATTACK, min(card.printed(ATTACK), 10))
        elif card.type_bit == definitions.SPELL:
            tally.add(_HELD_SPELLS, 1)
    for index in range(len(HAND_STEPS)):
        tally.add(_HAND[index], min(held, HAND_STEPS[index]))
    tally.add(_HELD_COST, costs)
    tally.add(_BEST_PLAY, best)
    tally.add(_USEFUL_METAL, min(metal, costs))
    if has_prior:
        tally.add(_READY_PRIOR, 1)
    tally.add(_RESOURCES, resources)
    return resources


def _describe_creature(world: World, obj: Obj, tally: Tally) -> i64:
    """Gives its attack."""
    attack = min(max(stat_of(world, obj, ATTACK), 0), LARGE)
    health = min(max(rules_of(world).remaining(world, obj), 0), LARGE)
    tally.add(_CREATURES, 1)
    tally.add(_COST, min(obj.card.least_cost, 10))
    tally.add(_ATTACK, attack)
    tally.add(_HEALTH, health)
    tally.add(_EARLY_HEALTH, min(health, 4))
    tally.add(_DEFENSE, min(max(stat_of(world, obj, DEFENSE), 0), 10))
    tally.add(_STAYING_ATTACK, attack * min(health, 12) // 4)
    if stat_of(world, obj, definitions.LIFESTEAL):
        tally.add(_LIFESTEAL, attack)
    if not obj.flags & QUENCHED and stat_of(world, obj, definitions.TAUNT):
        tally.add(_TAUNTERS, health)
    if (
        stat_of(world, obj, definitions.REBIRTH)
        or stat_of(world, obj, definitions.INDESTRUCTIBLE)
        or stat_of(world, obj, definitions.TITAN)
    ):
        tally.add(_LASTING, attack)
    return attack


def _describe_other(obj: Obj, tally: Tally) -> None:
    type_bit = obj.card.type_bit
    if type_bit == definitions.CRUCIBLE and obj.flags & QUENCHED:
        tally.add(_QUENCHED_CRUCIBLE, 1)
    if type_bit & definitions.FIXTURES:
        return
    tally.add(_OTHERS, 1)
    tally.add(_OTHER_COST, min(obj.card.least_cost, 10))
    if type_bit & definitions.ARTIFACT:
        tally.add(_ARTIFACTS, 1)
        if obj.host != NOBODY:
            tally.add(_EQUIPPED, 1)
    elif type_bit & definitions.ACTIVE_SPELL:
        tally.add(_ACTIVE_SPELLS, 1)
    elif type_bit & (definitions.SCENARIO | definitions.LORE):
        tally.add(_PASSING, 1)


def _describe_threats(world: World, seat: i64, attack: i64, strongest: i64, tally: Tally) -> None:
    weakest: i64 = 1_000
    for other in range(world.config.players):
        if other != seat and not world.is_out(other):
            weakest = min(weakest, max(world.value(other, LIFE), 1))
    tally.add(_THREAT, min(10 * attack // weakest, 10))
    if attack >= weakest:
        tally.add(_LETHAL, 1)
    tally.add(_STRONGEST, strongest)
    prey: i64 = 0
    for obj in world.play:
        is_enemy = obj.controller != seat and obj.card.type_bit & CREATURE != 0
        if is_enemy and obj.card.printed(definitions.HEALTH) - obj.damage <= strongest:
            prey = max(prey, min(obj.card.printed(ATTACK) + obj.card.least_cost, LARGE))
    tally.add(_PREY, prey)
