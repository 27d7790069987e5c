"""The move step: the roll, the walk, and turning the hex over (R13 to R15, R17)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.abilities.actions import FIRST_OWN_VERB
from spellstack.games.adventure.cards import try_discard
from spellstack.games.adventure.pawns import place_of
from spellstack.games.realm.board import layout, routes
from spellstack.games.realm.board.features import feature_over, stands_at, update_features
from spellstack.games.realm.board.routes import MAX_STEPS, NOWHERE, MovePlanner, path_between
from spellstack.games.realm.board.tiles import PathEnd, number_of, tile_of
from spellstack.games.realm.definitions import (
    CRAFT,
    ENCOUNTERS,
    ENSLAVED,
    MOVEMENT,
    STEPS_LEFT,
    STRENGTH,
    card_of,
)
from spellstack.games.realm.mechanics.arrival import arrive, cross_bridge, put
from spellstack.games.realm.mechanics.decks import face_up_at
from spellstack.games.realm.mechanics.dice import log_event, roll
from spellstack.games.realm.mechanics.inventory import DISCARDED
from spellstack.games.realm.mechanics.players import end_turn, is_turn_over, stat_of_player
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import (
    Event,
    EventKind,
    change_proposal,
    emit,
    is_forbidden,
    notify,
    proposal,
    propose,
)
from spellstack.kernel.hooks import remove_hook
from spellstack.kernel.modifiers import modified
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import NUMBERS, Frame, Locals, Op
from spellstack.kernel.refs import NOBODY, NUMBER, PASS, make_option, value_of, verb_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

LOCALS: Final[Locals] = Locals()
_BEFORE: Final[i64] = LOCALS.add("before", NUMBERS)  # The clearing that they have just left.
_FOUND: Final[i64] = LOCALS.add("found", NUMBERS)  # Concealed paths.
_TRIED: Final[i64] = LOCALS.add("tried", NUMBERS)

GO_TO: Final[i64] = NUMBER  # The verbs of the options of a move: with a place,
SEARCH: Final[i64] = FIRST_OWN_VERB + 2  # and with a search.
TURN_IT: Final[i64] = make_option(NUMBER, 1)

_CONCEALED: Final = {"hidden": "hidden path", "secret": "secret passage"}

HELD: Final = EventKind("enslaved", "{seat} is still enslaved.")
FREED: Final = EventKind("freed", "{seat} is free.")
APPROACHED: Final = EventKind("approach", "{seat} comes to {word}.")
SEARCHED: Final = EventKind("search", "{seat} {word}.")
RESISTED: Final = EventKind("resist", "{word} stays as it is.")
TURNED_OVER: Final[EventKind] = EventKind("turn_over", "{seat} turns over {word}.")


@final
class SetOutEvent(EventKind):
    """A character is about to roll. An ability that prevents this may move them instead."""

    def still_applies(self, world: World, event: Event) -> bool:
        return event.amount > 0 and not is_turn_over(world)

    def commit(self, world: World, event: Event) -> None:
        _grant_steps(world, event.seat, roll(world, event.seat, 1, "to move"))
        notify(world, event)


SET_OUT: Final[EventKind] = SetOutEvent("move", "")


@final
class ForgoRoll(Op):
    """Takes up an offer to do something in place of the next move."""

    def run(self, world: World, frame: Frame) -> None:
        change_proposal(world, proposal(world).with_amount(0))
        _withdraw_offers(world, frame.controller)


def _withdraw_offers(world: World, seat: i64) -> None:
    """They were for this move, and none is kept for a later one (R28)."""
    for hook in world.hooks[SET_OUT.before]:
        if hook.holder == seat and any(isinstance(op, ForgoRoll) for op in hook.ability.ops):
            remove_hook(world, hook)


def _grant_steps(world: World, seat: i64, rolled: i64) -> None:
    steps = modified(world, seat, MOVEMENT, rolled)
    world.set_value(seat, STEPS_LEFT, max(min(steps, MAX_STEPS), 0))


@final
class RollToMove(Op):
    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        if is_turn_over(world):
            return
        if not world.value(seat, ENSLAVED):
            propose(world, Event(SET_OUT, seat, seat, NOBODY, 1))
            return
        if is_forbidden(world, Event(SET_OUT, seat, seat, NOBODY, 1)):
            end_turn(world, seat)
            return
        rolled = roll(world, seat, 1, "to move")
        if rolled < world.value(seat, ENSLAVED):  # R37
            log_event(world, HELD, seat, 0, "")
            end_turn(world, seat)
        else:
            log_event(world, FREED, seat, 0, "")
            world.set_value(seat, ENSLAVED, 0)
            _withdraw_offers(world, seat)
            _grant_steps(world, seat, rolled)


def clearing_text(world: World, place: i64) -> str:
    """Such as "Ledges 6 (Temple)"."""
    name, feature = layout.tiles_of(world).name_of(place), feature_over(world, place)
    if feature is not None and (stands_at(feature, place) or number_of(place) == 0):
        return f"{name} ({feature.card.name})"
    return name


def _concealed_path(world: World, search: i64) -> PathEnd:
    at, goal = routes.leg_at(routes.search_leg(search)), routes.search_goal(search)
    ends = layout.side_up(world, layout.tiles_of(world), tile_of(at)).paths[number_of(at)]
    return next(end for end in ends if end.number == number_of(goal))


@final
class ChooseMove(Choice):
    """One answer makes the whole move, unless it goes only as far as a search."""

    def needed(self, world: World, frame: Frame) -> bool:
        return world.value(frame.controller, STEPS_LEFT) > 0 and not is_turn_over(world)

    def plan(self, world: World, frame: Frame) -> MovePlanner:
        seat = frame.controller
        found = MovePlanner(world, seat, frame.slots[_FOUND], frame.slots[_TRIED])
        left = world.value(seat, STEPS_LEFT)
        found.explore(routes.make_leg(place_of(world, seat), frame.number(_BEFORE), left))
        return found

    def options(self, world: World, frame: Frame) -> list[i64]:
        found = self.plan(world, frame)
        stops = [make_option(GO_TO, place) for place in found.stops]
        return stops + [make_option(SEARCH, search) for search in found.searches]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat, value = frame.controller, value_of(option)
        is_haunted = any(obj.controller == seat and card_of(obj).is_haunting for obj in world.play)
        if is_haunted and value in self.plan(world, frame).bridged:
            cross_bridge(world, seat)
        if verb_of(option) == GO_TO:
            world.set_value(seat, STEPS_LEFT, 0)
            arrive(world, seat, value)
        else:
            self.search(world, frame, value)
            frame.repeat()

    def search(self, world: World, frame: Frame, search: i64) -> None:
        seat, leg, goal = frame.controller, routes.search_leg(search), routes.search_goal(search)
        at, end = routes.leg_at(leg), _concealed_path(world, search)
        put(world, seat, at)
        before = routes.leg_before(leg)
        frame.set_one(_BEFORE, before)
        if world.log is not None and before != NOWHERE and world.config.revision > 1:
            name = layout.tiles_of(world).name_of
            log_event(world, APPROACHED, seat, before, f"{name(at)} from {name(before)}")
        world.set_value(seat, STEPS_LEFT, routes.leg_left(leg))
        frame.add(_TRIED, path_between(at, goal))
        is_found = roll(world, seat, end.dice, "to search") <= stat_of_player(world, seat, CRAFT)
        if is_found:
            frame.add(_FOUND, path_between(at, goal))
        if world.log is not None:
            name = layout.tiles_of(world).name_of
            path = f"the {_CONCEALED[end.kind]} from {name(at)} to {name(goal)}"
            result = "finds" if is_found else "does not find"
            log_event(world, SEARCHED, seat, at, f"{result} {path}")

    def prompt(self, observer: Observer, frame: Frame) -> str:
        left = observer.world.value(frame.controller, STEPS_LEFT)
        return f"You have {left} {'step' if left == 1 else 'steps'} to take. Where to?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        world, value = observer.world, value_of(option)
        name = layout.tiles_of(world).name_of
        if verb_of(option) == GO_TO:
            goes = "end the move at" if value == place_of(world, observer.seat) else "move to"
            return Option("move", f"{goes} {clearing_text(world, value)}", value=name(value))
        leg, goal = routes.search_leg(value), name(routes.search_goal(value))
        at, left = name(routes.leg_at(leg)), routes.leg_left(leg)
        before = routes.leg_before(leg)
        came = "" if before == NOWHERE else f" from {name(before)}"
        path = _CONCEALED[_concealed_path(world, value).kind]
        text = f"search at {at} for the {path} to {goal} ({left} left{came and ', coming'}{came})"
        return Option("search", text, value=f"{at} to {goal} with {left}{came}")


@final
class TurnOver(Choice):
    """R17."""

    def needed(self, world: World, frame: Frame) -> bool:
        if is_turn_over(world):
            return False
        return layout.tile_at(world, place_of(world, frame.controller)).is_hex

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [PASS, TURN_IT]

    def need(self, world: World, seat: i64) -> i64:
        return stat_of_player(world, seat, STRENGTH) + stat_of_player(world, seat, CRAFT)

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option == PASS:
            return
        seat = frame.controller
        place = place_of(world, seat)
        name = layout.tile_at(world, place).name
        if roll(world, seat, 2, "to turn the hex over") > self.need(world, seat):
            log_event(world, RESISTED, seat, 0, name)
            return
        layout.turn_over(world, tile_of(place))
        emit(world, Event(TURNED_OVER, seat, amount=layout.hex_of(world, place), word=name))
        lying = face_up_at(world, place, ENCOUNTERS)
        try_discard(world, [obj for obj in lying if not card_of(obj).gate], DISCARDED)
        update_features(world)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        world, seat = observer.world, frame.controller
        name = layout.tile_at(world, place_of(world, seat)).name
        return f"Try to turn {name} over? It takes {self.need(world, seat)} or less on two dice."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == PASS:
            return Option(self.verb, "leave the hex as it is", value="no")
        return Option(self.verb, "try to turn the hex over", value="yes")
