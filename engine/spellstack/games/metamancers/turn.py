"""What happens by itself in each step (M2, M4 to M10). Their order is in `chart.py`."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.pickers import Pick
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parts import HARM, OBJECTS
from spellstack.effects.verbs.cards import DealOpeningHands, DiscardCards, Hand, draw_for_turn
from spellstack.effects.verbs.durations import EndEffects
from spellstack.games.metamancers.definitions import (
    CARDS_LENT,
    HAND,
    HAND_LIMIT,
    LENT,
    QUENCHED,
    WARDEN,
)
from spellstack.games.metamancers.mechanics.payment import stoke
from spellstack.games.metamancers.mechanics.talents import BuyTalents, EarnExperience, Overflow
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.modifiers import modified, stat_of
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import THINGS, Frame, Locals, Op
from spellstack.kernel.refs import NOBODY, PICK, make_option, seat_name, value_of
from spellstack.kernel.turns import ALWAYS, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import World
from spellstack_wire.views import Option

OPENING_HAND: Final = 7

WON_ROLL: Final = EventKind("roll", "{seat} wins the die roll.")
CHOSE_START: Final = EventKind("start", "{seat} chooses {target} to start.")


@final
class ChooseStarter(Choice):
    def seat(self, world: World, frame: Frame) -> i64:
        return world.active

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [make_option(PICK, seat) for seat in world.seats_from(world.active)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        event = Event(CHOSE_START, world.active, target=value_of(option))
        record(world, event)
        world.active = event.target

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "You won the die roll. Who starts?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        seat = value_of(option)
        return Option("start", f"{seat_name(seat)} starts", targets=(observer.thing(seat),))


@final
class StokeAll(Op):
    def run(self, world: World, frame: Frame) -> None:
        for obj in world.play:
            if obj.flags & QUENCHED == 0:
                continue
            if obj.controller == world.active or stat_of(world, obj, WARDEN):  # M32
                stoke(world, obj.ref, obj.controller, NOBODY, False)


@final
class DrawForTurn(Op):
    def run(self, world: World, frame: Frame) -> None:
        draw_for_turn(world, world.active)


@final
class DiscardDown(Pick):
    def wanted(self, world: World, frame: Frame) -> i64:
        limit = modified(world, world.active, HAND_LIMIT, world.config.options["hand_limit"])
        return len(world.cards(HAND, world.active)) - max(limit, 0)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"Your hand is too full: discard {self.missing(observer.world, frame)} more."


@final
class EndEffectsAndLoans(EndEffects):
    def run(self, world: World, frame: Frame) -> None:
        super().run(world, frame)
        lent: i64 = 0
        for seat in range(world.config.players):
            lent += world.value(seat, CARDS_LENT)
        if lent:
            for obj in [obj for pile in world.piles for obj in pile if obj.flags & LENT]:
                returned = world.edit(obj.ref)
                returned.flags &= ~LENT
                returned.controller = obj.owner


def _experience() -> Step:
    locals_ = Locals()
    overflow = Overflow("overflow", locals_.add("overflowed", THINGS))
    ops: list[Op] = [EarnExperience("earn"), BuyTalents("buy", "buy"), overflow]
    return Step("experience", "experience step", NEVER, ops, locals_=locals_)


def _cleanup() -> Step:
    locals_ = Locals()
    slot = locals_.add("discarded", THINGS)
    ops: list[Op] = [
        DiscardDown("choose", "discard", YOU, Hand(YOU), Name(slot, OBJECTS, intent=HARM)),
        DiscardCards("discard", Local(slot, "", OBJECTS)),
        EndEffectsAndLoans(),
    ]
    return Step("cleanup", "cleanup", IF_TRIGGERED, ops, locals_=locals_)


STOKE: Final = Step("stoke", "stoke phase", NEVER, [StokeAll("stoke")], begins_turn=True)
DRAW: Final = Step("draw", "draw step", ALWAYS, [DrawForTurn("draw")])
MAIN: Final = Step("main", "main phase", ALWAYS)
END: Final = Step("end", "end step", ALWAYS)

STEPS: Final = [
    Step(
        "setup",
        "set-up",
        NEVER,
        [DealOpeningHands(OPENING_HAND, WON_ROLL), ChooseStarter("start", "start")],
    ),
    STOKE,
    DRAW,
    MAIN,
    END,
    _experience(),
    _cleanup(),
]
