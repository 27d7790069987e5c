"""The default evaluator, for any game of life, cards and creatures."""

from typing import Final

from mypy_extensions import i64, mypyc_attr

from spellstack.ai.evaluator import Evaluator, subject_of
from spellstack.effects.abilities.actions import ACTIVATE, ability_frame, play_frame
from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.prices import ChooseX, Payment
from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import Local
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.rules import DESTROYED, rules_of
from spellstack.effects.syntax.parts import HARM, HELP, Things
from spellstack.effects.verbs.damage import Damage, Heal
from spellstack.effects.verbs.removal import Destroy, Sacrifice
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import (
    NOBODY,
    PASS,
    PLAY,
    STACK,
    is_object,
    is_seat,
    pile_of,
    value_of,
    verb_of,
)
from spellstack.kernel.world import World

# Passing has an appeal of 0.
AVOID: Final[i64] = -1_000
URGENT: Final[i64] = 10_000  # For what costs nothing and may open up more.
LETHAL: Final[i64] = 100_000

LOW_LIFE: Final[i64] = 15
AMPLE_HAND: Final[i64] = 3


@mypyc_attr(allow_interpreted_subclasses=True)
class CardJudge(Evaluator):
    """It reads cards' numbers and programs, and so serves for cards that it has never met."""

    def __init__(self) -> None:
        super().__init__()
        self.tempo: i64 = 500  # The worth of being the one whose turn begins,
        # and of each
        self.life: i64 = 60
        self.low_life: i64 = 180  # more for each of the last LOW_LIFE points,
        self.card: i64 = 300  # card in hand,
        self.scarce_card: i64 = 100  # more for each of the first AMPLE_HAND,
        self.permanent: i64 = 50
        self.cost: i64 = 150  # point of a permanent's cost,
        self.toughness: i64 = 50  # and point of damage that it can still take.

        # The appeal of each
        self.damage: i64 = 60  # point of damage to a player,
        self.low_life_damage: i64 = 100  # more for each that leaves them below LOW_LIFE,
        self.wound: i64 = 60  # percent of a creature's worth, for wounds that do not kill,
        self.play: i64 = 300  # card whose effect it cannot weigh,
        self.play_cost: i64 = 200  # and point of that card's cost.
        self.spell_threshold: i64 = 50  # What a spell must gain to be played,
        self.ability_threshold: i64 = 0  # and an ability.

    # Worth

    def worth(self, world: World, seat: i64) -> i64:
        rules = rules_of(world)
        life = world.value(seat, rules.life)
        held: i64 = len(world.cards(rules.hand, seat))
        total = self.life * life + self.low_life * min(life, LOW_LIFE)
        total += self.card * held + self.scarce_card * min(held, AMPLE_HAND)
        if seat == world.active:
            total += self.tempo
        for obj in world.play:
            if obj.controller == seat:
                total += self.card_worth(world, obj)
        return total

    def life_to_take(self, world: World, seat: i64) -> i64:
        total: i64 = 0
        for other in range(world.config.players):
            if other != seat and not world.is_out(other):
                total += world.value(other, rules_of(world).life)
        return total

    def card_worth(self, world: World, obj: Obj) -> i64:
        """The worth of a card in play."""
        rules = rules_of(world)
        total = self.permanent + self.cost * obj.card.least_cost
        if rules.is_mortal(obj):
            total += self.toughness * max(rules.remaining(world, obj), 0)
        return total

    def trials(self, world: World, option: i64) -> i64:
        if world.frames and isinstance(open_choice(world.frames[-1]), Payment):
            return 0
        return 1

    def is_ranked_well(self, world: World, option: i64) -> bool:
        is_target = isinstance(open_choice(world.frames[-1]), ChooseTargets)
        return is_target and is_object(value_of(option)) and pile_of(value_of(option)) == PLAY

    # Appeal

    def appeal(self, world: World, option: i64) -> i64:
        if option == PASS:
            return 0
        if not world.frames:
            return self.rate_action(world, option)
        frame = world.frames[-1]
        return self.rate_answer(world, frame, open_choice(frame), option)

    def rate_action(self, world: World, option: i64) -> i64:
        """For what a seat with priority can do."""
        if verb_of(option) == ACTIVATE:
            return self.rate_ability(world, ability_frame(world, value_of(option)))
        obj = subject_of(world, option)
        if obj is None or obj.card.program is None or pile_of(obj.ref) == PLAY:
            return 1
        return self.rate_card(world, obj)

    def rate_card(self, world: World, obj: Obj) -> i64:
        default = self.play + self.play_cost * obj.card.least_cost
        appeal = self.rate_play(world, play_frame(world.asked, obj), default)
        if obj.card.permanent and appeal > 0:
            return default
        return appeal - self.spell_threshold

    def rate_ability(self, world: World, frame: Frame) -> i64:
        if _is_among(world, frame, world.stack):
            return AVOID  # See what comes of one use before the next.
        deals_damage = any(isinstance(op, Damage) for op in frame.program.ops)
        if not deals_damage and _is_among(world, frame, world.resolved):
            return AVOID  # It may be free, and do nothing.
        return self.rate_play(world, frame, self.ability_threshold + 1) - self.ability_threshold

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        """For any other question."""
        if isinstance(choice, ChooseTargets):
            return self.rate_target(world, frame, choice, value_of(option))
        if isinstance(choice, Pick):
            return self.rate_pick(world, choice.intent(), value_of(option))
        if isinstance(choice, ChooseX):
            return value_of(option)
        return 1

    def rate_play(self, world: World, draft: Frame, default: i64) -> i64:
        """What a play gains by its best targets, damage and destruction; with none, `default`."""
        total: i64 = 0
        weighed = False
        for op in draft.program.ops:
            if isinstance(op, ChooseX):
                draft.set_one(op.slot, op.most(world, draft))
            elif isinstance(op, ChooseTargets):
                if op.mode_slot == NOBODY:
                    total += self.rate_best_target(world, draft, op)
                    weighed = True
            elif isinstance(op, CardCost):
                total += self._rate_least_loss(world, draft, op)
            elif isinstance(op, Damage):
                if not isinstance(op.on, Local):
                    damage = op.amount.value(world, draft)
                    for ref in op.on.select(world, draft):
                        total += self.rate_damage(world, ref, damage)
                    weighed = True
            elif isinstance(op, (Destroy, Sacrifice)) and not isinstance(op.on, Local):
                for ref in op.on.select(world, draft):
                    total += self.rate_pick(world, HARM, ref)
                weighed = True
        if weighed:
            return total
        return total + default

    def rate_best_target(self, world: World, draft: Frame, choice: ChooseTargets) -> i64:
        """It also aims the draft there, since a later target's appeal may depend on it."""
        best = AVOID
        target: i64 = NOBODY
        for ref in choice.candidates(world, draft):
            appeal = self.rate_target(world, draft, choice, ref)
            if appeal > best:
                best, target = appeal, ref
        if target != NOBODY:
            draft.set_one(choice.slot, target)
        return best

    def _rate_least_loss(self, world: World, draft: Frame, cost: CardCost) -> i64:
        best = -LETHAL
        for ref in cost.candidates(world, draft):
            best = max(best, self.rate_pick(world, HARM, ref))
        return best

    def rate_target(self, world: World, frame: Frame, choice: ChooseTargets, ref: i64) -> i64:
        if not is_seat(ref) and is_aimed_at(world, ref):
            return AVOID
        for op in frame.program.ops:
            if isinstance(op, Damage) and _is_local(op.on, choice.slot):
                return self.rate_damage(world, ref, op.amount.value(world, frame))
            if isinstance(op, Heal) and _is_local(op.on, choice.slot):
                healed = world.find(ref)
                if healed is not None and healed.controller == world.asked:
                    return self.toughness * min(op.amount.value(world, frame), healed.damage)
        return self.rate_pick(world, choice.intent(), ref)

    def rate_damage(self, world: World, ref: i64, damage: i64) -> i64:
        rules = rules_of(world)
        if is_seat(ref):
            life = world.value(ref, rules.life)
            if damage >= life:
                return _loss_appeal(world, ref, LETHAL)
            late = max(min(life, LOW_LIFE) - (life - damage), 0)
            return _loss_appeal(world, ref, self.damage * damage + self.low_life_damage * late)
        obj = world.find(ref)
        if obj is None or damage <= 0 or not rules.is_mortal(obj):
            return 0
        if rules.resists(world, obj, DESTROYED, False):
            return 0
        loss = self.card_worth(world, obj)
        left = rules.remaining(world, obj)
        if damage < left:
            loss = loss * self.wound // 100 * (100 * damage // left) // 100
        return _loss_appeal(world, obj.controller, loss)

    def rate_pick(self, world: World, intent: str, ref: i64) -> i64:
        """For a thing that is picked, when all that is known is whether that harms or helps it."""
        obj = world.find(ref)
        side = ref
        stake = self.play
        if obj is not None:
            side = obj.controller
            stake = self._stake_in(world, obj)
        if intent == HARM:
            return _loss_appeal(world, side, stake)
        if intent == HELP:
            return -_loss_appeal(world, side, stake // 2)
        return stake // 2

    def _stake_in(self, world: World, obj: Obj) -> i64:
        if pile_of(obj.ref) == PLAY:
            return self.card_worth(world, obj)
        if pile_of(obj.ref) == STACK and obj.flags & ABILITY:
            return self.play
        return self.play + self.play_cost * obj.card.least_cost


def is_aimed_at(world: World, ref: i64) -> bool:
    """Whether the asked seat has an item on the stack that targets a thing."""
    world.effort += len(world.stack)
    for item in world.stack:
        frame = item.frame
        if frame is not None and item.controller == world.asked and ref in frame.targets():
            return True
    return False


def _is_among(world: World, ability: Frame, items: list[Obj]) -> bool:
    source = ability.source
    world.effort += len(items)
    for item in items:
        frame = item.frame
        if frame is not None and frame.program is ability.program and frame.source == source:
            return True
    return False


def _is_local(things: Things, slot: i64) -> bool:
    return isinstance(things, Local) and things.slot == slot


def _loss_appeal(world: World, seat: i64, loss: i64) -> i64:
    """A seat's loss, as the asked seat sees it."""
    if seat == world.asked:
        return -loss
    return loss
