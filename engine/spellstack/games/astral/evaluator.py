"""The evaluator that guides a search of Astral Masters."""

from typing import final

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
    MANA,
    POWER,
    TOUGHNESS,
    card_of,
)
from spellstack.games.astral.mechanics.slots import ChooseSlot, creature_at
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import value_of, verb_of
from spellstack.kernel.world import World


@final
class AstralEvaluator(FittedJudge):
    def __init__(self) -> None:
        super().__init__(features.FEATURES)
        self.horizon, self.iterations = 7, 1_200
        self.cost = 15
        self.damage = 85
        self.low_life_damage = 150
        self.wound = 45
        self.play = 600
        self.play_cost = 150
        self.spell_threshold = 300
        self.ability_threshold = 80
        self.attack: i64 = 125  # What each point of it adds to a card's worth,
        self.summoned_attack: i64 = 20  # and to the appeal of summoning it.

        # The appeal of an open lane, for each
        self.open_lane: i64 = 130  # point of attack,
        self.finish: i64 = 100  # tenth of the opponent's life that this takes,
        self.shelter: i64 = 30  # and ability that is safer there.
        # That of an opposed lane, for each
        self.block: i64 = 190  # point of attack that is stopped,
        self.long_block: i64 = 10  # the same for each turn that this lasts,
        self.rescue: i64 = 100  # the same for each tenth of our life that their attack takes,
        self.victory: i64 = 80  # percent of the enemy's worth, over the hits that kill it,
        self.defeat: i64 = 80  # and percent of our creature's, likewise.
        self.neighbour: i64 = 20  # That of any lane, for each creature beside it.

        # The appeal of a sacrifice: at first, and then for each
        self.sacrifice: i64 = -80
        self.sacrifice_per_power: i64 = -80  # point of power,
        self.sacrifice_per_card: i64 = 440  # other card in hand,
        self.sacrifice_per_need: i64 = 350  # and point that the dearest of those is out of reach.
        # What speaks for keeping a card: being the best play of this turn, being a spell, and each
        self.keep_best: i64 = 400
        self.keep_spell: i64 = 150
        self.keep_cost: i64 = 50  # point of its cost,
        self.keep_excess: i64 = -100  # point of that which is out of reach,
        self.keep_attack: i64 = 30  # point of attack,
        self.keep_life: i64 = 10  # point of life,
        self.keep_ability: i64 = 40  # and ability.

        self.tuned = ["permanent", "cost", "toughness", "attack", "damage", "low_life_damage"]
        self.tuned += ["wound", "play", "play_cost", "spell_threshold", "ability_threshold"]
        self.tuned += ["summoned_attack", "open_lane", "finish", "shelter", "block", "long_block"]
        self.tuned += ["rescue", "victory", "defeat", "neighbour", "sacrifice"]
        self.tuned += ["sacrifice_per_power", "sacrifice_per_card", "sacrifice_per_need"]
        self.tuned += ["keep_best", "keep_spell", "keep_cost", "keep_excess", "keep_attack"]
        self.tuned += ["keep_life", "keep_ability"]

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

    def rate_card(self, world: World, obj: Obj) -> i64:
        return super().rate_card(world, obj) + self.summoned_attack * obj.card.printed(ATTACK)

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        if isinstance(choice, ChooseSlot):
            return self._rate_slot(world, world.get(frame.source), value_of(option))
        return super().rate_answer(world, frame, choice, option)

    def _rate_sacrifice(self, world: World, given: Obj) -> i64:
        seat, card = world.asked, card_of(given)
        power, mana = world.value(seat, POWER), world.value(seat, MANA) + 1
        total = self.sacrifice + self.sacrifice_per_power * power
        need: i64 = 0
        is_best = card.cost <= mana
        for obj in world.cards(HAND, seat):
            if obj is not given:
                cost = card_of(obj).cost
                total += self.sacrifice_per_card
                need = max(need, cost - power)
                if card.cost <= cost <= mana and obj.card.type_bit == CREATURE:
                    is_best = False
        if total + self.sacrifice_per_need * need <= 0:
            return AVOID
        keep = self.keep_cost * card.cost + self.keep_excess * max(card.cost - power - 1, 0)
        keep += self.keep_attack * card.printed(ATTACK) + self.keep_life * card.printed(TOUGHNESS)
        keep += self.keep_ability * len(card.abilities)
        if card.type_bit != CREATURE:
            keep += self.keep_spell
        elif is_best:
            keep += self.keep_best
        return URGENT - min(keep, URGENT // 2)

    def _rate_slot(self, world: World, summoned: Obj, slot: i64) -> i64:
        seat = world.asked
        opponent = world.seat_after(seat)
        attack = min(summoned.card.printed(ATTACK), features.LARGE)
        ours, theirs = max(world.value(seat, LIFE), 1), max(world.value(opponent, LIFE), 1)
        appeal: i64 = 0
        for obj in world.play:
            if obj.controller == seat and (obj.place == slot - 1 or obj.place == slot + 1):
                appeal += self.neighbour
        enemy = creature_at(world, opponent, slot)
        if enemy is None:
            through = attack + _open_attack(world, seat)
            if through >= theirs:
                return LETHAL
            appeal += self.finish * (10 * through // theirs) * attack // 10
            return appeal + self.open_lane * attack + self.shelter * len(summoned.card.abilities)
        threat = features.attack_of(world, enemy)
        to_kill = features.hits_to_kill(attack, features.life_of(world, enemy))
        to_die = features.hits_to_kill(threat, max(summoned.card.printed(TOUGHNESS), 1))
        appeal += self.block * threat * min(100 * theirs // ours, 1_000) // 100
        appeal += self.long_block * threat * min(to_kill, to_die)
        appeal += self.rescue * threat * min(10 * _open_attack(world, opponent) // ours, 10) // 10
        if to_kill <= to_die:
            return appeal + self.victory * self.card_worth(world, enemy) // (100 * to_kill)
        return appeal - self.defeat * self.card_worth(world, summoned) // (100 * to_die)


def _open_attack(world: World, seat: i64) -> i64:
    """By the printed numbers, which are quicker to read."""
    blocked: i64 = 0
    for obj in world.play:
        if obj.controller != seat:
            blocked |= 1 << obj.place
    total: i64 = 0
    for obj in world.play:
        if obj.controller == seat and (blocked >> obj.place) & 1 == 0:
            total += obj.card.printed(ATTACK)
    return total
