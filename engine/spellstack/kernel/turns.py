"""The steps of a turn. Their order comes from the game's chart: see `chart.py`."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.definitions import new_channel
from spellstack.kernel.events import (
    Event,
    EventKind,
    RoutineKind,
    emit,
    forget_history,
    happens,
    record,
)
from spellstack.kernel.hooks import LASTING, Hook, expire, install_hook, remove_hook
from spellstack.kernel.loop_guard import reset_loop_guard
from spellstack.kernel.programs import EMPTY, Ability, Locals, Op, rules_program
from spellstack.kernel.refs import MAX_SEATS, NOBODY, seat_name
from spellstack.kernel.stack import WITHDRAWN, remove_item
from spellstack.kernel.world import NEXT, World

# When a step gives priority.
ALWAYS: Final = 0
NEVER: Final = 1  # What triggers in it waits for a later step.
IF_TRIGGERED: Final = 2  # It then ends by the transition AGAIN, if its chart has one.

AGAIN: Final = "again"
END_TURN: Final = "end_turn"  # The transition by which a card ends the turn (K34).

# Durations. The kernel ends all but the first; a game says in which step that one ends.
END_OF_TURN: Final = "end of turn"
NEXT_TURN: Final = "next turn"
NEXT_TURN_OF: Final = [f"next turn of {seat_name(seat)}" for seat in range(MAX_SEATS)]

TURN: Final = EventKind("turn", "Turn {amount}: {seat}.")
SKIPPED: Final = EventKind("miss", "{seat} misses a turn.")

# A hook for each turn that a seat has gained or must miss, and for whose turn was next (K34).
TURN_ORDER: Final = new_channel()
EXTRA_TURN: Final = Ability("", "extra turn", Locals(), TURN_ORDER)
MISSED_TURN: Final = Ability("", "missed turn", Locals(), TURN_ORDER)
NEXT_IN_ORDER: Final = Ability("", "next in order", Locals(), TURN_ORDER)


@final
class Step:
    def __init__(
        self,
        name: str,
        title: str,
        priority: i64,
        ops: list[Op] | None = None,
        *,
        begins_turn: bool = False,
        locals_: Locals | None = None,
    ) -> None:
        self.name = name
        self.title = title
        self.priority = priority
        self.begins_turn = begins_turn
        self.begins_once = False  # Whether cards do not hear it begin when it comes round again.
        self.program = rules_program(f"steps.{name}", ops or [], locals_)
        self.began: EventKind = RoutineKind("step", f"{{seat}}'s {title} begins.")
        self.began.key = f"steps.{name}"
        self.exits: dict[str, Step] = {}
        self.following = self  # Its exit NEXT, which is nearly always the one taken.


def enter_step(world: World, step: Step) -> None:
    if step.begins_turn and not _begin_turn(world):
        return
    while world.hooks[step.began.before] and _is_skipped(world, step):
        step = step.following
        if step.begins_turn and not _begin_turn(world):
            return
    is_resumed = step.begins_once and world.step is step and world.config.revision > 1
    world.step = step
    world.exit = NEXT
    give_priority(world, NOBODY)
    if step.priority == ALWAYS:
        give_priority(world, world.active)
    if step.program.ops:
        world.schedule(step.program.start(world.active, NOBODY))
    if not is_resumed and (world.log is not None or world.hooks[step.began.after]):
        emit(world, Event(step.began, world.active))


def _is_skipped(world: World, step: Step) -> bool:
    return not happens(world, step.began, world.active, NOBODY, NOBODY)


def end_step(world: World) -> None:
    if world.exit is NEXT:
        enter_step(world, world.step.following)
        return
    if world.stack and world.exit == END_TURN:
        for item in world.stack[::-1]:
            remove_item(world, item, WITHDRAWN, NOBODY)
        world.unchecked = True
    enter_step(world, world.step.exits[world.exit])


def cut_turn_short(world: World) -> bool:
    """Has the step end by END_TURN, if it can, as soon as the work in progress is done."""
    if END_TURN not in world.step.exits:
        return False
    world.exit = END_TURN
    world.waiting = []
    give_priority(world, NOBODY)
    return True


def give_priority(world: World, seat: i64) -> None:
    world.priority = seat
    world.first_to_pass = seat


def open_priority(world: World) -> None:
    """For an item that an effect has put on the stack, in a step that might now have ended."""
    if world.priority == NOBODY and world.step.priority != NEVER and world.exit != END_TURN:
        give_priority(world, world.active)
        if AGAIN in world.step.exits:
            world.exit = AGAIN


def _begin_turn(world: World) -> bool:
    limit = world.config.turn_limit
    if world.turn >= limit:
        world.finish_at_limit("turn_limit", f"the turn_limit of {limit} turns was reached")
        return False
    if world.turn > 0 or world.is_out(world.active):
        skipped = world.seat_after(world.active)
        world.active = _next_active(world)
        while skipped != world.active and world.is_out(skipped):  # K19
            expire(world, NEXT_TURN_OF[skipped])
            skipped = world.seat_after(skipped)
    world.turn += 1
    world.work = 0
    reset_loop_guard(world)
    world.used = EMPTY
    world.resolved.clear()
    if world.history:
        forget_history(world)
    expire(world, NEXT_TURN)
    expire(world, NEXT_TURN_OF[world.active])
    for value in world.rules.per_turn_values:
        for seat in range(world.config.players):
            if world.value(seat, value) != 0:
                world.set_value(seat, value, 0)
    emit(world, Event(TURN, world.active, NOBODY, NOBODY, world.turn))
    return True


def change_turn_order(world: World, seat: i64, how: Ability) -> None:
    install_hook(world, how, how.start(seat, NOBODY), NOBODY, LASTING)


def _take_turn_hook(world: World, how: Ability, seat: i64) -> Hook | None:
    """Ends the newest of a kind, for a seat or with NOBODY for any."""
    for hook in world.hooks[TURN_ORDER][::-1]:
        if hook.ability is how and seat in (NOBODY, hook.frame.controller):
            remove_hook(world, hook)
            return hook
    return None


def _next_active(world: World) -> i64:
    while world.hooks[TURN_ORDER] and world.spend_effort(0):
        waiting = _take_turn_hook(world, NEXT_IN_ORDER, NOBODY)
        seat = world.rules.next_active(world) if waiting is None else waiting.frame.controller
        extra = _take_turn_hook(world, EXTRA_TURN, NOBODY)
        if extra is not None:
            change_turn_order(world, seat, NEXT_IN_ORDER)
            seat = extra.frame.controller
        world.active = seat
        if not world.is_out(seat):
            if _take_turn_hook(world, MISSED_TURN, seat) is None:
                return seat
            record(world, Event(SKIPPED, seat))
    return world.rules.next_active(world)
