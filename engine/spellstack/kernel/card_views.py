"""How an object, or a play in progress, looks to an observer (K24)."""

from mypy_extensions import i64

from spellstack.kernel.chosen import (
    chosen_text,
    chosen_things,
    chosen_values,
    has_chosen,
    trigger_things,
)
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.objects import ABILITY, Obj
from spellstack.kernel.observer import Observer, title_of, truncated
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import (
    NOBODY,
    PLAY,
    is_seat,
    pile_of,
    serial_of,
)
from spellstack.kernel.world import World
from spellstack_wire.views import CardView


def card_view(observer: Observer, obj: Obj, place: i64) -> CardView:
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
        serial_of(obj.ref),
        obj.card.id,
        title_of(obj),
        or_none(obj.owner),
        or_none(obj.controller),
        values,
        tuple(tags),
        observer.thing(obj.host) if _exists(world, obj.host) else None,
        () if frame is None else observer.things(_existing(world, frame.targets())),
        truncated(frame.program.text) if frame is not None and obj.flags & ABILITY else None,
        or_none(place),
        observer.things(picks) if picks else (),
        words,
        observer.things(about) if about else (),
    )


def draft_view(observer: Observer, frame: Frame) -> CardView | None:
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
        owner=None if source is None else or_none(source.owner),
        controller=or_none(frame.controller),
        values=chosen_values(frame).copy(),
        tags=tuple(program.tags),
        targets=observer.things(_existing(world, frame.targets())),
        ability=truncated(program.text) if program.text and not is_card else None,
        chosen=observer.things(chosen_things(observer, frame, True)),
        choice_text=chosen_text(frame),
        about=observer.things(trigger_things(observer, frame)),
    )


def or_none(number: i64) -> int | None:
    return None if number == NOBODY else number


def _exists(world: World, ref: i64) -> bool:
    return is_seat(ref) or world.find(ref) is not None


def _existing(world: World, refs: list[i64]) -> list[i64]:
    return [ref for ref in refs if _exists(world, ref)]
