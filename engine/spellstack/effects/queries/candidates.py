"""The candidates that an option lists on a crowded board.

With 800 abilities and 800 targets, whole lists would come to 640,000 entries. So each option gets
a few from each side, and the question that follows it offers them all.
"""

from typing import Final

from mypy_extensions import i64

from spellstack.effects.queries.filters import Filter
from spellstack.kernel.observer import Observer
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World

CROWDED_RATIO: Final = 32  # So 64 options among 64 objects still list every one.
FOR_EACH_SIDE: Final = 3


def is_crowded(world: World, wanted: Filter) -> bool:
    """Whether the question's options times the objects to aim at is far more than their sum."""
    zone = wanted.zone
    if zone is None or world.config.restricts:
        return False
    options: i64 = len(world.options)
    objects: i64 = 0
    for seat in range(world.config.piles_of(zone)):
        objects += len(world.cards(zone, seat))
    return options * objects > CROWDED_RATIO * (options + objects)


def some_candidates(observer: Observer, frame: Frame, wanted: Filter) -> list[i64]:
    """Every player that a filter finds, and a few objects. Empty only if it finds nothing."""
    world, zone = observer.world, wanted.zone
    assert zone is not None
    refs = [seat for seat in world.seats_from(0) if wanted.includes(world, frame, seat)]
    counts: dict[int, int] = {}
    for seat in range(world.config.piles_of(zone)):
        pile = world.cards(zone, seat)
        for position in _examples(observer, zone.pile(seat)):
            obj = pile[position]
            count = counts.get(obj.controller, 0)
            if count < FOR_EACH_SIDE and wanted.accepts(world, frame, obj):
                counts[obj.controller] = count + 1
                refs.append(obj.ref)
    if not refs:
        other = wanted.any_one(world, frame)
        if other != NOBODY:
            refs.append(other)
    return refs


def _examples(observer: Observer, index: i64) -> list[i64]:
    """Positions in a pile, with two of each sort of object, since an ability may leave out its own.

    One of every sort comes first, so that a short list is a varied one.
    """
    examples = observer.question_cache().examples
    if index not in examples:
        firsts: list[i64] = []
        seconds: list[i64] = []
        counts: dict[tuple[str, int, int, bool], int] = {}
        pile = observer.world.piles[index]
        for position in range(len(pile)):
            obj = pile[position]
            sort = (obj.card.id, int(obj.controller), int(obj.flags), obj.damage > 0)
            count = counts[sort] = counts.get(sort, 0) + 1
            if count <= 2:
                (firsts if count == 1 else seconds).append(position)
        examples[index] = firsts + seconds
    return examples[index]
