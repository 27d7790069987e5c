"""Ends a turn in which something free could be done again and again."""

from spellstack_clients.sdk import Option, Question

MAX_ACTIONS = 150  # In one turn. It leaves room to win by a free ability, a point at a time.
ACTIONS = "acts"  # In `memory`: a turn, and how many answers in it did something.


def forced_pass(question: Question) -> Option | None:
    """The option that does nothing, if there is one and enough has been done in this turn."""
    if _actions(question) < MAX_ACTIONS:
        return None
    return next(filter(_declines, question.options), None)


def count_action(question: Question, option: Option) -> None:
    if not _declines(option):
        question.memory[ACTIONS] = question.view.turn, _actions(question) + 1


def _actions(question: Question) -> int:
    turn, actions = question.memory.get(ACTIONS, (0, 0))
    return int(actions) if turn == question.view.turn else 0


def _declines(option: Option) -> bool:
    return option.verb in ("pass", "done") or (option.verb, option.value) == ("may", "no")
