"""Views and questions, built up from what an observer may know (K24)."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.choices import open_choice
from spellstack.kernel.chosen import (
    chosen_text,
    chosen_things,
    chosen_values,
    has_chosen,
    trigger_things,
)
from spellstack.kernel.definitions import Stat
from spellstack.kernel.modifiers import cache_operands, stat_of
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer, asked_observer, title_of, truncated
from spellstack.kernel.programs import EMPTY, Frame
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
from spellstack.kernel.world import World
from spellstack_wire.views import CardView, Option, PlayerView, Prompt, View, ZoneView

MIN_EFFORT_FOR_A_VIEW: Final = 4_000_000  # So that a low work limit does not make one wrong.


@final
class CachedZone:
    """A pile as an observer last saw it."""

    def __init__(self, objs: list[Obj], cards: list[CardView | None], zone: ZoneView) -> None:
        self.objs = objs
        self.cards = cards  # For each object, its view, if that holds for as long as it is there.
        self.zone = zone
        self.lasts = False  # The same goes for the whole.


def build_view(observer: Observer, cached_zones: list[CachedZone | None]) -> View:
    """`cached_zones` has a place for each pile. Kept for the next view, it saves work."""
    world = observer.world
    world.effort = min(world.config.effort_limit - MIN_EFFORT_FOR_A_VIEW, 0)
    cache_operands(world, True)
    try:
        return _view(observer, cached_zones)
    finally:
        cache_operands(world, False)


def _view(observer: Observer, cached_zones: list[CachedZone | None]) -> View:
    world = observer.world
    return View(
        game=world.rules.name,
        seat=None if observer.seat == SPECTATOR else observer.seat,
        turn=world.turn,
        step=world.step.name,
        active=world.active,
        priority=_or_none(_priority_holder(world)),
        players=tuple([_player(world, seat) for seat in range(world.config.players)]),
        zones=_zones(observer, cached_zones),
        stack=tuple([_card(observer, item, item.place) for item in reversed(world.stack)]),
        prompt=_prompt(observer) if observer.seat == world.asked else None,
        outcome=world.outcome,
        board=world.rules.current_board(world),
        draft=_draft(observer, world.frames[-1])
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


def _draft(observer: Observer, frame: Frame) -> CardView | None:
    if not frame.drafting() and not has_chosen(observer, frame):
        return None
    world, program = observer.world, frame.program
    source = observer.seen(frame.source if frame.item == NOBODY else frame.item)
    card = world.config.cards.get(program.card)
    is_card = card is not None and card.program is program
    if source is not None and not is_card:
        card = source.card  # A scroll is not the spell that it casts, but an ability is its card's.
    name = world.step.title
    if card is not None:
        name = card.name if is_card else f"{card.name}'s {program.noun}"
    return CardView(
        id=0 if source is None else serial_of(source.ref),
        card="" if card is None else card.id,
        name=name,
        owner=None if source is None else _or_none(source.owner),
        controller=_or_none(frame.controller),
        values=chosen_values(frame).copy(),
        tags=tuple(program.tags),
        targets=observer.things(_existing(world, frame.targets())),
        ability=truncated(program.text) if program.text and not is_card else None,
        chosen=observer.things(chosen_things(observer, frame, True)),
        choice_text=chosen_text(frame),
        about=observer.things(trigger_things(observer, frame)),
    )


def _priority_holder(world: World) -> i64:
    # To the others, one who is drafting a play merely holds priority.
    if world.outcome is not None or (world.frames and not can_cancel(world)):
        return NOBODY
    return world.priority


def _or_none(number: i64) -> int | None:
    return None if number == NOBODY else number


def _player(world: World, seat: i64) -> PlayerView:
    return PlayerView(seat, world.rules.player_values(world, seat), world.is_out(seat))


def _zones(observer: Observer, cached_zones: list[CachedZone | None]) -> tuple[ZoneView, ...]:
    zones: list[ZoneView] = []
    for index in range(PLAY, len(cached_zones)):
        cached = cached_zones[index]
        if cached is None or not cached.lasts or cached.objs != observer.world.piles[index]:
            cached = cached_zones[index] = _visible_zone(observer, index, cached)
        zones.append(cached.zone)
    return tuple(zones)


def _stands_alone(world: World, obj: Obj, modified: list[Stat]) -> bool:
    """Whether nothing but the object itself bears on how it looks."""
    frame = obj.frame
    if is_object(obj.host) or (frame is not None and frame.holds_things()):
        return False
    for stat in modified:
        if stat_of(world, obj, stat) != obj.card.printed(stat):
            return False
    return True


def _visible_zone(observer: Observer, index: i64, old: CachedZone | None) -> CachedZone:
    """A pile, with only the cards that the observer knows. What `old` has of them is reused."""
    world = observer.world
    zone = world.config.pile_zones[index]
    pile = world.piles[index]
    shown: list[CardView] = []
    lasting: list[CardView | None] = []
    lasts = index != PLAY
    modified = [] if lasts else [stat for stat in world.rules.stats if world.hooks[stat.channel]]
    at: i64 = 0
    for position in range(len(pile)):
        obj = pile[position]
        card: CardView | None = None
        if observer.knows(obj) and zone.arranged:
            shown.append(_card(observer, obj, len(pile) - 1 - position))
        elif observer.knows(obj) and _stands_alone(world, obj, modified):
            if old is not None and old.objs:  # Both piles are in the order of their refs.
                while at + 1 < len(old.objs) and old.objs[at].ref < obj.ref:
                    at += 1
                card = old.cards[at] if old.objs[at] is obj else None
            card = _card(observer, obj, obj.place) if card is None else card
            shown.append(card)
        elif observer.knows(obj):
            shown.append(_card(observer, obj, obj.place))
            lasts = False
        lasting.append(card)
    if zone.arranged:
        shown.reverse()
    seat = _or_none(world.config.pile_seats[index])
    cached = CachedZone(pile.copy(), lasting, ZoneView(zone.name, seat, len(pile), tuple(shown)))
    cached.lasts = lasts
    return cached


def _card(observer: Observer, obj: Obj, place: i64) -> CardView:
    world = observer.world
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
    picks = about = EMPTY
    words = ""
    if frame is not None:
        chosen = chosen_values(frame)
        if chosen:
            values, words = {**values, **chosen}, chosen_text(frame)
        picks, about = chosen_things(observer, frame, False), trigger_things(observer, frame)
        if frame.program.tags:
            tags += frame.program.tags
    return CardView(
        id=serial_of(obj.ref),
        card=obj.card.id,
        name=title_of(obj),
        owner=_or_none(obj.owner),
        controller=_or_none(obj.controller),
        values=values,
        tags=tuple(tags),
        host=observer.thing(obj.host) if _exists(world, obj.host) else None,
        targets=() if frame is None else observer.things(_existing(world, frame.targets())),
        ability=truncated(frame.program.text)
        if frame is not None and obj.flags & ABILITY
        else None,
        place=_or_none(place),
        chosen=observer.things(picks) if picks else (),
        choice_text=words,
        about=observer.things(about) if about else (),
    )


def _exists(world: World, ref: i64) -> bool:
    return is_seat(ref) or world.find(ref) is not None


def _existing(world: World, refs: list[i64]) -> list[i64]:
    return [ref for ref in refs if _exists(world, ref)]
