"""The assertions that the checks share, and helpers that inspect a state."""

from spellstack.kernel.alterations import CREATED, carried_by, face_of
from spellstack.kernel.objects import Obj
from spellstack.state import State, world_of
from spellstack_wire.views import Event, View


class Violation(AssertionError):
    """A game broke a rule that holds for all games."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise Violation(message)


def require_equal(one: object, other: object, message: str) -> None:
    """Shows only where the two first differ, since a view or a position runs to pages."""
    if one != other:
        texts = [repr(one), repr(other)]
        alike = next((at for at, (a, b) in enumerate(zip(*texts, strict=False)) if a != b), 0)
        start = max(alike - 160, 0)
        raise Violation("\n  ...".join([message, *[text[start:][:320] for text in texts]]))


def require_same_position(one: State, other: State, message: str) -> None:
    if one.digest() != other.digest():
        saves = [state.dumps().partition(b'"position"')[2] for state in (one, other)]
        require_equal(saves[0], saves[1], message)
        raise Violation(message)
    require_equal((one.seat, one.options()), (other.seat, other.options()), message)


def recording(state: State) -> State:
    """A clone that records events from here on."""
    clone = state.clone()
    world_of(clone).log = []
    return clone


def observers(state: State) -> list[int | None]:
    """Every seat, and a spectator."""
    return [*range(state.game.players), None]


def views(state: State, but: int | None = -1) -> list[View]:
    return [state.view(observer) for observer in observers(state) if observer != but]


def events_seen(state: State, observer: int | None) -> list[Event]:
    return [record.seen_by(observer) for record in state.take_events()]


def objects(state: State) -> list[Obj]:
    return [obj for pile in world_of(state).piles for obj in pile]


def pool_of(obj: Obj) -> list[int]:
    """The ranks of all that a card could be to others, if it was created unseen."""
    frames = [each.frame for each in carried_by(face_of(obj))]
    return next((frame.slots[0] for frame in frames if frame.program is CREATED), [])
