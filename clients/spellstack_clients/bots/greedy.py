"""Takes the option that gains most when it is tried, by the game's evaluator: see docs/bots.md."""

from spellstack_clients.bots.loop_guard import way_out
from spellstack_clients.sdk import Option, Question


def choose(question: Question) -> Option:
    if option := way_out(question):
        return option
    scores = question.scores
    return question.options[scores.index(max(scores))]
