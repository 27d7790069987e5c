"""The evaluator that guides a search of Astral Masters."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, LETHAL, URGENT
from spellstack.ai.weights import FittedJudge, Tally
from spellstack.games.astral import features
from spellstack.games.astral.actions import SACRIFICE_CARD
from spellstack.games.astral.definitions import (
    ATTACK,
    CREATURE,
    HAND,
    LIFE,
    POWER,
    TOUGHNESS,
    card_of,
)
from spellstack.games.astral.mechanics.slots import ChooseSlot, creature_at
from spellstack.games.astral.rules import RULES
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import value_of, verb_of
from spellstack.kernel.world import World

AMPLE_POWER: Final[i64] = 5
ENDLESS: Final[i64] = 1_000_000_000


@final
class AstralEvaluator(FittedJudge):
    def __init__(self) -> None:
        super().__init__(features.FEATURES)
        self.cost = 15
        self.damage = 100
        self.low_life_damage = 150
        self.wound = 50
        self.play = 770
        self.play_cost = 100
        self.spell_threshold = 320
        self.ability_threshold = 80

        self.attack: i64 = 120  # What each point of it adds to a card's worth.

        # The appeal of a lane, for each
        self.open_lane: i64 = 130  # point of attack that gets through,
        self.block: i64 = 170  # point that is stopped,
        self.duel: i64 = 80  # percent of the worth of whichever dies, over the hits it takes,
        self.neighbour: i64 = 20  # and creature beside it.

        # The appeal of a sacrifice: at first, and then for each
        self.sacrifice: i64 = -80
        self.sacrifice_per_power: i64 = -80  # point of power,
        self.sacrifice_per_card: i64 = 410  # other card in hand,
        self.sacrifice_per_need: i64 = 340  # and point that the dearest of those is out of reach.
        self.tuned = ["permanent", "cost", "toughness", "attack", "damage", "low_life_damage"]
        self.tuned += ["wound", "play", "play_cost", "spell_threshold", "ability_threshold"]
        self.tuned += ["open_lane", "block", "duel", "neighbour", "sacrifice"]
        self.tuned += ["sacrifice_per_power", "sacrifice_per_card", "sacrifice_per_need"]

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        features.describe(world, seat, tally)

    def is_ranked_well(self, world: World, option: i64) -> bool:
        is_slot = isinstance(open_choice(world.frames[-1]), ChooseSlot)
        return is_slot or super().is_ranked_well(world, option)

    def card_worth(self, world: World, obj: Obj) -> i64:
        return super().card_worth(world, obj) + self.attack * max(stat_of(world, obj, ATTACK), 0)

    def rate_action(self, world: World, option: i64) -> i64:
        if verb_of(option) == SACRIFICE_CARD:
            return self._rate_sacrifice(world, world.get(value_of(option)))
        return super().rate_action(world, option)

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        if isinstance(choice, ChooseSlot):
            return self._rate_slot(world, world.get(frame.source), value_of(option))
        return super().rate_answer(world, frame, choice, option)

    def _rate_sacrifice(self, world: World, given: Obj) -> i64:
        power = world.value(world.asked, POWER)
        total = self.sacrifice + self.sacrifice_per_power * power
        need: i64 = 0
        for obj in world.cards(HAND, world.asked):
            if obj is not given:
                total += self.sacrifice_per_card
                need = max(need, card_of(obj).cost - power)
        if total + self.sacrifice_per_need * need <= 0:
            return AVOID
        # Keep what costs about as much as there will soon be, and creatures before spells.
        misfit = card_of(given).cost - max(power + 1, AMPLE_POWER - 1)
        appeal = URGENT + 2 * max(misfit, -misfit)
        if given.card.type_bit != CREATURE:
            appeal += 3
        return appeal

    def _rate_slot(self, world: World, summoned: Obj, slot: i64) -> i64:
        seat = world.asked
        opponent = world.seat_after(seat)
        attack, life = summoned.card.printed(ATTACK), summoned.card.printed(TOUGHNESS)
        appeal: i64 = 0
        for obj in world.play:
            if obj.controller == seat and (obj.place == slot - 1 or obj.place == slot + 1):
                appeal += self.neighbour
        enemy = creature_at(world, opponent, slot)
        if enemy is None:
            if attack >= world.value(opponent, LIFE):
                return LETHAL
            return appeal + self.open_lane * attack
        threat = max(stat_of(world, enemy, ATTACK), 0)
        ours, theirs = max(world.value(seat, LIFE), 1), world.value(opponent, LIFE)
        appeal += self.block * threat * min(100 * theirs // ours, 1_000) // 100
        to_kill = _hits_to_kill(attack, RULES.remaining(world, enemy))
        to_die = _hits_to_kill(threat, life)
        if to_kill <= to_die:
            return appeal + self.duel * self.card_worth(world, enemy) // (100 * to_kill)
        return appeal - self.duel * self.card_worth(world, summoned) // (100 * to_die)


def _hits_to_kill(attack: i64, life: i64) -> i64:
    if attack <= 0:
        return ENDLESS
    return max((life + attack - 1) // attack, 1)
