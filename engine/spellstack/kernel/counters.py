"""Counters, on cards and on players."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.alterations import alter, restate
from spellstack.kernel.events import Event, EventKind, amended_amount, emit
from spellstack.kernel.objects import NO_COUNTERS, Obj
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, capped, is_seat, pile_of, seat_name
from spellstack.kernel.world import World


@final
class CountersEvent(EventKind):
    """`word` is the counters' name."""

    def narrate(self, observer: Observer, event: Event) -> str:
        name = event.word.replace("_", " ")
        counters = f"{event.amount} {name} counter{'' if event.amount == 1 else 's'}"
        held = observer.world.counters_of(event.subject).get(event.word, 0)
        return f"{observer.name(event.subject)} {self.sentence} {counters} (now {held})."


ADDED: Final = CountersEvent("counters_added", "gets")
REMOVED: Final = CountersEvent("counters_removed", "loses")


def with_count(counters: dict[str, int], name: str, count: i64) -> dict[str, int]:
    changed = {key: held for key, held in counters.items() if key != name}
    if count:
        changed[name] = count
    return changed


def change_counters(world: World, seat: i64, source: i64, ref: i64, name: str, change: i64) -> None:
    """Adds or removes some, unless a card replaces that. Nobody hears of it on a hidden card."""
    if is_seat(ref) or world.config.pile_observers[pile_of(ref)] == EVERYONE:
        kind = ADDED if change > 0 else REMOVED
        size = change if change > 0 else min(-change, world.counters_of(ref).get(name, 0))
        size = amended_amount(world, Event(kind, seat, ref, source, size, word=name))
        change = size if change > 0 else -size
    set_counters(world, seat, source, ref, name, world.counters_of(ref).get(name, 0) + change)


def set_counters(world: World, seat: i64, source: i64, ref: i64, name: str, count: i64) -> None:
    """As `change_counters`, but nothing replaces it."""
    before, after = world.counters_of(ref).get(name, 0), capped(max(count, 0))
    if after == before:
        return
    if is_seat(ref):
        world.counters = with_count(world.counters, f"{seat_name(ref)}.{name}", after)
    else:
        obj = world.edit(ref)
        obj.counters = with_count(obj.counters, name, after)
        if obj.card.life_counter:
            world.suspect(ref)
        if pile_of(ref) != PLAY:
            alter(obj)
            restate(world, obj)
        if world.config.pile_observers[pile_of(ref)] != EVERYONE:
            return
    kind = ADDED if after > before else REMOVED
    emit(world, Event(kind, seat, ref, source, abs(after - before), word=name))


def add_printed_counters(obj: Obj) -> None:
    """For a fresh object that is entering play."""
    for name, count in obj.card.counters.items():
        obj.counters = with_count(obj.counters, name, capped(obj.counters.get(name, 0) + count))


def amend_first_counters(world: World, obj: Obj) -> None:
    """What replaces adding counters also works on those that a fresh object enters play with."""
    counters = NO_COUNTERS
    for name, count in obj.counters.items():
        event = Event(ADDED, obj.controller, obj.ref, NOBODY, count, word=name)
        counters = with_count(counters, name, amended_amount(world, event))
    obj.counters = counters
