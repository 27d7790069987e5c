"""What the loop notes of a long run of choices with no play in it, to tell if it is endless (K17).

Every so many choices it takes a look. A stack that has shrunk since the last one is only deep.
Otherwise `loop.py` plays a copy of the world on, as its players have been playing it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from spellstack.kernel.refs import PASS

if TYPE_CHECKING:
    from spellstack.kernel.world import World

CHOICES_PER_LOOK: Final = 500


@final
class Look:
    """The last look at a run. Clones share it, so it is replaced and never changed."""

    def __init__(self, height: i64, habits: dict[str, int]) -> None:
        self.height: Final = height  # Items on the stack, and triggers that were waiting.
        self.habits: Final = habits  # For each question, the index of its latest answer.


def end_run(world: World) -> None:
    world.run_length = 0
    world.look = world.trial = None


def take_look(world: World) -> bool:
    """Whether the run may be endless. If not, it is left until the next look."""
    look = world.look
    height: i64 = len(world.stack) + len(world.waiting)
    if look is not None and height >= look.height:
        return True
    world.look = Look(height, {})
    world.run_length = 0
    return False


def note_answer(world: World, option: i64) -> None:
    """For any question but a priority, while it is still open."""
    world.run_length += 1
    look = world.look
    if look is not None:
        habit = {_question(world): world.options.index(option)}
        world.look = Look(look.height, {**look.habits, **habit})


def usual_answer(world: World, look: Look) -> i64:
    """To a question that is new, the first option, which is the one that declines."""
    if not world.frames:
        return PASS
    last = len(world.options) - 1
    return world.options[min(look.habits.get(_question(world), 0), last)]


def _question(world: World) -> str:
    frame = world.frames[-1]
    return f"{frame.program.card} {frame.program.ops[frame.position].path}"
