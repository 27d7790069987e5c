"""An effect follows the cards that it moves, and a trigger the card that set it off (K7)."""

from mypy_extensions import i64

from spellstack.kernel.events import Event
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World


def follow(world: World, frame: Frame, old: i64, new: i64) -> None:
    """Notes that a card has moved, if the frame has a name for it."""
    if new == NOBODY or world.config.revision == 1:
        return
    refs = frame.refs()
    world.effort += len(refs) >> 4
    if any(ref == old for ref in refs):  # Compiled, `in` would box the int.
        frame.moves = [*frame.moves, old, new]


def follow_subject(world: World, frame: Frame, event: Event) -> None:
    follow(world, frame, event.subject, event.target)


def followed(world: World, frame: Frame, refs: list[i64], to_read: bool = False) -> list[i64]:
    """What has become of some things. `to_read` stops at the first that can still be read (K8):
    a card that leaves a hand or a deck leaves no record there."""
    moves = frame.moves
    world.effort += len(moves) >> 2
    became = {moves[at]: moves[at + 1] for at in range(0, len(moves), 2)}
    found: list[i64] = []
    for ref in refs:
        latest = ref
        while latest in became and not (to_read and world.last_known(latest) is not None):
            latest = became.pop(latest)
        found.append(latest)
    return found
