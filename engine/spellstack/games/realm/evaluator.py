"""The evaluator that guides the bots in the Realm."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.ai.card_judge import AVOID, URGENT
from spellstack.ai.weights import Tally
from spellstack.effects.abilities.actions import ACTIVATE, ability_frame, play_frame
from spellstack.effects.abilities.grants import Modify
from spellstack.effects.queries.targets import ChooseMode, ChooseTargets
from spellstack.effects.syntax.parts import HARM
from spellstack.effects.verbs.branches import May
from spellstack.games.adventure.pawns import place_of
from spellstack.games.realm import actions, definitions, features
from spellstack.games.realm.board import layout, routes
from spellstack.games.realm.board.features import update_features
from spellstack.games.realm.board.tiles import make_place, number_of, tile_of
from spellstack.games.realm.definitions import CRAFT, ENCOUNTERS, STRENGTH, RealmCard, card_of
from spellstack.games.realm.effects import services
from spellstack.games.realm.effects.places import ChooseHex, Evade
from spellstack.games.realm.heuristics.hero import Hero, percent_up_to
from spellstack.games.realm.heuristics.outlook import Outlook
from spellstack.games.realm.heuristics.prices import Prices
from spellstack.games.realm.mechanics import combat, encounters, inventory, movement, players
from spellstack.games.realm.mechanics.characters import ChooseCharacter
from spellstack.games.realm.mechanics.decks import face_up_at
from spellstack.games.realm.mechanics.spells import ExchangeSpells
from spellstack.games.realm.turn import END, FIGHT
from spellstack.kernel.choices import Choice, open_choice
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import MAX_AMOUNT, NOBODY, PASS, PICK, value_of, verb_of
from spellstack.kernel.world import World

CLOSE_FIGHT: Final = 2  # With a greater lead than this, no spell is needed.
FIGHT_TRIALS: Final[i64] = 16
# The verbs that `Outlook` reads. A card that is met is tried only if it has another.
FORESEEN: Final = frozenset(
    {"if", "may", "one_of", "table", "gain", "lose", "give", "heal", "spend", "fight", "draw"}
    | {"miss_turn", "enslave", "report", "attune", "win"}
    | {"teleport", "move_away", "enter_board", "leave_board", "next_move"}
)


@final
class RealmEvaluator(Prices):
    def __init__(self) -> None:
        super().__init__(features.FEATURES)
        self.horizon, self.trust, self.iterations = 3, 40, 32
        self.play = 2 * self.trinket
        self._latest: tuple[list[i64], Outlook] | None = None

    def describe(self, world: World, seat: i64, tally: Tally) -> None:
        features.describe(Hero(world, seat, self), tally)

    def life_to_take(self, world: World, seat: i64) -> i64:
        return MAX_AMOUNT

    def card_worth(self, world: World, obj: Obj) -> i64:
        if obj.controller == NOBODY or not obj.card.type_bit & definitions.BELONGINGS:
            return self.trinket
        return -Hero(world, obj.controller, self).of_losing(card_of(obj))

    def trials(self, world: World, option: i64) -> i64:
        """Routes, the quest and what was planned for on the way go by appeal. The rest is tried."""
        if world.frames:
            is_tried = not _is_planned(world, world.frames[-1])
        elif option == PASS or verb_of(option) == actions.TRADE:
            is_tried = False
        else:
            is_tried = "next_move" not in _draft_of(world, option).program.verbs
        return 0 if not is_tried else FIGHT_TRIALS if world.step is FIGHT else 1

    def _outlook(self, world: World) -> Outlook:
        """All the options of a question share one, but for priority, whose list is used again."""
        latest = self._latest
        if latest is None or latest[0] is not world.options or not world.frames:
            latest = self._latest = world.options, Outlook(Hero(world, world.asked, self))
        latest[1].here = place_of(world, world.asked)
        return latest[1]

    # Spells and abilities

    def rate_action(self, world: World, option: i64) -> i64:
        if verb_of(option) == actions.TRADE:
            return URGENT
        draft = _draft_of(world, option)
        if verb_of(option) == ACTIVATE:
            return self.rate_ability(world, draft)
        if world.get(draft.source).card.type_bit == definitions.ACTIVE_SPELL:
            return self.trinket
        return self.rate_play(world, draft, 0) - self.trinket

    def rate_play(self, world: World, draft: Frame, default: i64) -> i64:
        total = self._outlook(world).of_program(draft.program, draft.source)
        for op in draft.program.ops:
            if isinstance(op, (Modify, Evade)):
                return total + self._rate_fighting_aid(world)
            if isinstance(op, ChooseTargets) and op.mode_slot == NOBODY:
                return total + self.rate_best_target(world, draft, op)
        return AVOID if world.stack else total

    def rate_pick(self, world: World, intent: str, ref: i64) -> i64:
        """An enemy is no possession of the player who fights it."""
        obj = world.find(ref)
        if obj is None or not obj.card.type_bit & definitions.ENEMIES:
            return super().rate_pick(world, intent, ref)
        if obj.controller != world.asked:
            return 0
        return self._rate_fighting_aid(world) if intent == HARM else AVOID

    def _rate_fighting_aid(self, world: World) -> i64:
        """Help is wanted in a close fight, one piece at a time."""
        foe = players.foe_of(world, world.asked)
        if foe == NOBODY or world.stack:
            return AVOID
        by_craft = combat.is_by_craft(world, foe)
        own = combat.fight_stat(world, world.asked, by_craft)
        lead = own - combat.fight_stat(world, foe, by_craft)
        return 2 * self.trinket if lead < CLOSE_FIGHT else AVOID

    # Other questions

    def rate_answer(self, world: World, frame: Frame, choice: Choice, option: i64) -> i64:
        outlook, value = self._outlook(world), value_of(option)
        if isinstance(choice, movement.ChooseMove):
            if verb_of(option) == movement.SEARCH:
                return _rate_searching(outlook, choice.plan(world, frame), value)
            sheds = outlook.hero.is_haunted and value in choice.plan(world, frame).bridged
            return outlook.of_stopping(value) + (2 * self.turn if sheds else 0)
        if isinstance(choice, movement.TurnOver):
            return _rate_turning_over(outlook)
        if isinstance(choice, (May, ChooseMode)):
            return outlook.of_answer(frame.copy(), choice, frame.position, option)
        if isinstance(choice, ChooseHex):
            traveller = choice.traveller.first(world, frame)
            if traveller != world.asked:
                return -Outlook(Hero(world, traveller, self)).of_landing(make_place(value, 0))
            return outlook.of_landing(make_place(value, 0))
        if isinstance(choice, (encounters.ChooseEncounter, encounters.ChooseVisit)):
            return _rate_meeting(outlook, choice, option)
        if isinstance(choice, ChooseCharacter):
            return self._rate_character(card_of(world.get(value)))
        if isinstance(choice, services.BuyHealing):
            return outlook.of_healing(choice, value)
        if isinstance(choice, ExchangeSpells):  # What went unused, or waits for a target, goes.
            program = world.get(value).card.program
            return 1 if world.step is END or (program is not None and program.targets) else -1
        if isinstance(choice, (inventory.Drop, services.Sell)):
            return -self.card_worth(world, world.get(value))
        if isinstance(choice, services.Buy):
            return -1
        if isinstance(choice, combat.ChooseSpoils) and verb_of(option) == PICK:
            return self.card_worth(world, world.get(value))
        return super().rate_answer(world, frame, choice, option)

    def _rate_character(self, card: RealmCard) -> i64:
        """Both stats help to turn hexes over, and either may turn out to be the higher."""
        strength = card.printed(STRENGTH)
        total = self.main_stat * (strength + card.printed(CRAFT)) // 2 + self.fight_point * strength
        return total + self.trinket * (len(card.gear) + card.spells + 4 * card.always_spells)


def _draft_of(world: World, option: i64) -> Frame:
    if verb_of(option) == ACTIVATE:
        return ability_frame(world, value_of(option))
    return play_frame(world.asked, world.get(value_of(option)))


def _is_planned(world: World, frame: Frame) -> bool:
    choice, program = open_choice(frame), frame.program
    card = world.config.cards.get(program.card)
    if not isinstance(card, RealmCard):  # A question of the rules.
        return not isinstance(choice, (inventory.Drop, combat.ChooseSpoils))
    if not isinstance(choice, (May, ChooseMode)) or frame.controller != world.asked:
        return isinstance(choice, (ChooseHex, services.BuyHealing))
    if isinstance(choice, May) and choice.number != NOBODY:
        return False
    if program is card.meeting:
        return card.verbs <= FORESEEN or card.gate != ""
    return any(isinstance(op, movement.ForgoRoll) for op in program.ops)


def _rate_searching(outlook: Outlook, move: routes.MovePlanner, search: i64) -> i64:
    """The best stop if the path is found, and the best if it is not."""
    world, leg, goal = outlook.world, routes.search_leg(search), routes.search_goal(search)
    at = routes.leg_at(leg)
    path = routes.path_between(at, goal)
    bests: list[i64] = []
    for found in (move.found, [*move.found, path]):
        rest = routes.MovePlanner(world, world.asked, found, [*move.tried, path])
        rest.explore(leg)
        bests.append(max([outlook.of_stopping(place) for place in rest.stops]))
    ends = layout.side_up(world, move.tiles, tile_of(at)).paths[number_of(at)]
    dice = max([end.dice for end in ends if end.number == number_of(goal)])
    return bests[0] + percent_up_to(dice, outlook.hero.craft) * (bests[1] - bests[0]) // 100 - 1


def _rate_turning_over(outlook: Outlook) -> i64:
    """It changes what is met now, and the ways on from here."""
    world, place = outlook.world, outlook.here
    up = layout.side_index(world, tile_of(place))
    turned = world.copy()
    layout.turn_over(turned, tile_of(place))
    update_features(turned)
    after = Outlook(Hero(turned, world.asked, outlook.prices))
    gain = after.of_arriving(place, 1 - up, [])
    gain -= outlook.of_arriving(place, up, face_up_at(world, place, ENCOUNTERS))
    saved = outlook.route().steps[place] - after.route().steps[place]
    return gain + outlook.hero.per_step * saved


def _rate_meeting(outlook: Outlook, choice: Choice, option: i64) -> i64:
    world, place = outlook.world, outlook.here
    if verb_of(option) == PICK:
        return outlook.hero.of_attacking(value_of(option))
    lying = face_up_at(world, place, ENCOUNTERS)
    if option == encounters.THE_CARDS:
        return outlook.of_cards(lying)
    met = [] if isinstance(choice, encounters.ChooseVisit) else lying
    return outlook.of_clearing(place, layout.side_index(world, tile_of(place)), met)
