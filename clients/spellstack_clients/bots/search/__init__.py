"""Information-set Monte Carlo tree search, for any game: see docs/bots.md."""

import math
from time import monotonic

from spellstack_clients.bots.search.tree import Tree
from spellstack_clients.sdk import Option, Question

ITERATIONS = 200
ANSWER_SHARE = 0.5  # Of the time for an answer. The rest is for the way there and back.
GAME_SHARE = 0.02  # Of the time that is left for the whole game.
FALLEN = 0.9
LONGEST = "longest"  # In `memory`: the most time that a question has had.
MAX_ACTIONS = 150  # In one turn. It leaves room to win by a free ability, a point at a time.
ACTIONS = "acts"  # In `memory`: a turn, and how many answers in it did something.


def choose(
    question: Question, iterations: int | None = None, seconds: float | None = None
) -> Option:
    """Searches until either budget is spent; with neither, for `ITERATIONS`."""
    if len(question.options) == 1:
        return question.options[0]
    turn, actions = question.memory.get(ACTIONS, (0, 0))
    actions = actions if turn == question.view.turn else 0
    # Or something free could be done again and again, and the turn would never end.
    if actions >= MAX_ACTIONS and (option := next(filter(_declines, question.options), None)):
        return option
    if iterations is None and seconds is None:
        iterations = ITERATIONS
    allowed = min(math.inf if seconds is None else seconds, _time_budget(question))
    deadline = monotonic() + allowed

    tree = Tree(question.sample())
    done = 0
    while tree.has_choice and (iterations is None or done < iterations) and monotonic() < deadline:
        tree.iterate(question.sample(), question.random.getrandbits(32))
        done += 1
    option = question.options[tree.best()]
    if not _declines(option):
        question.memory[ACTIONS] = question.view.turn, actions + 1
    return option


def _time_budget(question: Question) -> float:
    """A question does not say which clock limits it, but only the game's makes its time fall."""
    longest: float = max(question.memory.get(LONGEST, 0.0), question.seconds)
    question.memory[LONGEST] = longest
    return question.seconds * (GAME_SHARE if question.seconds < FALLEN * longest else ANSWER_SHARE)


def _declines(option: Option) -> bool:
    return option.verb in ("pass", "done") or (option.verb, option.value) == ("may", "no")
