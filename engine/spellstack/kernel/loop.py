"""The priority loop: all that happens between two questions."""

from __future__ import annotations

from typing import Final, cast

from mypy_extensions import i64

from spellstack.kernel.choices import Choice, count_play
from spellstack.kernel.config import EFFORT_PER_STEP
from spellstack.kernel.endings import announce_end
from spellstack.kernel.events import Event, Routine, record
from spellstack.kernel.hooks import forget_departed
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import NOBODY, PASS
from spellstack.kernel.stack import resolve_top
from spellstack.kernel.triggers import place_triggers
from spellstack.kernel.turns import AGAIN, NEVER, end_step, give_priority
from spellstack.kernel.world import World

PASSED: Final = Routine("pass", "{seat} passes.")

NO_OBJECTS: Final[list[Obj]] = []
UNLIMITED: Final = -1
STEPS_PER_ANSWER: Final = 50  # Or an endless loop could ask a player 250,000 questions (K17).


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

    if world.work > world.config.work_limit or world.effort > world.config.effort_limit:
        limit = world.config.work_limit
        world.finish(NOBODY, "limit", f"the work_limit of {limit} steps in a turn was passed")
    if world.work > work:
        return world.work - work
    return 1


def answer(world: World, option: i64) -> None:
    """Takes a legal answer to the open question."""
    seat = world.asked
    world.ask(NOBODY, EMPTY)
    world.effort = 0
    world.floor = len(world.frames)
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
        world.rules.take(world, seat, option)
        if not (world.frames and world.frames[-1].drafting()):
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
    world.work += 1 + world.effort // EFFORT_PER_STEP


def _after_change(world: World) -> None:
    # A modifier's amount may depend on anything, so while a vital stat has one, anything may die.
    if world.precarious:
        world.suspect_all()


def _check_state(world: World) -> None:
    suspects = world.play if world.all_suspect else NO_OBJECTS
    if world.suspects and not world.all_suspect:
        suspects = world.present(world.suspects)
    world.suspects.clear()
    world.all_suspect = world.unchecked = False
    world.effort += len(suspects)
    in_play = len(world.play)
    world.rules.check_state(world, suspects)
    if len(world.play) != in_play:
        _after_change(world)
    world.work += world.effort // EFFORT_PER_STEP


def _stack_triggers(world: World) -> None:
    if world.priority == NOBODY:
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
        _hand_on(world, seat)
        return
    options = world.offers
    options.clear()
    options.append(PASS)
    if world.value(seat, rules.plays) < world.config.play_limit:  # K18
        rules.offer(world, seat, options)
    world.offer_effort = world.effort
    if always_ask or len(options) > 1:
        world.ask(seat, options)
    else:
        _pass(world, seat)


def _pass(world: World, seat: i64) -> None:
    world.work += world.offer_effort // EFFORT_PER_STEP
    # A forced pass is told like any other, so that it does not tell on a player (K24).
    if world.log is not None:
        record(world, Event(PASSED, seat))
    _hand_on(world, seat)


def _hand_on(world: World, seat: i64) -> None:
    following = world.seat_after(seat)
    if following != world.first_to_pass:
        world.priority = following
    elif world.stack:  # K2
        give_priority(world, world.active)
        resolve_top(world)
    else:
        give_priority(world, NOBODY)
