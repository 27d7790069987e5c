"""Rules of thumb for Mage Master: see docs/search.md."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AT_ONCE, LETHAL, NEVER, CardJudge
from spellstack.effects.syntax.parts import HARM
from spellstack.games.adventure.map_cache import Guides
from spellstack.games.adventure.pawns import all_held, first_held, place_of
from spellstack.games.magemaster import actions, definitions
from spellstack.games.magemaster.board.hex_map import atlas_of
from spellstack.games.magemaster.board.terrain import VOLCANO
from spellstack.games.magemaster.definitions import ATTACK, DEFENCE, GOLD, HEALTH, VITALITY, card_of
from spellstack.games.magemaster.effects.places import ChooseHex
from spellstack.games.magemaster.heuristics.quest import Guide, Land, Quest
from spellstack.games.magemaster.mechanics import inventory, players
from spellstack.games.magemaster.mechanics.casting import casting_frame
from spellstack.games.magemaster.mechanics.travel import ChooseDestination, is_oasis
from spellstack.games.magemaster.turn import TO_REST, ChoosePlan
from spellstack.kernel.choices import Choice
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import is_seat, value_of, verb_of
from spellstack.kernel.world import World

# A turn is worth about 200. The worth of each
STEP: Final[i64] = 1_500  # step of the quest, which is more than the way to the next one,
PACE: Final[i64] = 30  # movement point of that way,
NEEDED_GOLD: Final[i64] = 3  # gold piece that the quest still needs,
VIGOUR: Final[i64] = 60  # point of health, and of vitality,
PROWESS: Final[i64] = 200  # point of attack or defence,
TRIFLE: Final[i64] = 40  # other belonging,
AILMENT: Final[i64] = 600  # affliction,
TURN: Final[i64] = 200  # and turn that is to be missed.

POINTLESS: Final[i64] = -1_000_000_000  # A search does not try an option with this appeal.
FAR: Final[i64] = 25  # How far off a shop counts for one who cannot pay.
DEATH: Final[i64] = 4_000
MOST_FEAR: Final[i64] = 150  # Of a deck, in full health: less than a desert hex of the way.


@final
class MageMasterEvaluator(CardJudge):
    def __init__(self) -> None:
        super().__init__()
        self.blow = 5  # Wounds to a rival heal, so only a kill counts for much.
        self.late_blow = 0
        self.scratch = 30
        self.play = 60
        self.thrift = 70
        self.ability_thrift = 70
        self.guides: Guides[Guide] = Guides(Guide)

    # Worth

    def worth(self, world: World, seat: i64) -> i64:
        guide = self.guides.of(world)
        quest, gold = Quest(world, guide, seat), world.value(seat, GOLD)
        way = FAR if quest.is_short else guide.distance(place_of(world, seat), quest.goals)
        total = STEP * quest.steps - PACE * way - NEEDED_GOLD * max(quest.owed - gold, 0)
        total += (gold - quest.owed) // 4
        total += VIGOUR * (world.value(seat, HEALTH) + world.value(seat, VITALITY))
        total += PROWESS * players.stat_of_player(world, seat, ATTACK)
        total += PROWESS * players.stat_of_player(world, seat, DEFENCE)
        total -= TURN * world.value(seat, definitions.MISSED_TURNS)
        total -= AILMENT * len(all_held(world, seat, definitions.AFFLICTION))
        return total + TRIFLE * len(all_held(world, seat, definitions.BELONGINGS))

    def prize(self, world: World, obj: Obj) -> i64:
        card = card_of(obj)
        if card.type_bit == definitions.AFFLICTION:
            return AILMENT
        if card.is_belt or card.is_tool:
            return NEEDED_GOLD * card.price + STEP * players.shards_on(world, obj)
        return TRIFLE + card.price // 4 + PROWESS * _prowess(obj)

    # Appeal

    def of_action(self, world: World, option: i64) -> i64:
        verb, ref, seat = verb_of(option), value_of(option), world.asked
        if verb == actions.BUY:
            return self._of_buying(world, seat, world.get(ref))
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
            kills = _blow(world, seat, ref) > world.value(ref, HEALTH)
            return AT_ONCE if kills and _blow(world, ref, seat) < world.value(seat, HEALTH) else -1
        if verb not in (actions.CAST, actions.READ):
            return super().of_action(world, option)
        if world.stack:
            return NEVER
        return self.promise(world, casting_frame(world, seat, world.get(ref)), 0) - self.thrift

    def _of_buying(self, world: World, seat: i64, ware: Obj) -> i64:
        quest, card = Quest(world, self.guides.of(world), seat), card_of(ware)
        if card in quest.needs:
            return AT_ONCE
        if world.value(seat, GOLD) - card.price < quest.owed:
            return NEVER
        return PROWESS // 2 * _gain(world, seat, ware) - card.price // 4 - 1

    def of_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        seat = world.asked
        if isinstance(choice, ChoosePlan):
            return _of_resting(world, seat) if option == TO_REST else 0
        if isinstance(choice, ChooseDestination):
            return self._of_stopping(world, seat, value_of(option))
        if isinstance(choice, ChooseHex):
            traveller = choice.traveller.first(world, frame)
            appeal = self._of_stopping(world, traveller, value_of(option))
            return appeal if traveller == seat else -appeal
        if isinstance(choice, inventory.Shed):
            return -self.prize(world, world.get(value_of(option)))
        return super().of_answer(world, frame, choice, option)

    def of_damage(self, world: World, ref: i64, damage: i64) -> i64:
        if is_seat(ref):
            if damage == world.value(ref, HEALTH):  # G4: that only knocks them out.
                return -DEATH if ref == world.asked else TURN
            return super().of_damage(world, ref, damage)
        creature = world.find(ref)
        if (
            creature is None
            or creature.controller != world.asked
            or creature.flags & definitions.FELLED
        ):
            return 0
        left = card_of(creature).info.values["toughness"] - creature.damage
        if damage + players.stat_of_player(world, world.asked, ATTACK) < left:
            return 0
        return NEEDED_GOLD * card_of(creature).reward

    def of_pick(self, world: World, intent: str, ref: i64) -> i64:
        """A creature or an affliction is no possession of the player who has it."""
        obj = world.find(ref)
        appeal = super().of_pick(world, intent, ref)
        if obj is not None and obj.card.type_bit == definitions.CREATURE and intent == HARM:
            return -appeal
        return appeal

    def _of_stopping(self, world: World, seat: i64, place: i64) -> i64:
        guide, terrain = self.guides.of(world), atlas_of(world).terrain[place]
        quest = Quest(world, guide, seat)
        health, vitality = world.value(seat, HEALTH), world.value(seat, VITALITY)
        world.effort += len(world.play)
        if terrain.penalty >= health:
            return -LETHAL
        appeal = -(1 if quest.is_short else PACE) * guide.distance(place, quest.goals)
        if place in quest.goals and not quest.is_short:
            return AT_ONCE if terrain is not VOLCANO or health > terrain.penalty + 1 else -DEATH
        appeal -= VIGOUR * terrain.penalty
        creature = players.creature_facing(world, seat)
        if creature is not None and creature.place == place:
            return appeal - DEATH
        if is_oasis(world, place):
            ailments: i64 = len(all_held(world, seat, definitions.AFFLICTION))
            appeal += VIGOUR * (vitality - health) + AILMENT * ailments
        if terrain.deck is None:
            return appeal - (TURN if quest.is_short else 0)
        draw = _of_drawing(world, seat, guide.lands[terrain.deck.name], health - terrain.penalty)
        if quest.is_short:
            return appeal + draw
        return appeal + min(max(draw, -MOST_FEAR if health == vitality else -DEATH), 0)


def _of_drawing(world: World, seat: i64, land: Land, health: i64) -> i64:
    """What its creatures bring and cost, for a card of a deck."""
    attack = players.stat_of_player(world, seat, ATTACK)
    defence = players.stat_of_player(world, seat, DEFENCE)
    total: i64 = 0
    for creature in land.creatures:
        wound: i64 = max(creature.info.values["attack"] - defence, 0)
        total -= DEATH if wound >= health else VIGOUR * wound
        if attack >= creature.info.values["toughness"]:
            total += NEEDED_GOLD * creature.reward
    return total // land.size


def _of_resting(world: World, seat: i64) -> i64:
    place, is_ill = (
        place_of(world, seat),
        first_held(world, seat, definitions.AFFLICTION) is not None,
    )
    if is_ill and is_oasis(world, place):
        return 1
    if world.value(seat, HEALTH) == world.value(seat, VITALITY):
        return POINTLESS
    is_unsafe = atlas_of(world).terrain[place].penalty > 0
    if is_unsafe or first_held(world, seat, definitions.CREATURE) is not None:
        return NEVER
    if not is_ill and players.stat_of_player(world, seat, definitions.MOVEMENT) < VOLCANO.cost:
        return 1
    return 1 if 4 * world.value(seat, HEALTH) < 3 * world.value(seat, VITALITY) else -1


def _blow(world: World, seat: i64, victim: i64) -> i64:
    return players.stat_of_player(world, seat, ATTACK) - players.stat_of_player(
        world, victim, DEFENCE
    )


def _prowess(obj: Obj) -> i64:
    values = obj.card.info.values
    return values.get("attack", 0) + values.get("defence", 0)


def _is_too_heavy(world: World, seat: i64, gear: Obj) -> bool:
    """Whether it would leave them, in full health, short of the points to enter a volcano."""
    change: i64 = gear.card.info.values.get("movement", 0)
    return change < 0 and world.value(seat, VITALITY) // 2 + change < VOLCANO.cost


def _gain(world: World, seat: i64, gear: Obj) -> i64:
    """In half points of attack and defence, over what is worn in its place, less one for a tie."""
    slot = card_of(gear).slot
    is_dormant = (
        gear.card.type_bit == definitions.MAGIC_ITEM
        and world.value(seat, definitions.RANK) == definitions.WIZARD
    )
    if not slot or is_dormant or _is_too_heavy(world, seat, gear):
        return -1
    for worn in world.play:
        is_worn = worn.controller == seat and worn.flags & definitions.EQUIPPED
        if is_worn and card_of(worn).slot == slot and slot not in inventory.ANY_NUMBER:
            return 2 * (_prowess(gear) - _prowess(worn)) - 1
    return 2 * _prowess(gear) - 1
