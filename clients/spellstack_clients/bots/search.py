"""Plans its turn, and races the best plans in samples of the game: see docs/bots.md."""

import math
import sys

from spellstack_clients.bots.loop_guard import way_out
from spellstack_clients.sdk import Option, Question

ANSWER_SHARE = 0.5  # Of the time for an answer. The rest is for the way there and back.
GAME_SHARE = 0.02  # Of the time that is left for the whole game.
FALLEN = 0.9
# In `memory`:
LONGEST = "longest"  # The most time that a question has had.
ANALYSIS = "analysis"  # The last one, whose plan may go on.


def choose(
    question: Question, iterations: int | None = None, seconds: float | None = None
) -> Option:
    """Searches until either budget is spent; with neither, for the game's default iterations."""
    if option := way_out(question):
        return option
    analysis = question.memory[ANALYSIS] = question.sample().search(
        question.random.getrandbits(32),
        iterations=sys.maxsize if iterations is None and seconds is not None else iterations,
        seconds=min(math.inf if seconds is None else seconds, _time_budget(question)),
        after=question.memory.get(ANALYSIS),
    )
    question.note(values={"visits": analysis.visits})
    question.note(values={"value": analysis.values})
    return question.options[analysis.best]


def _time_budget(question: Question) -> float:
    """A question does not say which clock limits it, but only the game's makes its time fall."""
    longest: float = max(question.memory.get(LONGEST, 0.0), question.seconds)
    question.memory[LONGEST] = longest
    return question.seconds * (GAME_SHARE if question.seconds < FALLEN * longest else ANSWER_SHARE)
