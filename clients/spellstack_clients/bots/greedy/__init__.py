"""Takes the option that looks best right now. It knows no rules, and looks no further ahead.

It reads only the options' structure, the view and what is printed on the cards. To teach it a
game, add a module with `score(question, option)` and list it here.
"""

from collections import Counter
from collections.abc import Callable

from spellstack_clients.bots.greedy import any_game, astral, magemaster, metamancers, realm
from spellstack_clients.sdk import Option, Question

MAX_USES = 25  # Of one card or ability in a turn. One that is free could be used for ever.
USES = "uses"  # In `memory`: a turn, and how often each was used in it.

SCORERS: dict[str, Callable[[Question, Option], float]] = {
    "astral": astral.score,
    "metamancers": metamancers.score,
}


def choose(question: Question) -> Option:
    if question.game.name == "magemaster":  # Its options share their route-finding.
        return magemaster.choose(question)
    if question.game.name == "realm":
        return realm.choose(question)
    score = SCORERS.get(question.game.name, any_game.score)
    uses = _uses_this_turn(question)
    fresh = [option for option in question.options if uses[_use(option)] < MAX_USES]
    best = max(fresh or question.options, key=lambda option: score(question, option))
    if best.verb in ("play", "activate"):
        uses[_use(best)] += 1
    if question.prompt.kind in ("priority", "play"):
        question.memory[any_game.PLAY_BEGUN] = best.verb
    return best


def _use(option: Option) -> tuple[str, str | None, str | None]:
    return option.verb, option.card, option.value


def _uses_this_turn(question: Question) -> Counter[object]:
    turn = question.view.turn
    if question.memory.get(USES, (None,))[0] != turn:
        question.memory[USES] = turn, Counter()
    uses: Counter[object] = question.memory[USES][1]
    return uses
