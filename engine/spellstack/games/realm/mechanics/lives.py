"""Losing, gaining and healing lives."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.games.realm.definitions import LIVES, STARTING_LIVES
from spellstack.games.realm.mechanics.players import is_alive
from spellstack.kernel.events import Event, EventKind, emit, propose, record
from spellstack.kernel.observer import Observer
from spellstack.kernel.refs import NOBODY, seat_name
from spellstack.kernel.world import World

IN_A_FIGHT: Final = "fight"  # The `word` of such a loss.


class LivesEvent(EventKind):
    """Its subject is the player whose lives they are. Its `sentence` is just the verb."""

    def narrate(self, observer: Observer, event: Event) -> str:
        lives = "a life" if event.amount == 1 else f"{event.amount} lives"
        now = observer.world.value(event.subject, LIVES)
        if event.source != NOBODY and self is not LIVES_PAID:
            source = observer.name(event.source, event.subject)
            lives += f" to {source}" if self is LOSE_LIFE else f" from {source}"
        return f"{seat_name(event.subject)} {self.sentence} {lives} (now {now})."


@final
class LifeLossEvent(LivesEvent):
    """Its seat is the player who takes them, if any."""

    def still_applies(self, world: World, event: Event) -> bool:
        return event.amount > 0 and is_alive(world, event.subject)

    def commit(self, world: World, event: Event) -> None:
        lost = min(event.amount, world.value(event.subject, LIVES))
        world.add_value(event.subject, LIVES, -lost)
        world.unchecked = True
        emit(world, event.with_amount(lost))


LOSE_LIFE: Final[EventKind] = LifeLossEvent("lose_life", "loses")
GAINED: Final[EventKind] = LivesEvent("gain_life", "gains")
HEALED: Final = LivesEvent("heal", "heals")
LIVES_PAID: Final[EventKind] = LivesEvent("pay", "pays")


def lose_lives(world: World, seat: i64, count: i64, taker: i64, source: i64, how: str) -> None:
    propose(world, Event(LOSE_LIFE, taker, seat, source, count, word=how))


def wounds_of(world: World, seat: i64) -> i64:
    """Healing never goes past the starting lives."""
    return max(STARTING_LIVES - world.value(seat, LIVES), 0)


def heal(world: World, seat: i64, count: i64, source: i64) -> None:
    add_lives(world, HEALED, seat, min(count, wounds_of(world, seat)), source)


def add_lives(world: World, kind: EventKind, seat: i64, count: i64, source: i64) -> None:
    if count > 0 and is_alive(world, seat):
        world.add_value(seat, LIVES, count)
        record(world, Event(kind, seat, seat, source, count))
