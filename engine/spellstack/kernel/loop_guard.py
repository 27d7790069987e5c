"""Detects an endless loop of questions: a long run of choices with no play in it (K17).

Every so many choices comes a checkpoint. A stack that has shrunk since the last one is only deep.
Otherwise `loop.py` plays a copy of the world on, as its players have been playing it.
"""

from typing import Final, final

from mypy_extensions import i64

from spellstack.kernel.refs import PASS
from spellstack.kernel.world import World

CHOICES_PER_CHECK: Final = 500


@final
class Checkpoint:
    """The run as it was at the last check. Clones share it, so it is replaced and never changed."""

    def __init__(self, height: i64, last_answers: dict[str, int]) -> None:
        self.height: Final = height  # Items on the stack, and triggers that were waiting.
        self.last_answers: Final = last_answers  # For each question, the answer's index.


def reset_loop_guard(world: World) -> None:
    world.run_length = 0
    world.checkpoint = world.lookahead = None


def check_run(world: World) -> bool:
    """Whether the run may be endless. If not, it is left until the next check."""
    checkpoint = world.checkpoint
    height: i64 = len(world.stack) + len(world.waiting)
    if checkpoint is not None and height >= checkpoint.height:
        return True
    world.checkpoint = Checkpoint(height, {})
    world.run_length = 0
    return False


def remember_answer(world: World, option: i64) -> None:
    """For any question but a priority, while it is still open."""
    world.run_length += 1
    checkpoint = world.checkpoint
    if checkpoint is not None:
        latest = {_question(world): world.options.index(option)}
        world.checkpoint = Checkpoint(checkpoint.height, {**checkpoint.last_answers, **latest})


def repeated_answer(world: World, checkpoint: Checkpoint) -> i64:
    """To a question that is new, the first option, which is the one that declines."""
    if not world.frames:
        return PASS
    last = len(world.options) - 1
    return world.options[min(checkpoint.last_answers.get(_question(world), 0), last)]


def _question(world: World) -> str:
    frame = world.frames[-1]
    return f"{frame.program.card} {frame.program.ops[frame.position].path}"
