"""The evaluator that guides a search of Mage Master."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, LETHAL, URGENT, CardJudge
from spellstack.effects.syntax.parts import HARM
from spellstack.games.adventure.pawns import all_held, first_held, place_of
from spellstack.games.magemaster import actions, definitions
from spellstack.games.magemaster.board.hex_map import VOLCANO, map_of
from spellstack.games.magemaster.definitions import (
    ATTACK,
    DEFENCE,
    FELLED,
    GOLD,
    HEALTH,
    VITALITY,
    card_of,
)
from spellstack.games.magemaster.effects.places import ChooseHex
from spellstack.games.magemaster.heuristics.quest import LandDeck, QuestProgress, analysis_of
from spellstack.games.magemaster.mechanics import inventory, players
from spellstack.games.magemaster.mechanics.casting import casting_frame
from spellstack.games.magemaster.mechanics.movement import ChooseDestination, is_oasis
from spellstack.games.magemaster.mechanics.players import stat_of_player
from spellstack.games.magemaster.turn import TO_REST, ChoosePlan
from spellstack.kernel.choices import Choice
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import is_seat, value_of, verb_of
from spellstack.kernel.world import World

# A turn is worth about 200. The worth of each
STEP: Final[i64] = 1_500  # step of the quest, which is more than the way to the next one,
DISTANCE: Final[i64] = 30  # movement point of that way,
NEEDED_GOLD: Final[i64] = 3  # gold piece that the quest still needs,
HEALTH_POINT: Final[i64] = 60  # point of health, and of vitality,
COMBAT_POINT: Final[i64] = 200  # point of attack or defence,
MINOR_CARD: Final[i64] = 40  # other belonging,
AFFLICTED: Final[i64] = 600  # affliction,
TURN: Final[i64] = 200  # and turn that is to be missed.

POINTLESS: Final[i64] = -1_000_000_000  # A search does not try an option with this appeal.
FAR: Final[i64] = 25  # How far off a shop counts for one who cannot pay.
DEATH: Final[i64] = 4_000
MAX_RISK: Final[i64] = 150  # Of a deck, in full health: less than a desert hex of the way.


@final
class MageMasterEvaluator(CardJudge):
    def __init__(self) -> None:
        super().__init__()
        self.damage = 5  # Wounds to a rival heal, so only a kill counts for much.
        self.low_life_damage = 0
        self.wound = 30
        self.play = 60
        self.spell_threshold = 70
        self.ability_threshold = 70

    # Worth

    def worth(self, world: World, seat: i64) -> i64:
        analysis = analysis_of(world.config)
        quest, gold = QuestProgress(world, seat), world.value(seat, GOLD)
        distance = FAR if quest.is_short else analysis.distance(place_of(world, seat), quest.goals)
        total = STEP * quest.steps - DISTANCE * distance - NEEDED_GOLD * max(quest.owed - gold, 0)
        total += (gold - quest.owed) // 4
        total += HEALTH_POINT * (world.value(seat, HEALTH) + world.value(seat, VITALITY))
        total += COMBAT_POINT * stat_of_player(world, seat, ATTACK)
        total += COMBAT_POINT * stat_of_player(world, seat, DEFENCE)
        total -= TURN * world.value(seat, definitions.MISSED_TURNS)
        total -= AFFLICTED * len(all_held(world, seat, definitions.AFFLICTION))
        return total + MINOR_CARD * len(all_held(world, seat, definitions.BELONGINGS))

    def card_worth(self, world: World, obj: Obj) -> i64:
        card = card_of(obj)
        if card.type_bit == definitions.AFFLICTION:
            return AFFLICTED
        if card.is_belt or card.is_tool:
            return NEEDED_GOLD * card.price + STEP * players.shards_on(world, obj)
        return MINOR_CARD + card.price // 4 + COMBAT_POINT * _combat_points(obj)

    # Appeal

    def rate_action(self, world: World, option: i64) -> i64:
        verb, ref, seat = verb_of(option), value_of(option), world.asked
        if verb == actions.BUY:
            return self._rate_buying(world, seat, world.get(ref))
        if verb == actions.VISIT:
            return 1 if card_of(world.get(ref)).role != definitions.SCHOOL else -1
        if verb == actions.EQUIP:
            gain = _gain(world, seat, world.get(ref))
            return gain if gain > 0 else POINTLESS
        if verb == actions.UNEQUIP:
            return 1 if _is_too_heavy(world, seat, world.get(ref)) else POINTLESS
        if verb == actions.ABANDON:
            return 1
        if verb == actions.ATTACK_PLAYER:
            kills = _net_damage(world, seat, ref) > world.value(ref, HEALTH)
            wins = kills and _net_damage(world, ref, seat) < world.value(seat, HEALTH)
            return URGENT if wins else -1
        if verb not in (actions.CAST, actions.READ):
            return super().rate_action(world, option)
        if world.stack:
            return AVOID
        draft = casting_frame(world, seat, world.get(ref))
        return self.rate_play(world, draft, 0) - self.spell_threshold

    def _rate_buying(self, world: World, seat: i64, ware: Obj) -> i64:
        quest, card = QuestProgress(world, seat), card_of(ware)
        if card in quest.needs:
            return URGENT
        if world.value(seat, GOLD) - card.price < quest.owed:
            return AVOID
        return COMBAT_POINT // 2 * _gain(world, seat, ware) - card.price // 4 - 1

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        seat = world.asked
        if isinstance(choice, ChoosePlan):
            return _rate_resting(world, seat) if option == TO_REST else 0
        if isinstance(choice, ChooseDestination):
            return self._rate_stopping(world, seat, value_of(option))
        if isinstance(choice, ChooseHex):
            traveller = choice.traveller.first(world, frame)
            appeal = self._rate_stopping(world, traveller, value_of(option))
            return appeal if traveller == seat else -appeal
        if isinstance(choice, inventory.DiscardSurplus):
            return -self.card_worth(world, world.get(value_of(option)))
        return super().rate_answer(world, frame, choice, option)

    def rate_damage(self, world: World, ref: i64, damage: i64) -> i64:
        if is_seat(ref):
            if damage == world.value(ref, HEALTH):  # G4: that only knocks them out.
                return -DEATH if ref == world.asked else TURN
            return super().rate_damage(world, ref, damage)
        creature = world.find(ref)
        if creature is None or creature.controller != world.asked or creature.flags & FELLED:
            return 0
        left = card_of(creature).info.values["toughness"] - creature.damage
        if damage + stat_of_player(world, world.asked, ATTACK) < left:
            return 0
        return NEEDED_GOLD * card_of(creature).reward

    def rate_pick(self, world: World, intent: str, ref: i64) -> i64:
        """A creature or an affliction is no possession of the player who has it."""
        obj = world.find(ref)
        appeal = super().rate_pick(world, intent, ref)
        if obj is not None and obj.card.type_bit == definitions.CREATURE and intent == HARM:
            return -appeal
        return appeal

    def _rate_stopping(self, world: World, seat: i64, place: i64) -> i64:
        analysis, terrain = analysis_of(world.config), map_of(world).terrain[place]
        quest = QuestProgress(world, seat)
        health, vitality = world.value(seat, HEALTH), world.value(seat, VITALITY)
        world.effort += len(world.play)
        if terrain.penalty >= health:
            return -LETHAL
        appeal = -(1 if quest.is_short else DISTANCE) * analysis.distance(place, quest.goals)
        if place in quest.goals and not quest.is_short:
            return URGENT if terrain is not VOLCANO or health > terrain.penalty + 1 else -DEATH
        appeal -= HEALTH_POINT * terrain.penalty
        creature = players.creature_facing(world, seat)
        if creature is not None and creature.place == place:
            return appeal - DEATH
        if is_oasis(world, place):
            afflictions: i64 = len(all_held(world, seat, definitions.AFFLICTION))
            appeal += HEALTH_POINT * (vitality - health) + AFFLICTED * afflictions
        if terrain.deck is None:
            return appeal - (TURN if quest.is_short else 0)
        deck = analysis.lands[terrain.deck.name]
        draw = _rate_drawing(world, seat, deck, health - terrain.penalty)
        if quest.is_short:
            return appeal + draw
        return appeal + min(max(draw, -MAX_RISK if health == vitality else -DEATH), 0)


def _rate_drawing(world: World, seat: i64, land: LandDeck, health: i64) -> i64:
    """What its creatures bring and cost, for a card of a deck."""
    attack = stat_of_player(world, seat, ATTACK)
    defence = stat_of_player(world, seat, DEFENCE)
    total: i64 = 0
    for creature in land.creatures:
        wound: i64 = max(creature.info.values["attack"] - defence, 0)
        total -= DEATH if wound >= health else HEALTH_POINT * wound
        if attack >= creature.info.values["toughness"]:
            total += NEEDED_GOLD * creature.reward
    return total // land.size


def _rate_resting(world: World, seat: i64) -> i64:
    place = place_of(world, seat)
    is_ill = first_held(world, seat, definitions.AFFLICTION) is not None
    if is_ill and is_oasis(world, place):
        return 1
    if world.value(seat, HEALTH) == world.value(seat, VITALITY):
        return POINTLESS
    is_unsafe = map_of(world).terrain[place].penalty > 0
    if is_unsafe or first_held(world, seat, definitions.CREATURE) is not None:
        return AVOID
    if not is_ill and stat_of_player(world, seat, definitions.MOVEMENT) < VOLCANO.cost:
        return 1
    return 1 if 4 * world.value(seat, HEALTH) < 3 * world.value(seat, VITALITY) else -1


def _net_damage(world: World, seat: i64, victim: i64) -> i64:
    return stat_of_player(world, seat, ATTACK) - stat_of_player(world, victim, DEFENCE)


def _combat_points(obj: Obj) -> i64:
    values = obj.card.info.values
    return values.get("attack", 0) + values.get("defence", 0)


def _is_too_heavy(world: World, seat: i64, gear: Obj) -> bool:
    """Whether it would leave them, in full health, short of the points to enter a volcano."""
    change: i64 = gear.card.info.values.get("movement", 0)
    return change < 0 and world.value(seat, VITALITY) // 2 + change < VOLCANO.cost


def _gain(world: World, seat: i64, gear: Obj) -> i64:
    """In half points of attack and defence, over what is worn in its place, less one for a tie."""
    is_wizard = world.value(seat, definitions.RANK) == definitions.WIZARD
    is_inactive = is_wizard and gear.card.type_bit == definitions.MAGIC_ITEM
    if not card_of(gear).slot or is_inactive or _is_too_heavy(world, seat, gear):
        return -1
    worn = inventory.worn_in_place_of(world, seat, gear)
    return 2 * (_combat_points(gear) - (0 if worn is None else _combat_points(worn))) - 1
