"""Whichever built-in bot plays a game best. It gives a person's hints."""

from spellstack_clients.bots import greedy, search
from spellstack_clients.sdk import Option, Question

# In these `search` has not shown itself to be stronger, and it takes longer.
GREEDY_GAMES = ("magemaster", "realm")


def choose(question: Question) -> Option:
    if question.game.name in GREEDY_GAMES:
        return greedy.choose(question)
    return search.choose(question)
