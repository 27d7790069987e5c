"""What happens by itself in each step (G7, G8). Their order is in `chart.py`."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.verbs.damage import heal
from spellstack.games.adventure.rules import MISSED, roll_to_start
from spellstack.games.magemaster.definitions import (
    DECKS,
    FORCED_RESTS,
    HEALTH,
    IDLE,
    KNOCKED_OUT,
    MISSED_TURNS,
    has_revised_rules,
)
from spellstack.games.magemaster.mechanics import combat, decks, movement
from spellstack.games.magemaster.mechanics.death import perish
from spellstack.games.magemaster.mechanics.players import (
    creature_facing,
    is_conscious,
    is_idle,
    is_knocked_out,
)
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import Event, EventKind, emit, record
from spellstack.kernel.hooks import expire
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import NOBODY, NUMBER, make_option
from spellstack.kernel.turns import ALWAYS, END_OF_TURN, IF_TRIGGERED, NEVER, Step
from spellstack.kernel.world import NEXT, World
from spellstack.kernel.zones import shuffle
from spellstack_wire.views import Option

REST_HEALS: Final = 2
MAX_FORCED_RESTS: Final = 3  # In revision 1, one who needed more died.
TO_TRAVEL: Final[i64] = make_option(NUMBER, 0)
TO_REST: Final[i64] = make_option(NUMBER, 1)

RESTED: Final[EventKind] = EventKind("rest", "{seat} rests.")


@final
class SetUp(Op):
    def run(self, world: World, frame: Frame) -> None:
        for deck in DECKS.values():
            shuffle(world, deck.first_pile)
        roll_to_start(world)


def _rest(world: World, seat: i64) -> None:
    world.set_value(seat, IDLE, 1)
    emit(world, Event(RESTED, seat))
    heal(world, seat, NOBODY, seat, REST_HEALS)


def _forced_rest(world: World, seat: i64) -> None:
    is_lost = world.value(seat, FORCED_RESTS) >= MAX_FORCED_RESTS and not has_revised_rules(world)
    if is_lost and world.value(seat, HEALTH) == 0:
        perish(world, seat)
    else:
        world.add_value(seat, FORCED_RESTS, 1)
        _rest(world, seat)


@final
class BeginTurn(Op):
    """A turn that a player must spend resting (G4) also serves as one that they must miss."""

    def run(self, world: World, frame: Frame) -> None:
        seat = world.active
        is_missed = world.value(seat, MISSED_TURNS) > 0
        if is_missed:
            world.add_value(seat, MISSED_TURNS, -1)
        must_rest = is_knocked_out(world, seat)
        world.set_value(seat, KNOCKED_OUT, 0)
        if must_rest:
            _forced_rest(world, seat)
            return
        world.set_value(seat, FORCED_RESTS, 0)
        if is_missed:
            world.set_value(seat, IDLE, 1)
            record(world, Event(MISSED, seat))


@final
class ChoosePlan(Choice):
    def needed(self, world: World, frame: Frame) -> bool:
        return not is_idle(world, frame.controller)

    def options(self, world: World, frame: Frame) -> list[i64]:
        return [TO_TRAVEL, TO_REST]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        if option == TO_REST:
            _rest(world, frame.controller)

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return "Travel, or rest for this turn?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        if option == TO_REST:
            text = f"rest: heal {REST_HEALS}, with no move, card or spell"
            return Option(self.verb, text, value="rest")
        return Option(self.verb, "travel", value="travel")


@final
class DrawLandCard(Op):
    def run(self, world: World, frame: Frame) -> None:
        if not is_idle(world, world.active):
            decks.draw_where_they_stand(world, world.active)


@final
class BeginDealStep(Op):
    def run(self, world: World, frame: Frame) -> None:
        combat.end_encounter(world)
        if not is_idle(world, world.active):
            movement.use_location(world, world.active)


@final
class EndEffects(Op):
    def run(self, world: World, frame: Frame) -> None:
        combat.end_encounter(world)
        combat.heal_creatures(world)
        if is_conscious(world, world.active):
            world.set_value(world.active, FORCED_RESTS, 0)
        expire(world, END_OF_TURN)


@final
class UpdateExit(Op):
    """Every state check looks again at where the step leads, so this only calls for one."""

    def __init__(self) -> None:
        super().__init__("steer")

    def run(self, world: World, frame: Frame) -> None:
        world.unchecked = True


def choose_exit(world: World) -> None:
    """Picks the transition by which the step will end, as things stand."""
    step, seat = world.step, world.active
    if step is AFFLICTIONS:
        world.exit = "skip" if is_idle(world, seat) else NEXT
    elif step is LAND and not is_idle(world, seat):
        world.exit = NEXT
    elif step is LAND or step is DRAW or step is FIGHT or step is DEAL:
        if combat.is_fight_due(world):
            world.exit = "fight"
        elif step is not DEAL and (is_idle(world, seat) or creature_facing(world, seat)):
            world.exit = "skip"
        else:
            world.exit = NEXT


_FIGHT: Final[list[Op]] = [
    combat.Engage("engage"),
    combat.FireMissiles("missiles", False),
    combat.FireMissiles("defender's missiles", True),
    combat.NotifyFighters("close"),
    combat.ExchangeBlows("exchange"),
    UpdateExit(),
]

START: Final = Step(
    "start", "turn", IF_TRIGGERED, [BeginTurn("wake"), ChoosePlan("plan", "plan")], begins_turn=True
)
AFFLICTIONS: Final = Step("afflictions", "affliction step", ALWAYS, [UpdateExit()])
_MOVE: Final[list[Op]] = [
    movement.GrantMovement("muster"),
    movement.ChooseDestination("move", "move"),
]
MOVE: Final = Step("move", "move step", ALWAYS, _MOVE)
LAND: Final = Step("land", "land step", ALWAYS, [movement.ApplyTerrain("land"), UpdateExit()])
DRAW: Final = Step("draw", "draw step", ALWAYS, [DrawLandCard("draw"), UpdateExit()])
FIGHT: Final = Step("fight", "fight step", ALWAYS, _FIGHT)
DEAL: Final = Step("deal", "deal step", ALWAYS, [BeginDealStep("call")])
END: Final = Step("end", "end step", IF_TRIGGERED, [EndEffects("end effects")])
END.begins_once = True

SETUP: Final = Step("setup", "set-up", NEVER, [SetUp("shuffle")])
STEPS: Final = [SETUP, START, AFFLICTIONS, MOVE, LAND, DRAW, FIGHT, DEAL, END]
