"""Views and questions, built up from what an observer may know (K24)."""

from typing import Final

from msgspec.structs import replace
from mypy_extensions import i64

from spellstack.kernel.card_views import add_counters, card_view, draft_view, or_none
from spellstack.kernel.choices import open_choice
from spellstack.kernel.modifiers import cache_operands
from spellstack.kernel.observer import Observer, asked_observer
from spellstack.kernel.refs import (
    NOBODY,
    PASS,
    SPECTATOR,
)
from spellstack.kernel.world import World
from spellstack.kernel.zone_views import SeenZone, ZoneCache
from spellstack_wire.views import Option, PlayerView, Prompt, View, ZoneView

MIN_EFFORT_FOR_A_VIEW: Final = 4_000_000  # So that a low work limit does not make one wrong.


NO_ZONES: Final[tuple[ZoneView, ...]] = ()


def build_view(observer: Observer, cache: ZoneCache) -> View:
    """Kept for the next view, the cache saves work."""
    zones: list[SeenZone] = []
    view = view_in_parts(observer, cache, zones)
    return with_zones(view, zones)


def with_zones(view: View, zones: list[SeenZone]) -> View:
    return replace(view, zones=tuple([zone.view() for zone in zones]))


def view_in_parts(observer: Observer, cache: ZoneCache, zones: list[SeenZone]) -> View:
    """A view that lacks its zones. They are added to the list, in the form that a server wants."""
    world = observer.world
    world.effort = min(world.config.effort_limit - MIN_EFFORT_FOR_A_VIEW, 0)
    cache_operands(world, True)
    try:
        zones.extend(cache.zones(observer))
        return _view(observer)
    finally:
        cache_operands(world, False)


def _view(observer: Observer) -> View:
    world = observer.world
    return View(  # These structs are made at every choice, and keywords would double the cost.
        world.rules.name,
        None if observer.seat == SPECTATOR else observer.seat,
        world.turn,
        world.step.name,
        world.active,
        or_none(_priority_holder(world)),
        tuple([_player(world, seat) for seat in range(world.config.players)]),
        NO_ZONES,
        tuple([card_view(observer, item, item.place) for item in reversed(world.stack)]),
        _prompt(observer) if observer.seat == world.asked else None,
        world.outcome,
        world.rules.current_board(world),
        draft_view(observer, world.frames[-1])
        if observer.seat == world.asked and world.frames
        else None,
    )


def can_cancel(world: World) -> bool:
    if world.asked == NOBODY or not world.frames:
        return False
    frame = world.frames[-1]
    return frame.drafting() and frame.program.voluntary


def explain(world: World, option: i64) -> Option:
    world.effort = 0
    observer = asked_observer(world)
    if world.frames:
        frame = world.frames[-1]
        return open_choice(frame).explain(observer, frame, option)
    if option == PASS:
        return Option("pass", "pass")
    return world.rules.explain(observer, option)


def _prompt(observer: Observer) -> Prompt:
    world = observer.world
    if not world.frames:
        if world.stack:
            return Prompt("priority", f"{observer.label(world.stack[-1].ref)} is about to resolve.")
        whose = "Your" if world.active == observer.seat else f"{observer.name(world.active)}'s"
        return Prompt("priority", f"{whose} {world.step.title}.")
    frame = world.frames[-1]
    choice = open_choice(frame)
    source = observer.optional_thing(frame.source)
    return Prompt(choice.verb, choice.prompt(observer, frame), source, can_cancel(world))


def _priority_holder(world: World) -> i64:
    # To the others, one who is drafting a play merely holds priority.
    if world.outcome is not None or len(world.frames) > int(can_cancel(world)):
        return NOBODY
    return world.priority


def _player(world: World, seat: i64) -> PlayerView:
    values = world.rules.player_values(world, seat)
    if world.counters:
        add_counters(values, world.counters_of(seat))
    return PlayerView(seat, values, world.is_out(seat))
