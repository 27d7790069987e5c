"""The evaluator that guides a search of Metamancers."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, URGENT, is_aimed_at
from spellstack.ai.weights import FittedJudge, Tally
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.syntax.parts import HARM
from spellstack.effects.verbs.control import Attach
from spellstack.games.metamancers import features
from spellstack.games.metamancers.actions import ATTACK_WITH, MELT_CARD, TAUNT_WITH, is_main_phase
from spellstack.games.metamancers.definitions import (
    ARTIFACT,
    ATTACK,
    CREATURE,
    DECK,
    DEFENSE,
    FIXTURES,
    HAND,
    LIFE,
    METALS,
    PLAYED_FROM_HAND,
    QUENCHED,
    RESOURCE,
    SPELL,
    XP,
    card_of,
)
from spellstack.games.metamancers.effects.hidden_cards import ChooseDeckOrder
from spellstack.games.metamancers.mechanics.combat import ATTACKING, TAUNTING
from spellstack.games.metamancers.mechanics.melting import MELT, ChooseMetal
from spellstack.games.metamancers.mechanics.payment import PayMetals, molten
from spellstack.games.metamancers.mechanics.talents import BuyTalents, Overflow
from spellstack.games.metamancers.turn import END, ChooseStarter
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import STACK, capped, is_seat, pile_of, value_of, verb_of
from spellstack.kernel.world import World

AMPLE_METAL: Final[i64] = 6


@final
class MetamancersEvaluator(FittedJudge):
    def __init__(self) -> None:
        super().__init__(features.FEATURES)
        self.horizon, self.iterations = 7, 800
        self.toughness = 25
        self.damage = 30
        self.low_life_damage = 45
        self.wound = 80
        self.play = 800
        self.play_cost = 320
        self.spell_threshold = 130

        # What a card's worth gains for each
        self.attack: i64 = 100  # point of attack,
        self.talent: i64 = 320  # and point of experience that it cost.

        # The appeal of melting a card that could be played: at first, and then for each
        self.melt: i64 = -210
        self.melt_per_cost: i64 = -20  # point of its cost,
        self.melt_per_card: i64 = 10  # other card in hand,
        self.melt_per_reach: i64 = 220  # point of the dearest of those that it brings in reach,
        self.melt_per_ability: i64 = 220  # ability that waits for a melt,
        self.melt_per_metal: i64 = -20  # metal that is molten already,
        self.melt_per_yield: i64 = 30  # and metal that it gives.
        self.melt_creature: i64 = -60  # More for a creature,
        self.melt_spell: i64 = 40  # and for a spell.

        self.creature: i64 = 100  # The appeal of playing one, beside that of any card.
        self.first_play: i64 = 100  # That of a spell, when it earns experience (M44).
        self.race: i64 = 20  # That of damage to a player, for each creature that we have.
        self.prior_threshold: i64 = 260  # What a prior must gain, or it waits for the opponent.
        self.shielding: i64 = 80  # Percent: how much a taunter cares for what it shields.
        self.tuned = ["permanent", "cost", "toughness", "attack", "damage", "low_life_damage"]
        self.tuned += ["wound", "play", "play_cost", "spell_threshold", "ability_threshold"]
        self.tuned += ["melt", "melt_per_cost", "melt_per_card", "melt_per_reach"]
        self.tuned += ["melt_per_ability", "melt_per_metal", "melt_per_yield", "melt_creature"]
        self.tuned += ["melt_spell", "creature", "first_play", "race", "prior_threshold"]
        self.tuned += ["shielding"]

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        features.describe(world, seat, tally)

    def trials(self, world: World, option: i64) -> i64:
        """No feature tells one metal from another."""
        if world.frames and isinstance(open_choice(world.frames[-1]), ChooseMetal):
            return 0
        return super().trials(world, option)

    def card_worth(self, world: World, obj: Obj) -> i64:
        if obj.card.type_bit & FIXTURES:
            return self.talent * card_of(obj).xp
        total = super().card_worth(world, obj)
        if obj.card.type_bit & CREATURE:
            total += self.attack * max(stat_of(world, obj, ATTACK), 0)
        return total

    # Appeal

    def rate_action(self, world: World, option: i64) -> i64:
        verb, ref = verb_of(option), value_of(option)
        if verb == MELT_CARD:
            return self._rate_melting(world, world.get(ref))
        if verb == ATTACK_WITH:
            return self.rate_play(world, ATTACKING.start(world.asked, ref), 0)
        if verb == TAUNT_WITH:
            return self.rate_play(world, TAUNTING.start(world.asked, ref), 0)
        return super().rate_action(world, option)

    def rate_card(self, world: World, obj: Obj) -> i64:
        appeal = super().rate_card(world, obj)
        for ability in obj.card.abilities:
            if ability.channel == MELT.after and appeal > 0:
                return 2 * URGENT  # Before anything is melted.
        if obj.card.type_bit & CREATURE:
            appeal += self.creature
        elif world.value(world.asked, PLAYED_FROM_HAND) == 0:
            appeal += self.first_play
        if card_of(obj).prior and (world.active == world.asked or world.step is not END):
            return appeal - self.prior_threshold  # In the opponent's turn it earns XP (M44).
        return appeal

    def rate_ability(self, world: World, frame: Frame) -> i64:
        source = world.find(frame.source)
        if source is not None and source.card.type_bit == ARTIFACT:
            bearer = source.host
            is_equipped = is_seat(bearer) or world.find(bearer) is not None
            equips = any(isinstance(op, Attach) for op in frame.program.ops)
            if not is_main_phase(world, world.asked) or (is_equipped and equips):
                return AVOID
        return super().rate_ability(world, frame)

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        value = value_of(option)
        if isinstance(choice, ChooseMetal):
            return _shortage(world, value)
        if isinstance(choice, PayMetals):
            return -_shortage(world, value)
        if isinstance(choice, ChooseStarter):
            return int(value == world.asked)
        if isinstance(choice, BuyTalents):
            return URGENT - card_of(world.get(value)).xp
        if isinstance(choice, ChooseDeckOrder):
            return _rate_sorting(world, world.get(value), choice.up_to)
        if isinstance(choice, Overflow):
            damage = world.value(world.asked, XP) * world.config.options["overflow_damage"]
            return self.rate_damage(world, value, capped(damage))
        return super().rate_answer(world, frame, choice, option)

    def rate_target(self, world: World, frame: Frame, choice: ChooseTargets, ref: i64) -> i64:
        if frame.program is ATTACKING:
            return self._rate_combat(world, world.get(frame.source), ref)
        if frame.program is TAUNTING:
            return self._rate_taunt(world, world.get(frame.source), world.get(ref))
        return super().rate_target(world, frame, choice, ref)

    def rate_damage(self, world: World, ref: i64, damage: i64) -> i64:
        appeal = super().rate_damage(world, ref, damage)
        if world.config.players > 2 and is_seat(ref) and appeal > 0:
            return appeal - _weaker_opponents(world, ref)
        return appeal

    def rate_pick(self, world: World, intent: str, ref: i64) -> i64:
        appeal = super().rate_pick(world, intent, ref)
        if world.config.players == 2:
            return appeal
        if is_seat(ref):
            return appeal - _weaker_opponents(world, ref)
        if intent == HARM and pile_of(ref) == STACK and _is_between_others(world, world.get(ref)):
            return AVOID
        return appeal

    def _rate_combat(self, world: World, attacker: Obj, ref: i64) -> i64:
        appeal = self.rate_damage(world, ref, stat_of(world, attacker, ATTACK))
        defender = world.find(ref)
        if defender is None:
            appeal += self._rate_racing(world, attacker, ref)
        else:
            appeal += self.rate_damage(world, attacker.ref, stat_of(world, defender, DEFENSE))
        return appeal

    def _rate_racing(self, world: World, attacker: Obj, victim: i64) -> i64:
        """An attack on a player is worth more when others can follow it."""
        if victim == world.asked or not is_seat(victim):
            return 0
        count: i64 = 0
        ready: i64 = 0
        for obj in world.play:
            if obj.controller == attacker.controller and obj.card.type_bit & CREATURE:
                count += 1
                if not obj.flags & QUENCHED:
                    ready += obj.card.printed(ATTACK)
        if ready >= world.value(victim, LIFE):
            return URGENT // 2
        return self.race * min(count, 5) * attacker.card.printed(ATTACK) // 4

    def _rate_taunt(self, world: World, taunter: Obj, item: Obj) -> i64:
        frame = item.frame
        if frame is None or frame.program is not ATTACKING or is_aimed_at(world, item.ref):
            return AVOID
        attacker = world.find(frame.source)
        targets = frame.targets()
        if attacker is None or not targets:
            return AVOID
        spared = self.shielding * self._rate_combat(world, attacker, targets[0]) // 100
        return self._rate_combat(world, attacker, taunter.ref) - spared

    def _rate_melting(self, world: World, melted: Obj) -> i64:
        card = card_of(melted)
        if card.type_bit == RESOURCE:
            return URGENT + card.melt.total
        metal = molten(world, world.asked)
        total = self.melt + self.melt_per_cost * card.cost.total
        total += self.melt_per_metal * min(metal, 10) + self.melt_per_yield * card.melt.total
        if card.type_bit == CREATURE:
            total += self.melt_creature
        elif card.type_bit == SPELL:
            total += self.melt_spell
        reached: i64 = 0
        for obj in world.cards(HAND, world.asked):
            if obj is not melted:
                total += self.melt_per_card
                cost = card_of(obj).cost.total
                if metal < cost <= metal + card.melt.total:
                    reached = max(reached, cost)
        total += self.melt_per_ability * _melt_abilities(world, world.asked)
        return total + self.melt_per_reach * reached


def _weaker_opponents(world: World, victim: i64) -> i64:
    """Other things being equal, the weakest goes first: one who is out deals no more damage."""
    health = world.value(victim, LIFE)
    count: i64 = 0
    for seat in world.seats_from(world.asked):
        if seat != world.asked and world.value(seat, LIFE) < health:
            count += 1
    return count


def _is_between_others(world: World, item: Obj) -> bool:
    """Whether one opponent aims it at another, and so does the asked seat's work."""
    frame = item.frame
    if frame is None or item.controller == world.asked:
        return False
    found = False
    for ref in frame.targets():
        side: i64 = ref
        if not is_seat(ref):
            obj = world.find(ref)
            if obj is None:
                continue
            side = obj.controller
        if side == world.asked:
            return False
        found = found or side != item.controller
    return found


def _melt_abilities(world: World, seat: i64) -> i64:
    count: i64 = 0
    for hook in world.hooks[MELT.after]:
        if hook.frame.controller == seat:
            count += 1
    return count


def _shortage(world: World, metal: i64) -> i64:
    """How much more of a metal the hand asks for than there is, if the deck has a use for it."""
    seat = world.asked
    short = -world.value(seat, METALS[metal])
    for obj in world.cards(HAND, seat):
        short += card_of(obj).cost.named[metal]
    for obj in world.cards(DECK, seat):
        if card_of(obj).cost.named[metal]:
            return URGENT + short
    return short


def _rate_sorting(world: World, obj: Obj, to_bottom: bool) -> i64:
    """A resource is a good draw only for one who is short of metal."""
    is_rich = molten(world, obj.owner) >= AMPLE_METAL
    is_good = is_rich != (obj.card.type_bit == RESOURCE)
    if (is_good == (obj.owner == world.asked)) == to_bottom:
        return -1
    return 1
