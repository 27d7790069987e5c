"""How much of the table's time one choice may take."""

from spellstack_clients.sdk import Question

ANSWER_SHARE = 0.5  # Of the time for an answer. The rest is for the way there and back.
GAME_SHARE = 0.02  # Of the time that is left for the whole game.
FALLEN = 0.9
LONGEST = "longest"  # In `memory`: the most time that a question has had.


def time_budget(question: Question) -> float:
    """A question does not say which clock limits it, but only the game's makes its time fall."""
    longest: float = max(question.memory.get(LONGEST, 0.0), question.seconds)
    question.memory[LONGEST] = longest
    return question.seconds * (GAME_SHARE if question.seconds < FALLEN * longest else ANSWER_SHARE)
