"""What the kernel takes for granted of any world, checked once on one that comes from a file."""

from typing import Final

from spellstack.kernel.alterations import BOUND_FOR, CREATED, LAYERED, Layer, printed_card
from spellstack.kernel.choices import Choice
from spellstack.kernel.events import REPLACING, WHEN, Event, Reaction
from spellstack.kernel.loop import UNLIMITED, answer, move, run
from spellstack.kernel.modifiers import Modifier
from spellstack.kernel.objects import ABILITY, FACE_DOWN, Carried, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Ability, Frame, Program
from spellstack.kernel.refs import (
    EVERYONE,
    MAX_AMOUNT,
    NOBODY,
    PASS,
    PLAY,
    SPECTATOR,
    STACK,
    is_object,
    is_seat,
    pile_of,
    seat_name,
    serial_of,
)
from spellstack.kernel.stack import EnterPlay
from spellstack.kernel.views import build_view, explain
from spellstack.kernel.world import World
from spellstack.kernel.zone_views import ZoneCache
from spellstack.kernel.zones import ZONE_CHANGE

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
    _check_history(world)
    _check_counters(world)
    for pile in [*world.piles, list(world.departed.values()), world.resolved]:
        for obj in pile:
            _check_alterations(world, obj)
    if outcome is None:
        for frame in _all_frames(world):
            _check_locals(world, frame)
            _check_terms(world, frame)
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
        is_layer = isinstance(hook.ability, Layer) or hook.ability.channel != LAYERED
        _require(is_layer, "what only a card can carry is in force")
    can_lose = world.config.has_layers and max(world.suppressed, default=0) <= world.stamps
    _require(can_lose or not world.suppressed, "an ability is suppressed that was never in force")
    for ref in world.entering:
        _require(is_object(ref) and pile_of(ref) == PLAY, "what is entering play is not there")


def _check_history(world: World) -> None:
    turn = 0
    for past in world.history:
        kind = past.event.kind
        _require(kind.after in world.config.needs.remembered, f"no card remembers {kind.key!r}")
        _require(turn <= past.turn <= world.turn, "its history is out of order")
        _check_event(world, past.event)
        turn = past.turn


def _check_event(world: World, event: Event) -> None:
    if event.kind is ZONE_CHANGE:
        zones = [index for index in event.details if 0 <= index < len(world.rules.zones)]
        _require(len(zones) == len(event.details) == 2, "a move is not between two zones")


def _check_counters(world: World) -> None:
    seats = [seat_name(seat) for seat in range(world.config.players)]
    for key, count in world.counters.items():
        seat, _, name = key.partition(".")
        _require(seat in seats and name != "", "a counter is on no player")
        _require(count > 0, "a player has fewer than one of a counter")


def _check_alterations(world: World, obj: Obj) -> None:
    altered, name = obj.altered, obj.card.id
    is_face_down = obj.flags & FACE_DOWN != 0
    if is_face_down:
        _require(altered is not None and altered.face is not None, f"{name} has no cover")
        is_open = world.config.pile_observers[pile_of(obj.ref)] == EVERYONE
        _require(is_open and world.config.alters, f"{name} cannot lie face down there")
    if altered is None:
        return
    _require(altered.lost_at <= max(world.stamps, 1), f"{name} lost its abilities in the future")
    for count in altered.open_counters.values():
        _require(0 < count <= MAX_AMOUNT, f"the open counters of {name} are out of range")
    for each in altered.effects:
        _check_carried(world, each)
    under = altered.under
    if under is not None:
        is_same = printed_card(under) is altered.printed and not under.flags
        _require(is_face_down and is_same, "what lies beneath a cover is malformed")
        _check_alterations(world, under)


def _check_carried(world: World, effect: Carried) -> None:
    frame, program = effect.frame, effect.frame.program
    is_change = isinstance(program, (Layer, Modifier)) and program.is_constant
    _require(is_change or program in (CREATED, BOUND_FOR), "a card carries what is no effect")
    _require(effect.stamp <= world.stamps, "a card carries an effect that is too new")
    _check_locals(world, frame)
    _check_terms(world, frame)
    if program is BOUND_FOR:
        zones, index = world.rules.zones, frame.number(0)
        is_zone = 0 <= index < len(zones) and zones[index].first_pile not in (PLAY, STACK)
        _require(is_zone, "a card is bound for a zone that it cannot go to")


def _check_terms(world: World, frame: Frame) -> None:
    terms = frame.terms
    if terms is not None:
        is_play = frame.program.voluntary and frame.drafting() and frame in world.frames
        _require(is_play and world.config.permits, "what is not being played has terms")
        is_permission = isinstance(terms.program, Ability) and terms.program.voluntary
        _require(is_permission, "the terms of a play are no permission")
        _check_locals(world, terms)


def _all_frames(world: World) -> list[Frame]:
    """Those that may yet run."""
    frames = world.frames + world.waiting + [hook.frame for hook in world.all_hooks]
    return frames + [obj.frame for pile in world.piles for obj in pile if obj.frame is not None]


def _check_locals(world: World, frame: Frame) -> None:
    locals_, event = frame.program.locals, frame.event
    if event is not None:
        _check_event(world, event)
    for slot, added in locals_.cards.items():
        for number in frame.slots[slot]:
            is_card = 0 <= number - added < len(world.config.sorted_cards)
            _require(is_card, f"{locals_.names[slot]!r} is no card")
    for slot, count in locals_.ranges.items():
        for number in frame.slots[slot]:
            _require(0 <= number < count, f"{locals_.names[slot]!r} is out of range")
    for notes in locals_.secrets.values():
        _require(len(frame.slots[notes]) in (0, 2), f"{locals_.names[notes]!r} is malformed")
    if not frame.drafting():
        for slot in frame.program.needs:
            _require(len(frame.slots[slot]) > 0, f"{locals_.names[slot]!r} is missing")
