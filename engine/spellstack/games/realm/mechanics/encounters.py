"""What a character meets where their move has ended, and in what order (R2, R18, R20)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.adventure.cards import discard
from spellstack.games.adventure.pawns import first_held, place_of
from spellstack.games.adventure.rules import why_no_fight
from spellstack.games.realm import definitions
from spellstack.games.realm.board.features import feature_over, stands_at
from spellstack.games.realm.definitions import (
    BELONGINGS,
    CHARACTER,
    DUE,
    ENCOUNTERS,
    END_OF_FIGHT,
    ENEMIES,
    QUARRY,
    RIVAL,
    VISIT_DUE,
    card_of,
)
from spellstack.games.realm.mechanics.decks import explore, face_up_at, make_due
from spellstack.games.realm.mechanics.inventory import DISCARDED, leave_behind, take
from spellstack.games.realm.mechanics.movement import clearing_text
from spellstack.games.realm.mechanics.players import is_alive, is_turn_over
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.hooks import expire, hook_up
from spellstack.kernel.layers import update_layers
from spellstack.kernel.objects import TOKEN, Obj
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import Frame, Op, Program, rules_program
from spellstack.kernel.refs import NOBODY, NUMBER, PICK, make_option, value_of, verb_of
from spellstack.kernel.turns import AGAIN
from spellstack.kernel.world import World
from spellstack.kernel.zones import LEAVE
from spellstack_wire.views import Option

THE_CLEARING: Final[i64] = make_option(NUMBER, 0)
THE_CARDS: Final[i64] = make_option(NUMBER, 1)
TO_FIGHT: Final = "fight"  # The transition.

_ORDER: Final[list[i64]] = [
    definitions.EVENT,
    ENEMIES,
    definitions.STRANGER,
    BELONGINGS,
    definitions.PLACE,
]

MET: Final[EventKind] = EventKind("meet", "{seat} meets {subject}.")
NEARBY: Final = EventKind("nearby", "{seat} is on the outskirts of {subject}.")


def run_for(world: World, seat: i64, card: Obj, program: Program | None) -> None:
    """Starts one of a card's programs for the character who meets it."""
    if program is not None:
        world.schedule(program.start(seat, card.ref))


@final
class ChooseEncounter(Choice):
    """The clearing, or a character in it. The hex's enemies come before either."""

    def needed(self, world: World, frame: Frame) -> bool:
        return not is_turn_over(world)

    def options(self, world: World, frame: Frame) -> list[i64]:
        seat = frame.controller
        place = place_of(world, seat)
        options = [THE_CLEARING]
        for obj in world.play:
            is_here = obj.place == place and obj.card.type_bit == CHARACTER
            if is_here and obj.controller != seat and not why_no_fight(world, seat, obj.controller):
                options.append(make_option(PICK, obj.controller))
        return options

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = frame.controller
        place = place_of(world, seat)
        make_due(world, face_up_at(world, place, ENEMIES))
        if verb_of(option) == PICK:
            world.set_value(seat, QUARRY, value_of(option) + 1)
            return
        feature = feature_over(world, place)
        if feature is not None and stands_at(feature, place):
            if card_of(feature).draws:
                _visit(world, seat, feature)
            else:
                world.set_value(seat, VISIT_DUE, 1)
        elif feature is not None and card_of(feature).elsewhere is not None:
            record(world, Event(NEARBY, seat, feature.ref))
            run_for(world, seat, feature, card_of(feature).elsewhere)
        else:
            explore(world, seat, place, 1)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Encounter the clearing, or a character in it?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if verb_of(option) == PICK:
            rival = observer.thing(value_of(option))
            return Option("attack", f"attack {rival.name}", targets=(rival,), intent="harm")
        here = clearing_text(observer.world, place_of(observer.world, frame.controller))
        return Option(self.verb, f"encounter {here}", value="clearing")


def _visit(world: World, seat: i64, card: Obj) -> None:
    emit(world, Event(MET, seat, card.ref))
    run_for(world, seat, card, card_of(card).meeting)


@final
class ChooseVisit(Choice):
    """Where nothing is drawn, the face-up cards may be met instead of the place (R20)."""

    def cards(self, world: World, frame: Frame) -> list[Obj]:
        return face_up_at(world, place_of(world, frame.controller), ENCOUNTERS)

    def feature(self, world: World, frame: Frame) -> Obj:
        feature = feature_over(world, place_of(world, frame.controller))
        assert feature is not None
        return feature

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [THE_CLEARING, THE_CARDS] if self.cards(world, frame) else [THE_CLEARING]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option == THE_CARDS:
            make_due(world, self.cards(world, frame))
        else:
            _visit(world, frame.controller, self.feature(world, frame))

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Visit the place, or meet the cards of this hex instead?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == THE_CARDS:
            names = listed([obj.card.name for obj in self.cards(observer.world, frame)])
            return Option(self.verb, f"meet {names}", value="cards")
        place = observer.thing(self.feature(observer.world, frame).ref)
        return Option(self.verb, f"visit {place.name}", place.card, place, value="place")


VISITING: Final[Program] = rules_program("visiting", [ChooseVisit("visit", "visit")])


def _next_due(world: World) -> Obj | None:
    due = [obj for obj in world.play if obj.flags & DUE]
    if due:
        for types in _ORDER:
            for obj in due:
                if obj.card.type_bit & types:
                    return obj
    return None


def _meet(world: World, seat: i64, card: Obj) -> None:
    met = world.edit(card.ref)
    met.flags &= ~DUE
    if card.card.type_bit & BELONGINGS:
        take(world, met, seat)
        return
    if card.card.type_bit & ENEMIES:
        met.controller = seat
        hook_up(world, met, met.card.abilities)
        update_layers(world)
    _visit(world, seat, met)


@final
class MeetNext(Op):
    """Starts on one thing, and has the step come round again until nothing is left."""

    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        expire(world, END_OF_FIGHT)
        if is_turn_over(world):
            return
        if first_held(world, seat, ENEMIES) is not None:
            world.exit = TO_FIGHT
            return
        card = _next_due(world)
        quarry = world.value(seat, QUARRY) - 1
        if card is not None:
            _meet(world, seat, card)
            world.exit = TO_FIGHT if card.card.type_bit & ENEMIES else AGAIN
        elif world.value(seat, VISIT_DUE):
            world.set_value(seat, VISIT_DUE, 0)
            world.schedule(VISITING.start(seat, NOBODY))
            world.exit = AGAIN
        elif quarry >= 0 and is_alive(world, quarry):
            world.set_value(seat, RIVAL, quarry + 1)
            world.exit = TO_FIGHT


@final
class FinishEvent(Op):
    """The last op of an event's meeting."""

    def run(self, world: World, frame: Frame) -> None:
        discard(world, world.present([frame.source]), DISCARDED)


def end_encounter(world: World) -> None:
    expire(world, END_OF_FIGHT)
    unfinished = [
        obj
        for obj in world.play
        if obj.flags & DUE or (obj.controller >= 0 and obj.card.type_bit & ENEMIES)
    ]
    for obj in unfinished:
        leave_unfinished(world, obj)


def leave_unfinished(world: World, obj: Obj) -> None:
    """What was not dealt with stays in its hex, but for an enemy that came from no deck."""
    if obj.flags & TOKEN and obj.card.type_bit & ENEMIES:
        discard(world, [obj], LEAVE)
    else:
        leave_behind(world, obj, obj.place)
