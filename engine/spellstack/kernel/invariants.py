"""What the kernel takes for granted of any world, checked once on one that comes from a file."""

from typing import Final

from spellstack.kernel.choices import Choice
from spellstack.kernel.events import REPLACING, WHEN, Reaction
from spellstack.kernel.loop import UNLIMITED, answer, move, run
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Ability, Frame, Program
from spellstack.kernel.refs import NOBODY, PASS, SPECTATOR, is_seat, pile_of, serial_of
from spellstack.kernel.stack import EnterPlay
from spellstack.kernel.views import build_view, explain
from spellstack.kernel.world import World
from spellstack.kernel.zone_views import ZoneCache

TRIAL_BUDGET: Final = 100  # Enough for any usual play. A load must stay quick.


def check_world(world: World) -> None:
    """Raises ValueError with the first thing that no game could have come to."""
    chance, outcome = world.chance, world.outcome
    _require(chance.a | chance.b | chance.c | chance.d != 0, "its generator is all zeros")
    _require(is_seat(world.active), "no player is active")
    if outcome is None:
        _check_turn(world)
    elif outcome.winner is not None:
        _require(0 <= outcome.winner < world.config.players, "its winner is not a player")
    _check_piles(world)
    _check_hooks(world)
    if outcome is None:
        for frame in _all_frames(world):
            _check_locals(frame)
        reason = world.rules.why_invalid(world)
        _require(not reason, reason)


def smoke_test(world: World) -> None:
    """Builds the next question, and on a copy finishes the work in progress and resolves the
    stack. Only a game's own rules know what else they rely on."""
    if world.asked == NOBODY and world.outcome is None:
        world = world.copy()
        run(world, True, UNLIMITED)
    observer = Observer(world, SPECTATOR if world.asked == NOBODY else world.asked)
    build_view(observer, ZoneCache(world))
    for option in world.options:
        explain(world, option)
    if _has_work(world):
        _finish_work(world.copy())


def why_misfiled(world: World, obj: Obj) -> str:
    """Why a card cannot be in its pile, or go back to the shared one that it came from."""
    card, zones = obj.card, world.config.pile_zones
    zone = zones[pile_of(obj.ref)]
    if zone.can_hold(card.type_bit) and zones[obj.home].shared:
        zone = zones[obj.home]
    if zone.can_hold(card.type_bit):
        return ""
    return f'{card.id} is of the type {card.info.type}, which "{zone.name}" cannot hold'


def why_unowned(world: World) -> str:
    """For the `why_invalid` of a game in which every card and every ability is some player's."""
    for pile in world.piles:
        for obj in pile:
            if obj.owner == NOBODY or obj.controller == NOBODY:
                return f"{obj.card.id} is nobody's"
    for frame in _all_frames(world):
        if frame.controller == NOBODY and frame.program is not REPLACING:
            return "no player controls an effect"
    return ""


def _has_work(world: World) -> bool:
    is_pending = world.unchecked or bool(world.frames or world.waiting or world.stack)
    return is_pending and world.outcome is None


def _finish_work(world: World) -> None:
    budget = TRIAL_BUDGET
    while budget > 0 and _has_work(world):
        if world.asked == NOBODY:
            budget -= move(world, True)
        else:
            answer(world, world.options[-1] if world.frames else PASS)
            budget -= 1
    check_world(world)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _check_turn(world: World) -> None:
    _require(len(world.seats_from(0)) > 0, "it goes on, though every player is out")
    _require(world.exit in world.step.exits, "its step has no such exit")
    is_paired = (world.priority == NOBODY) == (world.first_to_pass == NOBODY)
    _require(is_paired, "it must have both priority and first_to_pass, or neither")
    for frame in world.waiting:
        _require(is_seat(frame.controller), "no player controls a waiting trigger")
        _require(_is_trigger(frame.program), "what waits to go on the stack is no trigger")
        _check_unstarted(frame)
    for frame in world.frames:
        _check_running(world, frame)
    for obj in world.stack:
        _check_item(obj)


def _is_trigger(program: Program) -> bool:
    return isinstance(program, Reaction) and program.timing == WHEN


def _check_running(world: World, frame: Frame) -> None:
    program = frame.program
    if frame.drafting():
        _require(is_seat(frame.controller), "no player makes a play")
        _require(frame.item == NOBODY, "a play is on the stack before it is complete")
        if program.card and program.voluntary and not program.path:
            _require(world.find(frame.source) is not None, "a card that is being played is gone")
    item = world.find(frame.item)
    if item is not None:
        held = item.frame
        _require(held is not None and held.item == item.ref, "what resolves is no stack item")


def _check_unstarted(frame: Frame) -> None:
    _require(frame.position == 0, "an ability that is not on the stack has begun to resolve")
    _require(frame.source != NOBODY or not frame.program.voluntary, "an ability has no source")
    blank = frame.copy()
    for op in frame.program.ops:
        if isinstance(op, Choice):
            op.reset(blank)
    is_blank = frame.item == NOBODY and frame.slots == blank.slots
    _require(is_blank, "an ability that is not on the stack has been paid for")


def _check_item(item: Obj) -> None:
    held = item.frame
    if held is None or held.item != item.ref or held.position != held.program.commit + 1:
        raise ValueError("a stack item has nothing to resolve")
    program = held.program
    _require(program.commit >= 0 or not isinstance(program, Ability), "an ability uses no stack")
    _require(is_seat(held.controller), "no player controls a stack item")
    enters = any(isinstance(op, EnterPlay) for op in program.ops)
    _require(item.card.permanent or not enters, f"{item.card.id} would enter play, and cannot")


def _check_piles(world: World) -> None:
    for index in range(len(world.piles)):
        refs = [obj.ref for obj in world.piles[index]]
        _require(len(set(refs)) == len(refs), "it holds an object twice")
        for obj in world.piles[index]:
            _require(obj.frame is not None or not obj.flags & ABILITY, "an ability has no effect")
            reason = why_misfiled(world, obj)
            _require(not reason, reason)
        _require(serial_of(max(refs, default=0)) <= world.serials, "an object is too new")
        is_arranged = world.config.pile_zones[index].arranged
        _require(is_arranged or refs == sorted(refs), "a pile is not in order of arrival")


def _check_hooks(world: World) -> None:
    stamp = 0
    for hook in world.all_hooks:
        _require(stamp < hook.stamp <= world.stamps, "its abilities in force are out of order")
        _check_unstarted(hook.frame)
        stamp = hook.stamp


def _all_frames(world: World) -> list[Frame]:
    """Those that may yet run."""
    frames = world.frames + world.waiting + [hook.frame for hook in world.all_hooks]
    return frames + [obj.frame for pile in world.piles for obj in pile if obj.frame is not None]


def _check_locals(frame: Frame) -> None:
    locals_ = frame.program.locals
    for slot, count in locals_.ranges.items():
        for number in frame.slots[slot]:
            _require(0 <= number < count, f"{locals_.names[slot]!r} is out of range")
    for notes in locals_.secrets.values():
        _require(len(frame.slots[notes]) in (0, 2), f"{locals_.names[notes]!r} is malformed")
    if not frame.drafting():
        for slot in frame.program.needs:
            _require(len(frame.slots[slot]) > 0, f"{locals_.names[slot]!r} is missing")
