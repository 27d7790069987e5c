"""How an object, or a play in progress, looks to an observer (K24)."""

from typing import Final

from mypy_extensions import i64

from spellstack.kernel.alterations import (
    CREATED,
    base_of,
    carried_by,
    face_of,
    knows_face,
    printed_card,
)
from spellstack.kernel.chosen import (
    chosen_text,
    chosen_things,
    chosen_values,
    has_chosen,
    named_cards,
    trigger_things,
)
from spellstack.kernel.modifiers import ADD, LAYER_NAMES, SET, Modifier, stat_of
from spellstack.kernel.objects import ABILITY, Card, Obj
from spellstack.kernel.observer import Observer, title_of, truncated
from spellstack.kernel.programs import EMPTY, Frame
from spellstack.kernel.refs import (
    NOBODY,
    PLAY,
    capped,
    is_seat,
    pile_of,
    serial_of,
)
from spellstack.kernel.world import World
from spellstack_wire.views import CardView

NO_CARDS: Final[list[Card]] = []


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
    printed: str | None = None
    if obj.altered is not None:
        printed = _add_alterations(observer, obj, tags, values)
    if obj.counters:
        add_counters(values, obj.counters)
    frame = obj.frame
    picks = about = EMPTY
    words = ""
    if frame is not None:
        chosen = chosen_values(frame)
        if chosen:
            values, words = {**values, **chosen}, chosen_text(frame)
        for named in named_cards(world, frame) if world.config.names_cards else NO_CARDS:
            values = {**values, f"named.{named.id}": 1}
            words = f"{words}; naming {named.name}".removeprefix("; ")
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
        printed,
        frame.program.ability_id if frame is not None and obj.flags & ABILITY else None,
    )


def add_counters(values: dict[str, int], counters: dict[str, int]) -> None:
    for name in sorted(counters):
        values[f"counters.{name}"] = counters[name]


def _add_alterations(
    observer: Observer, obj: Obj, tags: list[str], values: dict[str, int]
) -> str | None:
    """Adds how an object differs from its card. Returns its printed card, if that is another."""
    card, base = obj.card, base_of(obj.card)
    if card is not base:
        names = observer.world.config.rules.type_names
        _add_changes(tags, "", base.keywords, card.keywords)
        _add_changes(tags, "subtype.", base.subtypes, card.subtypes)
        before = frozenset([name for name, bit in names.items() if base.type_bit & bit])
        after = frozenset([name for name, bit in names.items() if card.type_bit & bit])
        _add_changes(tags, "type.", before, after)
        if card.is_blank:
            tags.append("lost.abilities")
    if not knows_face(obj, observer.seat):
        return None
    face = face_of(obj)
    if any(each.frame.program is CREATED for each in carried_by(face)):
        tags.append("created")
    if pile_of(face.ref) != PLAY:
        _add_carried_numbers(observer.world, face, values)
    printed = printed_card(obj) if face is obj else base_of(face.card)
    return None if printed is base else printed.id


def _add_changes(tags: list[str], prefix: str, old: frozenset[str], new: frozenset[str]) -> None:
    tags += [f"{prefix}{name}" for name in sorted(new - old)]
    tags += [f"lost.{prefix}{name}" for name in sorted(old - new)]


def _add_carried_numbers(world: World, obj: Obj, values: dict[str, int]) -> None:
    """Such as `{"add.cost": -1}`."""
    for each in carried_by(obj):
        modifier = each.frame.program
        if isinstance(modifier, Modifier):
            key = f"{LAYER_NAMES[modifier.layer]}.{modifier.stat.name}"
            amount = modifier.operand(world, each.frame)
            if key in values and modifier.layer != SET:
                amount = amount + values[key] if modifier.layer == ADD else amount * values[key]
            values[key] = capped(amount)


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
        ability_id=program.ability_id,
    )


def or_none(number: i64) -> int | None:
    return None if number == NOBODY else number


def _exists(world: World, ref: i64) -> bool:
    return is_seat(ref) or world.find(ref) is not None


def _existing(world: World, refs: list[i64]) -> list[i64]:
    return [ref for ref in refs if _exists(world, ref)]
