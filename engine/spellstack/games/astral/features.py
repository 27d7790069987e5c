"""The numbers that describe a seat's position in Astral Masters, each with a guess at its worth."""

from typing import Final

from mypy_extensions import i64

from spellstack.ai.duel_features import DuelFeatures
from spellstack.ai.weights import Features, Tally
from spellstack.games.astral.definitions import ATTACK, CREATURE, HAND, LIFE, POWER, card_of
from spellstack.games.astral.mechanics.slots import creature_at
from spellstack.games.astral.rules import RULES
from spellstack.games.astral.turn import STEPS
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.world import World

POWER_STEPS: Final[list[i64]] = [2, 3, 4, 5, 6, 8, 30]
HAND_STEPS: Final[list[i64]] = [1, 2, 4, 7]
LARGE: Final[i64] = 50  # No number of a card counts for more, so that no pump is worth repeating.
MAX_HITS: Final[i64] = 8

FEATURES: Final = Features()
_SHARED: Final = DuelFeatures(FEATURES, STEPS, 25)
_POWER: Final = [FEATURES.add(f"power up to {step}", 200) for step in POWER_STEPS]
_HAND: Final = [FEATURES.add(f"cards in hand up to {step}", 120) for step in HAND_STEPS]
_HELD_CREATURES: Final = FEATURES.add("creatures in hand", 0)
_HELD_COST: Final = FEATURES.add("cost in hand, up to the power", 10)
_HELD_EXCESS: Final = FEATURES.add("cost in hand, beyond the power", 0)
_HELD_ATTACK: Final = FEATURES.add("attack in hand", 5)
_BEST_PLAY: Final = FEATURES.add("cost of the dearest card in reach", 30)
_NEXT_PLAY: Final = FEATURES.add("the same after a sacrifice", 30)
_BEST_CREATURE: Final = FEATURES.add("the same for a creature", 30)

_CREATURES: Final = FEATURES.add("creatures", 50)
_COST: Final = FEATURES.add("their cost", 30)
_ATTACK: Final = FEATURES.add("their attack", 80)
_LIFE: Final = FEATURES.add("their life", 20)
_EARLY_LIFE: Final = FEATURES.add("their life up to 5", 20)
_STAYING_ATTACK: Final = FEATURES.add("their attack times life, in tens", 20)
_STAYING_COST: Final = FEATURES.add("their cost times life, in tens", 10)
_OPEN_ATTACK: Final = FEATURES.add("attack in open lanes", 0)
_THREAT: Final = FEATURES.add("the same in tenths of the opponent's life", 30)
_LETHAL: Final = FEATURES.add("lethal attack", 300)
_WINNERS: Final = FEATURES.add("attack of creatures that will win their lanes", 30)
_VICTIMS: Final = FEATURES.add("attack and cost of those that they beat, over the hits", 30)
_KILLS: Final = FEATURES.add("creatures that kill with one hit", 30)
_HELD_OFF: Final = FEATURES.add("attack that is blocked, times the hits it needs", 5)


def describe(world: World, seat: i64, tally: Tally) -> None:
    _SHARED.describe(world, seat, tally)
    power = world.value(seat, POWER)
    for index in range(len(POWER_STEPS)):
        tally.add(_POWER[index], min(power, POWER_STEPS[index]))
    _describe_hand(world.cards(HAND, seat), power, tally)
    opponent = world.seat_after(seat)
    open_attack: i64 = 0
    for obj in world.play:
        if obj.controller != seat:
            continue
        attack, life = attack_of(world, obj), life_of(world, obj)
        tally.add(_CREATURES, 1)
        tally.add(_COST, card_of(obj).cost)
        tally.add(_ATTACK, attack)
        tally.add(_LIFE, life)
        tally.add(_EARLY_LIFE, min(life, 5))
        tally.add(_STAYING_ATTACK, attack * life // 10)
        tally.add(_STAYING_COST, card_of(obj).cost * life // 10)
        enemy = creature_at(world, opponent, obj.place)
        if enemy is None:
            open_attack += attack
            continue
        threat = attack_of(world, enemy)
        to_kill, to_die = hits_to_kill(attack, life_of(world, enemy)), hits_to_kill(threat, life)
        tally.add(_HELD_OFF, threat * min(to_kill, to_die))
        if to_kill == 1:
            tally.add(_KILLS, 1)
        if to_kill < to_die or (to_kill == to_die < MAX_HITS and seat == world.active):
            tally.add(_WINNERS, attack)
            tally.add(_VICTIMS, 2 * (threat + card_of(enemy).cost) // (to_kill + 1))
    their_life = max(world.value(opponent, LIFE), 1)
    tally.add(_OPEN_ATTACK, open_attack)
    tally.add(_THREAT, min(10 * open_attack // their_life, 10))
    if open_attack >= their_life:
        tally.add(_LETHAL, 1)


def _describe_hand(hand: list[Obj], power: i64, tally: Tally) -> None:
    held: i64 = len(hand)
    for index in range(len(HAND_STEPS)):
        tally.add(_HAND[index], min(held, HAND_STEPS[index]))
    best: i64 = 0
    following: i64 = 0
    creature: i64 = 0
    for obj in hand:
        cost = card_of(obj).cost
        tally.add(_HELD_COST, min(cost, power + 1))
        tally.add(_HELD_EXCESS, min(max(cost - power - 1, 0), 10))
        if cost <= power:
            best = max(best, cost)
        if cost <= power + 1:
            following = max(following, cost)
        if obj.card.type_bit == CREATURE:
            tally.add(_HELD_CREATURES, 1)
            tally.add(_HELD_ATTACK, min(obj.card.printed(ATTACK), 10))
            if cost <= power + 1:
                creature = max(creature, cost)
    tally.add(_BEST_PLAY, best)
    tally.add(_NEXT_PLAY, following)
    tally.add(_BEST_CREATURE, creature)


def attack_of(world: World, obj: Obj) -> i64:
    return min(max(stat_of(world, obj, ATTACK), 0), LARGE)


def life_of(world: World, obj: Obj) -> i64:
    return min(max(RULES.remaining(world, obj), 1), LARGE)


def hits_to_kill(attack: i64, life: i64) -> i64:
    if attack == 0:
        return MAX_HITS
    return min((life + attack - 1) // attack, MAX_HITS)
