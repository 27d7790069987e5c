"""Information-set Monte Carlo tree search, for any game: see docs/bots.md."""

import math
from time import monotonic

from spellstack_clients.bots.search.clock import time_budget
from spellstack_clients.bots.search.loop_guard import count_action, forced_pass
from spellstack_clients.bots.search.tree import Tree
from spellstack_clients.sdk import Option, Question

ITERATIONS = 200


def choose(
    question: Question, iterations: int | None = None, seconds: float | None = None
) -> Option:
    """Searches until either budget is spent; with neither, for `ITERATIONS`."""
    if len(question.options) == 1:
        return question.options[0]
    if (option := forced_pass(question)) is not None:
        return option
    if iterations is None and seconds is None:
        iterations = ITERATIONS
    allowed = min(math.inf if seconds is None else seconds, time_budget(question))
    deadline = monotonic() + allowed

    tree = Tree(question.sample())
    done = 0
    while tree.has_choice and (iterations is None or done < iterations) and monotonic() < deadline:
        tree.iterate(question.sample(), question.random.getrandbits(32))
        done += 1
    option = question.options[tree.best()]
    count_action(question, option)
    return option
