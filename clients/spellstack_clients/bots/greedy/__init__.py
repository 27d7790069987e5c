"""Takes the option that looks best right now. It knows no rules, and looks no further ahead.

It reads only the options' structure, the view and what is printed on the cards. To teach it a
game, add a module with `score(question, option)` and list it here.
"""

from collections.abc import Callable

from spellstack_clients.bots.greedy import any_game, astral, magemaster, metamancers
from spellstack_clients.sdk import Option, Question

SCORERS: dict[str, Callable[[Question, Option], float]] = {
    "astral": astral.score,
    "metamancers": metamancers.score,
}


def choose(question: Question) -> Option:
    if question.game.name == "magemaster":  # Its options share their route-finding.
        return magemaster.choose(question)
    score = SCORERS.get(question.game.name, any_game.score)
    best = max(question.options, key=lambda option: score(question, option))
    if question.prompt.kind == "priority":
        question.memory[any_game.PLAY_BEGUN] = best.verb
    return best
