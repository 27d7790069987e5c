"""Views and questions, built up from what a reader may know (K24)."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast, final

from mypy_extensions import i64

from spellstack.kernel.choices import Choice
from spellstack.kernel.data import CardView, Option, PlayerView, Prompt, View, ZoneView
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.reader import Reader, title_of
from spellstack.kernel.refs import (
    NOBODY,
    PASS,
    PLAY,
    SPECTATOR,
    is_object,
    is_seat,
    pile_of,
    serial_of,
)

if TYPE_CHECKING:
    from spellstack.kernel.programs import Frame
    from spellstack.kernel.world import World


@final
class Glance:
    """A pile as a reader last saw it."""

    def __init__(self, objs: list[Obj], zone: ZoneView) -> None:
        self.objs = objs
        self.zone = zone


def build_view(reader: Reader, glances: list[Glance | None] | None) -> View:
    """`glances` keeps this reader's piles from one view to the next, if many will be taken."""
    world = reader.world
    world.effort = 0
    return View(
        game=world.rules.name,
        seat=None if reader.seat == SPECTATOR else reader.seat,
        turn=world.turn,
        step=world.step.name,
        active=world.active,
        priority=_or_none(_priority_holder(world)),
        players=tuple([_player(world, seat) for seat in range(world.config.players)]),
        zones=tuple([_zone_again(reader, i, glances) for i in range(PLAY, len(world.piles))]),
        stack=tuple([_card(reader, item, NOBODY) for item in reversed(world.stack)]),
        prompt=_prompt(reader) if reader.seat == world.asked else None,
        outcome=world.outcome,
    )


def can_cancel(world: World) -> bool:
    if world.asked == NOBODY or not world.frames:
        return False
    frame = world.frames[-1]
    return frame.drafting() and frame.program.voluntary


def explain(world: World, option: i64) -> Option:
    world.effort = 0
    reader = Reader(world, world.asked)
    if world.frames:
        frame = world.frames[-1]
        return _open_choice(frame).explain(reader, frame, option)
    if option == PASS:
        return Option("pass", "pass")
    return world.rules.explain(reader, option)


def _open_choice(frame: Frame) -> Choice:
    return cast(Choice, frame.program.ops[frame.position])


def _prompt(reader: Reader) -> Prompt:
    world = reader.world
    if not world.frames:
        if world.stack:
            return Prompt("priority", f"{reader.label(world.stack[-1].ref)} is about to resolve.")
        whose = "Your" if world.active == reader.seat else f"{reader.name(world.active)}'s"
        return Prompt("priority", f"{whose} {world.step.title}.")
    frame = world.frames[-1]
    choice = _open_choice(frame)
    source = reader.optional_thing(frame.source)
    return Prompt(choice.verb, choice.prompt(reader, frame), source, can_cancel(world))


def _priority_holder(world: World) -> i64:
    # To the others, one who is drafting a play merely holds priority.
    if world.outcome is not None or (world.frames and not can_cancel(world)):
        return NOBODY
    return world.priority


def _or_none(number: i64) -> int | None:
    return None if number == NOBODY else number


def _player(world: World, seat: i64) -> PlayerView:
    values = {
        value.name: world.value(seat, value) for value in world.rules.values if not value.per_turn
    }
    return PlayerView(seat, values, world.is_out(seat))


def _zone_again(reader: Reader, index: i64, glances: list[Glance | None] | None) -> ZoneView:
    if glances is None:
        return _zone(reader, index, False)
    pile, glance = reader.world.piles[index], glances[index]
    if glance is not None and glance.objs == pile:
        return glance.zone
    zone = _zone(reader, index, True)
    if index != PLAY and all(_stands_alone(reader.world, obj) for obj in pile):
        glances[index] = Glance(pile.copy(), zone)
    return zone


def _stands_alone(world: World, obj: Obj) -> bool:
    """Whether nothing but the object itself bears on how it looks."""
    frame = obj.frame
    if is_object(obj.host) or (frame is not None and frame.targets()):
        return False
    if pile_of(obj.ref) == PLAY:
        for stat in world.rules.stats:
            if world.hooks[stat.channel] and stat_of(world, obj, stat) != obj.card.printed(stat):
                return False
    return True


def _zone(reader: Reader, index: i64, remember: bool) -> ZoneView:
    config = reader.world.config
    zone = config.pile_zones[index]
    pile = reader.world.piles[index]
    cards: list[CardView] = []
    if zone.arranged:
        for position in range(len(pile)):
            obj = pile[len(pile) - 1 - position]
            if reader.knows(obj):
                cards.append(_card(reader, obj, position))
    else:
        for obj in pile:
            if reader.knows(obj):
                cards.append(_in_loose_pile(reader, obj, remember))
    return ZoneView(zone.name, _or_none(config.pile_seats[index]), len(pile), tuple(cards))


def _in_loose_pile(reader: Reader, obj: Obj, remember: bool) -> CardView:
    if not (remember and _stands_alone(reader.world, obj)):
        return _card(reader, obj, obj.place)
    shown = obj.shown
    if shown is None:
        shown = obj.shown = _card(reader, obj, obj.place)
    return shown


def _card(reader: Reader, obj: Obj, place: i64) -> CardView:
    world = reader.world
    rules = world.rules
    tags = [name for name, flag in rules.flags.items() if obj.flags & flag] if obj.flags else []
    values: dict[str, int] = {}
    if pile_of(obj.ref) == PLAY:
        for stat in rules.stats:
            if stat.keyword and stat_of(world, obj, stat):
                tags.append(stat.name)
        values = rules.shown_values(world, obj)
        if obj.counters:
            for name in sorted(obj.counters):
                values[f"counters.{name}"] = obj.counters[name]
    frame = obj.frame
    return CardView(
        id=serial_of(obj.ref),
        card=obj.card.id,
        name=title_of(obj),
        owner=_or_none(obj.owner),
        controller=_or_none(obj.controller),
        values=values,
        tags=tuple(tags),
        host=reader.thing(obj.host) if _exists(world, obj.host) else None,
        targets=() if frame is None else reader.things(_existing(world, frame.targets())),
        ability=frame.program.text if frame is not None and obj.flags & ABILITY else None,
        place=_or_none(place),
    )


def _exists(world: World, ref: i64) -> bool:
    return is_seat(ref) or world.find(ref) is not None


def _existing(world: World, refs: list[i64]) -> list[i64]:
    return [ref for ref in refs if _exists(world, ref)]
