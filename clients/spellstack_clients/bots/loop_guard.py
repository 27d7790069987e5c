"""Ends a bot's turn when something that is free, and always gains, could be done for ever."""

from spellstack_clients.sdk import Option, Question

MAX_ANSWERS = 300  # In one turn. It leaves room to win by a free ability, a point at a time.
STRIDE = 20  # It reads the view only this often, since that takes time.
TURN = "turn"  # In `memory`: the turn that it last saw, and its answers since it first saw that.


def way_out(question: Question) -> Option | None:
    """The only option, or after too many answers one that declines."""
    if len(question.options) == 1:
        return question.options[0]
    turn, answers = question.memory.get(TURN, (None, 0))
    if (answers % STRIDE == 0 or answers >= MAX_ANSWERS) and turn != question.view.turn:
        turn, answers = question.view.turn, 0
    question.memory[TURN] = turn, answers + 1
    return next(filter(declines, question.options), None) if answers >= MAX_ANSWERS else None


def declines(option: Option) -> bool:
    return option.verb in ("pass", "done") or (option.verb, option.value) == ("may", "no")
