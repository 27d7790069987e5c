"""The evaluator that guides a search of the Realm."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, URGENT, CardJudge
from spellstack.effects.abilities.actions import play_frame
from spellstack.effects.abilities.grants import Modify
from spellstack.effects.queries.targets import ChooseMode, ChooseTargets
from spellstack.effects.syntax.parts import HARM
from spellstack.effects.verbs.branches import YES, May
from spellstack.games.adventure.pawns import all_held, place_of
from spellstack.games.realm import actions, definitions
from spellstack.games.realm.board import layout, routes
from spellstack.games.realm.board.features import feature_over, stands_at, terrain_at
from spellstack.games.realm.board.tiles import GRAY, ORDINARY, make_place, tile_of
from spellstack.games.realm.definitions import CRAFT, GOLD, LIVES, STRENGTH, card_of
from spellstack.games.realm.effects import services
from spellstack.games.realm.effects.places import ChooseHex, Evade
from spellstack.games.realm.heuristics import worth
from spellstack.games.realm.heuristics.quest import QuestProgress, analysis_of, main_stat_of
from spellstack.games.realm.heuristics.worth import (
    COIN,
    FIGHT_POINT,
    MAIN_STAT,
    MINOR_CARD,
    OTHER_STAT,
    QUEST_STEP,
    TURN,
)
from spellstack.games.realm.mechanics import combat, encounters, inventory, movement, players
from spellstack.games.realm.mechanics.characters import ChooseCharacter
from spellstack.games.realm.mechanics.decks import face_up_at
from spellstack.games.realm.mechanics.spells import DiscardSpell, ExchangeSpells
from spellstack.kernel.choices import Choice
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame, Program
from spellstack.kernel.refs import NOBODY, PICK, PLAY, pile_of, value_of, verb_of
from spellstack.kernel.world import World

DISTANCE: Final[i64] = 12  # The worth of each step of the way to a goal.
GUESS: Final[i64] = 10  # The steps that each face-down counter adds, when it may be the goal.
ARRIVAL: Final[i64] = 250  # A goal is far better than the next clearing: a roll must be exact.
DETOUR: Final[i64] = 3 * TURN  # What it takes to get to a space of a side board, and out again.
ENEMY_SHARE: Final = 40  # Of a deck, in percent.
CLOSE_FIGHT: Final = 2  # With a greater lead than this, no spell is needed.


@final
class RealmEvaluator(CardJudge):
    def __init__(self) -> None:
        super().__init__()
        self.play = 2 * MINOR_CARD
        self.spell_threshold = MINOR_CARD // 2

    # Worth

    def worth(self, world: World, seat: i64) -> i64:
        place = place_of(world, seat)
        if place == NOBODY:
            return 0
        quest = QuestProgress(world, seat)
        distance = quest.distance_from(place) + GUESS * quest.guesses
        total = QUEST_STEP * quest.steps - DISTANCE * distance
        main_stat = players.stat_of_player(world, seat, main_stat_of(world, seat))
        total += (MAIN_STAT - OTHER_STAT) * main_stat
        for stat in (STRENGTH, CRAFT):
            total += (OTHER_STAT - FIGHT_POINT) * players.stat_of_player(world, seat, stat)
            total += FIGHT_POINT * combat.fight_stat(world, seat, stat is CRAFT)
        total += OTHER_STAT * world.value(seat, definitions.TROPHIES) // combat.TROPHY_PRICE
        total -= worth.of_lives(world, seat, 1 - world.value(seat, LIVES))
        total += COIN * world.value(seat, GOLD) - TURN * world.value(seat, definitions.MISSED_TURNS)
        cards = len(world.cards(definitions.HAND, seat))
        cards += len(all_held(world, seat, definitions.BELONGINGS | definitions.ACTIVE_SPELL))
        return total + MINOR_CARD * cards

    def card_worth(self, world: World, obj: Obj) -> i64:
        is_belonging = obj.card.type_bit & definitions.BELONGINGS
        return worth.of_having(card_of(obj)) if is_belonging else MINOR_CARD

    # Appeal

    def rate_action(self, world: World, option: i64) -> i64:
        if verb_of(option) == actions.TRADE:
            return URGENT
        if verb_of(option) == actions.CAST:
            draft = play_frame(world.asked, world.get(value_of(option)))
            return self.rate_play(world, draft, 0) - self.spell_threshold
        return super().rate_action(world, option)

    def rate_play(self, world: World, draft: Frame, default: i64) -> i64:
        total = worth.of_program(world, draft)
        for op in draft.program.ops:
            if isinstance(op, (Modify, Evade)):
                return total + _rate_fighting_aid(world, world.asked)
            if isinstance(op, ChooseTargets) and op.mode_slot == NOBODY:
                return total + self.rate_best_target(world, draft, op)
        return AVOID if world.stack else total

    def rate_pick(self, world: World, intent: str, ref: i64) -> i64:
        """An enemy is no possession of the player who fights it."""
        obj = world.find(ref)
        if obj is None or pile_of(ref) != PLAY or not obj.card.type_bit & definitions.ENEMIES:
            return super().rate_pick(world, intent, ref)
        if obj.controller != world.asked:
            return 0
        return _rate_fighting_aid(world, world.asked) if intent == HARM else AVOID

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        seat, value = world.asked, value_of(option)
        if isinstance(choice, movement.ChooseMove):
            return self._rate_moving(world, seat, option)
        if isinstance(choice, (movement.TurnOver, DiscardSpell, ExchangeSpells)):
            return -1
        if isinstance(choice, ChooseMode):
            return worth.of_branch(world, frame, frame.position, choice.slot, value)
        if isinstance(choice, May):
            return self._rate_accepting(world, frame, choice)
        if isinstance(choice, ChooseHex):
            place = layout.clearing_at(world, make_place(value, 0))
            traveller = choice.traveller.first(world, frame)
            distance = QuestProgress(world, traveller).distance_from(place)
            return -distance if traveller == seat else distance
        if isinstance(choice, encounters.ChooseEncounter):
            if verb_of(option) == PICK:
                return _rate_attacking(world, seat, value)
            return self._rate_stopping(world, seat, place_of(world, seat))
        if isinstance(choice, encounters.ChooseVisit):
            place = place_of(world, seat)
            if option == encounters.THE_CARDS:
                return _rate_cards(world, seat, place)
            return self._rate_stopping(world, seat, place)
        if isinstance(choice, ChooseCharacter):
            card = world.get(value).card
            return 2 * card.printed(STRENGTH) + card.printed(CRAFT)
        if isinstance(choice, services.BuyHealing):
            return value
        if isinstance(choice, (inventory.Drop, services.Sell)):
            return -self.card_worth(world, world.get(value))
        if isinstance(choice, combat.ChooseSpoils) and verb_of(option) == PICK:
            return self.card_worth(world, world.get(value))
        return super().rate_answer(world, frame, choice, option)

    def _rate_accepting(self, world: World, frame: Frame, offer: May) -> i64:
        seat, source = world.asked, world.find(frame.source)
        if source is not None and card_of(source).gate:
            return self._rate_side_board(world, seat, card_of(source).gate)
        if source is not None and source.place in analysis_of(world.config).exits:
            return 1 - self._rate_side_board(world, seat, layout.tile_at(world, source.place).kind)
        return worth.of_branch(world, frame, frame.position, offer.slot, YES) + 2 * COIN

    def _rate_side_board(self, world: World, seat: i64, kind: str) -> i64:
        """Its best space, unless the player has a Talisman to take somewhere."""
        quest, best = QuestProgress(world, seat), -DETOUR
        if quest.goals and players.talismans_of(world, seat):
            return best
        board = layout.tiles_of(world).side_board(kind)
        for feature in world.cards(definitions.FEATURES, 0):
            if tile_of(feature.place) == board:
                gain = _rate_meeting(world, seat, feature, card_of(feature).meeting)
                best = max(best, gain - DETOUR)
        return best

    def _rate_moving(self, world: World, seat: i64, option: i64) -> i64:
        quest, value = QuestProgress(world, seat), value_of(option)
        world.effort += len(world.play)
        if verb_of(option) == movement.GO_TO:
            return self._rate_stopping(world, seat, value) - DISTANCE * quest.distance_from(value)
        leg, beyond = routes.search_leg(value), quest.distance_from(routes.search_goal(value))
        if beyond >= quest.distance_from(routes.leg_at(leg)):
            return -URGENT
        return -DISTANCE * beyond

    def _rate_stopping(self, world: World, seat: i64, place: i64) -> i64:
        analysis, feature = analysis_of(world.config), feature_over(world, place)
        is_goal = QuestProgress(world, seat).distance_from(place) == 0
        total: i64 = ARRIVAL if is_goal else 0
        if place in analysis.exits:
            is_done = self._rate_side_board(world, seat, layout.tile_at(world, place).kind) <= 0
            total += ARRIVAL * int(is_done)
        for enemy in face_up_at(world, place, definitions.ENEMIES):
            total += worth.of_enemy(world, seat, card_of(enemy))
        if feature is not None:
            card, is_here = card_of(feature), stands_at(feature, place)
            program = card.meeting if is_here else card.elsewhere
            total += _rate_meeting(world, seat, feature, program)
            if is_here and card.gate:
                total += max(self._rate_side_board(world, seat, card.gate), 0) // 2
            if is_here and not card.draws:
                return total
        is_gray = layout.regions_at(world, place) == GRAY
        if is_gray or face_up_at(world, place, definitions.ENCOUNTERS):
            return total + _rate_cards(world, seat, place)
        enemies = analysis.enemies["wimpy" if terrain_at(world, place) == ORDINARY else "tough"]
        for like in enemies:
            total += ENEMY_SHARE * worth.of_enemy(world, seat, like) // (100 * len(enemies))
        return total + TURN


def _rate_meeting(world: World, seat: i64, obj: Obj, program: Program | None) -> i64:
    if program is None:
        return 0
    return worth.of_program(world, program.start(seat, obj.ref))


def _rate_cards(world: World, seat: i64, place: i64) -> i64:
    """Those that lie face up, but for enemies."""
    total: i64 = 0
    for obj in face_up_at(world, place, definitions.ENCOUNTERS & ~definitions.ENEMIES):
        if obj.card.type_bit & definitions.BELONGINGS:
            total += worth.of_getting(world, seat, card_of(obj))
        else:
            total += _rate_meeting(world, seat, obj, card_of(obj).meeting)
    return total


def _rate_attacking(world: World, seat: i64, rival: i64) -> i64:
    prize = COIN
    for obj in all_held(world, rival, definitions.OBJECTS):
        prize = max(prize, worth.of_having(card_of(obj)))
    lead = combat.fight_stat(world, seat, False) - combat.fight_stat(world, rival, False)
    risk: i64 = QUEST_STEP // 2 if players.talismans_of(world, seat) else 0
    return worth.of_fight(world, seat, lead, prize) - risk


def _rate_fighting_aid(world: World, seat: i64) -> i64:
    """Help is wanted in a close fight, one piece at a time."""
    foe = players.foe_of(world, seat)
    if foe == NOBODY or world.stack:
        return AVOID
    by_craft = combat.is_by_craft(world, foe)
    lead = combat.fight_stat(world, seat, by_craft) - combat.fight_stat(world, foe, by_craft)
    return MINOR_CARD if lead < CLOSE_FIGHT else AVOID
