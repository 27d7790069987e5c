"""Ends a turn in which something free could be done again and again."""

from spellstack_clients.sdk import Option, Question

MOST_ACTS = 150  # In one turn. It leaves room to win by a free ability, a point at a time.
ACTS = "acts"  # In `memory`: a turn, and how many answers in it did something.


def giving_way(question: Question) -> Option | None:
    """The option that does nothing, if there is one and enough has been done in this turn."""
    if _acts(question) < MOST_ACTS:
        return None
    return next(filter(_declines, question.options), None)


def note(question: Question, option: Option) -> None:
    if not _declines(option):
        question.memory[ACTS] = question.view.turn, _acts(question) + 1


def _acts(question: Question) -> int:
    turn, acts = question.memory.get(ACTS, (0, 0))
    return int(acts) if turn == question.view.turn else 0


def _declines(option: Option) -> bool:
    return option.verb in ("pass", "done") or (option.verb, option.value) == ("may", "no")
