"""The priority loop: all that happens between two questions."""

from typing import Final, cast

from mypy_extensions import i64

from spellstack.kernel.choices import Choice, count_play
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.endings import announce_end
from spellstack.kernel.events import STATE, Event, RoutineKind, notify, record
from spellstack.kernel.hooks import forget_departed
from spellstack.kernel.layers import update_layers
from spellstack.kernel.loop_guard import (
    CHOICES_PER_CHECK,
    check_run,
    remember_answer,
    repeated_answer,
)
from spellstack.kernel.modifiers import cache_operands
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import NOBODY, PASS
from spellstack.kernel.stack import resolve_top
from spellstack.kernel.triggers import are_idle_secrets, place_triggers
from spellstack.kernel.turns import AGAIN, ALWAYS, END_TURN, NEVER, end_step, give_priority
from spellstack.kernel.views import can_cancel
from spellstack.kernel.world import World

PASSED: Final = RoutineKind("pass", "{seat} passes.")

NO_OBJECTS: Final[list[Obj]] = []
UNLIMITED: Final = -1
STEPS_PER_ANSWER: Final = 50  # For a loop that its players keep going by ever new answers (K17).
ORDINARY_BOARD: Final = 1_024  # Objects in play, times abilities in force.
MAX_SCALE: Final = 256
NO_CHECK_DUE: Final = -(1 << 47)


def run(world: World, always_ask: bool, budget: i64) -> None:
    """Runs until a player is asked, the game ends, or moves have cost the whole `budget`."""
    while world.outcome is None:
        if world.asked != NOBODY:
            if always_ask or len(world.options) > 1:
                return
            answer(world, world.options[0])
        elif budget == 0:
            return
        else:
            cost = move(world, always_ask)
            if budget > 0:
                budget = max(budget - cost, 0)
    announce_end(world)


def move(world: World, always_ask: bool) -> i64:
    """Does the first thing that is due, and gives its cost: its work, and at least 1."""
    if world.run_length >= CHOICES_PER_CHECK and check_run(world):
        return _run_ahead(world)
    work = world.work
    world.effort = 0
    world.floor = len(world.frames)
    if world.floor > 0:
        _advance(world, world.frames[world.floor - 1])
    elif world.unchecked:
        _check_state(world)  # K13
    elif world.waiting and world.step.priority != NEVER:
        _stack_triggers(world)  # K9
    elif world.priority != NOBODY:
        _offer_priority(world, always_ask)  # K1
    else:
        end_step(world)

    if _is_overworked(world):
        limit = world.config.work_limit
        world.finish_at_limit("work_limit", f"the work_limit of {limit} steps in a turn was passed")
    cost = world.work - work
    if cost * EFFORT_PER_STEP < world.effort:  # A budget stands for time, on any board.
        cost = world.effort // EFFORT_PER_STEP
    if cost > 0:
        return cost
    return 1


def is_priority_due(world: World) -> bool:
    """Whether the next move would offer priority."""
    if world.frames or world.unchecked or (world.waiting and world.step.priority != NEVER):
        return False
    return world.priority != NOBODY


def pass_unasked(world: World) -> None:
    """In place of that move. It spares a bot's trials the finding of options."""
    world.effort = world.floor = 0
    _pass_priority_on(world, world.priority)


def _is_overworked(world: World) -> bool:
    return world.work > world.config.work_limit or world.effort > world.config.effort_limit


def _work_of(world: World, effort: i64) -> i64:
    """Any move takes more looking on a large board, which must not use up a turn's work (K17)."""
    steps = effort // EFFORT_PER_STEP
    if steps > 0:
        size: i64 = len(world.play)
        size *= len(world.all_hooks)
        if size > ORDINARY_BOARD:
            return steps // min(size // ORDINARY_BOARD, MAX_SCALE)
    return steps


def _run_ahead(world: World) -> i64:
    """Makes one move in a copy. If that would come to a limit, the game is drawn now (K17)."""
    ahead, checkpoint = world.lookahead, world.checkpoint
    assert checkpoint is not None
    if ahead is None:
        ahead = world.lookahead = world.copy()
        ahead.run_length, ahead.checkpoint = NO_CHECK_DUE, None
    is_at_rest = ahead.step.priority == ALWAYS and not (ahead.frames or ahead.stack)
    if ahead.outcome is not None and (_is_overworked(ahead) or ahead.is_full()):
        world.lookahead = None
        option = "work_limit" if _is_overworked(ahead) else "object_limit"
        world.finish_at_limit(option, "a loop would never have ended")
    elif ahead.outcome or ahead.turn > world.turn or (is_at_rest and ahead.asked != NOBODY):
        # It ends by itself, so it needs no check for as long as that took.
        world.lookahead = None
        world.run_length = NO_CHECK_DUE - ahead.run_length if ahead.run_length < 0 else NO_CHECK_DUE
    elif ahead.asked == NOBODY:
        return move(ahead, True)
    else:
        answer(ahead, repeated_answer(ahead, checkpoint))
    return 1


def answer(world: World, option: i64) -> None:
    """Takes a legal answer to the open question."""
    seat = world.asked
    world.floor = len(world.frames)
    if world.floor > 0 and not can_cancel(world):
        remember_answer(world, option)
    world.ask(NOBODY, EMPTY)
    world.effort = 0
    if world.floor > 0:
        frame = world.frames[world.floor - 1]
        choice = cast(Choice, frame.program.ops[frame.position])
        if not frame.drafting():
            world.work += STEPS_PER_ANSWER
        frame.position += 1
        choice.answer(world, frame, option)
    elif option == PASS:
        _pass(world, seat)
    else:
        world.play_begins = True
        world.rules.take(world, seat, option)
        if world.frames and world.frames[-1].drafting():
            world.play_begins = False
        else:
            count_play(world, seat)
            _after_change(world)


def _advance(world: World, frame: Frame) -> None:
    ops = frame.program.ops
    if frame.position < len(ops):
        op = ops[frame.position]
        frame.position += 1
        op.run(world, frame)
        # Neither drafting nor asking is work: both can be undone or done again.
        if world.asked != NOBODY or frame.drafting():
            return
    frames = world.frames
    is_done = frame.position >= len(ops) and world.outcome is None
    if is_done and frames and frames[len(frames) - 1] is frame:
        frames.pop()
    if not frames:
        _after_change(world)
    world.work += 1 + _work_of(world, world.effort)


def _after_change(world: World) -> None:
    # A modifier's amount may depend on anything, so while a vital stat has one, anything may die.
    if world.dynamic_vitals:
        world.suspect_all()


def _check_state(world: World) -> None:
    if world.config.has_layers:
        update_layers(world)
    suspects = world.play if world.all_suspect else NO_OBJECTS
    if world.suspects and not world.all_suspect:
        suspects = world.present(world.suspects)
    world.suspects.clear()
    world.all_suspect = world.unchecked = False
    world.effort += len(suspects)
    in_play = len(world.play)
    if world.hooks[STATE.after] and world.turn > 0:
        notify(world, Event(STATE, world.active))
    world.rules.check_state(world, suspects)
    if len(world.play) != in_play:
        _after_change(world)
    world.work += _work_of(world, world.effort)


def _stack_triggers(world: World) -> None:
    if world.priority == NOBODY:
        if world.exit == END_TURN:  # They wait for a later step (K34).
            end_step(world)
            return
        if world.config.needs.relayed and are_idle_secrets(world):
            world.waiting = []  # Or a round of priority would give them away (K24).
            return
        give_priority(world, world.active)
        if AGAIN in world.step.exits:
            world.exit = AGAIN
    place_triggers(world)


def _offer_priority(world: World, always_ask: bool) -> None:
    seat = world.priority
    rules = world.rules
    if world.departed and not world.stack:
        forget_departed(world)
    if world.is_out(seat) or not rules.gets_priority(world, seat):
        _pass_priority_on(world, seat)
        return
    options = world.offers
    options.clear()
    options.append(PASS)
    if world.value(seat, rules.plays) < world.config.play_limit:  # K18
        cache_operands(world, True)
        rules.offer(world, seat, options)
        cache_operands(world, False)
    world.offer_effort = world.effort
    if always_ask or len(options) > 1 or options[0] != PASS:
        world.ask(seat, options)
    else:
        _pass(world, seat)


def _pass(world: World, seat: i64) -> None:
    world.work += _work_of(world, world.offer_effort)
    world.run_length += 1
    # A forced pass is logged like any other, so that it gives no player away (K24).
    if world.log is not None:
        record(world, Event(PASSED, seat))
    _pass_priority_on(world, seat)


def _pass_priority_on(world: World, seat: i64) -> None:
    following = world.seat_after(seat)
    if following != world.first_to_pass:
        world.priority = following
    elif world.stack:  # K2
        give_priority(world, world.active)
        resolve_top(world)
    else:
        give_priority(world, NOBODY)
