"""The evaluator that guides the bots in Mage Master. A turn is worth 100."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, LETHAL, URGENT
from spellstack.ai.evaluator import POINTLESS
from spellstack.ai.weights import Tally
from spellstack.effects.abilities.actions import ACTIVATE, ability_frame
from spellstack.effects.abilities.prices import Payment
from spellstack.effects.queries.targets import ChooseMode, ChooseTargets
from spellstack.games.magemaster import actions, definitions, features, turn
from spellstack.games.magemaster.definitions import MageCard, card_of
from spellstack.games.magemaster.effects.places import ChooseHex
from spellstack.games.magemaster.heuristics import fights
from spellstack.games.magemaster.heuristics.belongings import AMPLE_GOLD, Appraiser
from spellstack.games.magemaster.heuristics.journey import Journey
from spellstack.games.magemaster.heuristics.quest import Quest, is_death_final
from spellstack.games.magemaster.heuristics.routes import TURN
from spellstack.games.magemaster.heuristics.uses import Use
from spellstack.games.magemaster.mechanics import inventory, players
from spellstack.games.magemaster.mechanics.casting import casting_frame
from spellstack.games.magemaster.mechanics.movement import ChooseDestination
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import MAX_AMOUNT, NOBODY, PASS, is_seat, value_of, verb_of
from spellstack.kernel.world import World

MAX_PLAYS: Final[i64] = 30  # In a turn. An author's card may be free, and not do what it seems to.


@final
class MageMasterEvaluator(Appraiser):
    def __init__(self) -> None:
        super().__init__(features.FEATURES)
        self.horizon, self.trust, self.iterations = 4, 100, 48
        # All the options of a question share one journey.
        self._last: tuple[list[i64], Journey | None] = (EMPTY, None)

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        quest = Quest(world, seat)
        features.describe(world, quest, sum([self.keeping(quest, o) for o in quest.held]), tally)

    def life_to_take(self, world: World, seat: i64) -> i64:
        return MAX_AMOUNT

    def trials(self, world: World, option: i64) -> i64:
        """What a card does is tried, unless it helps a move, draws, or is one of several shots."""
        draft = world.frames[-1] if world.frames else _draft_of(world, option)
        if draft is None:
            return int(option == PASS or verb_of(option) == actions.ATTACK_PLAYER)
        if world.frames and isinstance(open_choice(draft), (ChooseHex, Payment)):
            return 0
        if not (draft.program.voluntary and draft.drafting()):
            return int(draft.program.card != "")
        quest = Quest(world, world.asked)
        use = _use_of(world, quest, draft)
        if use.draws or _is_before_draw(world):
            return int(use.ends_game)
        victim = self._victim_of(world, quest, use)
        if victim == NOBODY:
            return 1
        return int(fights.life_of(world, victim) <= fights.damage_to(world, quest, use, victim))

    def rate_action(self, world: World, option: i64) -> i64:
        verb, seat = verb_of(option), world.asked
        if verb in (actions.ABANDON, actions.ATTACK_PLAYER):
            return 1 if verb == actions.ABANDON else AVOID
        if world.stack and world.stack[-1].controller == seat and not world.stack[-1].card.neutral:
            return POINTLESS  # See what comes of one play before the next.
        quest, draft = Quest(world, seat), _draft_of(world, option)
        if draft is not None:
            is_fresh = world.value(seat, world.rules.plays) < MAX_PLAYS
            return self._rate_using(world, quest, draft) if is_fresh else POINTLESS
        card = card_of(world.get(value_of(option)))
        if verb == actions.BUY:
            gain = self.buying(world, quest, card)
        elif verb == actions.EQUIP:
            gain = self.wearing(quest, card)
        elif verb == actions.UNEQUIP:
            gain = -self.each(quest, card)
        else:  # A visit comes last, since it may take the tools.
            gain = int(card.role != definitions.SCHOOL or quest.gold > quest.owed + AMPLE_GOLD // 2)
        return gain if gain > 0 else POINTLESS

    def _rate_using(self, world: World, quest: Quest, draft: Frame) -> i64:
        """AVOID leaves it to a trial."""
        seat, use, source = quest.seat, _use_of(world, quest, draft), world.find(draft.source)
        supply = use.card if source is None else card_of(source)
        supply = cast(MageCard, world.config.cards.get(supply.ingredient, supply))
        cost = max(self.each(quest, supply), 1)
        is_dealing = seat == world.active and world.step is turn.DEAL and not world.stack
        if use.ends_game:
            return AVOID
        if _is_before_draw(world) or use.reach:
            gain: i64 = 0
            if _is_before_draw(world) and seat == world.active and use.is_aid():
                gain = self._journey(world, quest).aid(use) - cost * self.thrift // 100
            return gain if gain > 0 else POINTLESS
        if use.draws:
            if not is_dealing or quest.analysis.map.terrain[quest.place].deck is None:
                return POINTLESS
            journey = self._journey(world, quest)
            return journey.drawing(quest.place, quest.health, cost // max(self.shot, 1)) - cost
        victim = self._victim_of(world, quest, use)
        if victim != NOBODY and _can_hit(world, draft, victim):
            damage = min(fights.damage_to(world, quest, use, victim), fights.life_of(world, victim))
            return URGENT + 100 * damage // cost
        if players.foe_of(world, seat) != NOBODY:
            return AVOID
        if use.damage and not is_death_final(world):
            return POINTLESS  # Wounds to a rival heal.
        if not is_dealing:
            return AVOID if world.stack or players.is_idle(world, seat) else POINTLESS
        gain = self.greed(quest, quest.gold) * use.gold // 100 + 2 * TURN * use.vitality
        return gain + self.affliction * int(use.cures and len(quest.afflictions) > 0) - cost

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        seat, value = world.asked, value_of(option)
        if isinstance(choice, turn.ChoosePlan):
            return self._rate_resting(world, Quest(world, seat)) if option == turn.TO_REST else 0
        if isinstance(choice, (ChooseDestination, ChooseHex)):
            mover = choice.traveller.first(world, frame) if isinstance(choice, ChooseHex) else seat
            options, journey = self._last
            if journey is None or options is not world.options:
                journey = self._journey(world, Quest(world, mover))
                self._last = world.options, journey
            appeal = journey.stopping(value, world.value(mover, definitions.HEALTH))
            return appeal if mover == seat else -appeal
        if isinstance(choice, inventory.DiscardSurplus):
            return -self.card_worth(world, world.get(value))
        if frame.program.voluntary and isinstance(choice, ChooseMode):
            return int(any(aim.mode == value for aim in _aims(frame)))  # As a shot needs.
        if frame.program.voluntary and isinstance(choice, ChooseTargets):
            quest = Quest(world, seat)
            use = _use_of(world, quest, frame)
            if value == self._victim_of(world, quest, use):
                return 2 * LETHAL
            if use.damage and is_seat(value) and players.creature_facing(world, seat) is not None:
                return AVOID if is_death_final(world) else POINTLESS
        return super().rate_answer(world, frame, choice, option)

    def _rate_resting(self, world: World, quest: Quest) -> i64:
        if players.creature_facing(world, quest.seat) is not None:
            return POINTLESS
        if quest.place in quest.tour.routes.oases and self.curing(world, quest) > 0:
            return TURN
        rested = min(quest.health + turn.REST_HEALS, quest.vitality) - quest.upkeep
        rested -= quest.penalty_on(quest.place)
        abilities = [each for obj in quest.afflictions for each in obj.card.abilities]
        cures = any(each.channel == turn.RESTED.after for each in abilities)
        if rested <= (0 if cures else quest.health):
            return POINTLESS
        journey, health = self._journey(world, quest), quest.health - quest.upkeep
        best = journey.walking(health, 0)
        for obj in quest.supplies():
            cost = self.each(quest, card_of(obj)) * self.thrift // 100
            for use in quest.uses[obj.card.id]:
                if use.healing or use.movement or use.reach:
                    best = max(best, journey.moving_with(use, health) - cost)
        return journey.standing(quest.place, rested) + self.affliction * int(cures) - best

    def _journey(self, world: World, quest: Quest) -> Journey:
        greed, firepower = self.greed(quest, quest.gold), fights.firepower(world, quest, NOBODY)
        return Journey(world, quest, self.errands(world, quest), greed, firepower)

    def _victim_of(self, world: World, quest: Quest, use: Use) -> i64:
        return fights.victim_of(world, quest, use, self.greed(quest, quest.gold), self.shot)


def _draft_of(world: World, option: i64) -> Frame | None:
    """That of the spell or ability which an option begins, if it begins one."""
    if verb_of(option) == ACTIVATE:
        return ability_frame(world, value_of(option))
    if verb_of(option) in (actions.CAST, actions.READ):
        return casting_frame(world, world.asked, world.get(value_of(option)))
    return None


def _use_of(world: World, quest: Quest, draft: Frame) -> Use:
    source = world.find(draft.source)
    is_read = source is not None and card_of(source).casts != ""
    return quest.uses[source.card.id if source and is_read else draft.program.card][0]


def _is_before_draw(world: World) -> bool:
    """A trial would then say more of one sample's land card than of the option."""
    is_early = world.step is turn.AFFLICTIONS or world.step is turn.MOVE or world.step is turn.LAND
    return is_early and not world.stack and not players.is_idle(world, world.active)


def _aims(draft: Frame) -> list[ChooseTargets]:
    return [op for op in draft.program.ops if isinstance(op, ChooseTargets)]


def _can_hit(world: World, draft: Frame, victim: i64) -> bool:
    aims = _aims(draft)
    return any(victim in aim.candidates(world, draft) for aim in aims) or not aims
