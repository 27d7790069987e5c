"""From what a bot returns to the command that says so."""

from spellstack_clients.sdk.connection import ClientError
from spellstack_clients.sdk.question import CANCEL, CONCEDE, Question
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.views import Option


class BadAnswer(ClientError):
    """An answer that the question does not allow."""


def check_answer(question: Question, choice: Option) -> Option:
    if choice is CONCEDE or choice is CANCEL or choice in question.options:
        return choice
    advice = ": return the option itself, and not a number" if isinstance(choice, int) else ""
    raise BadAnswer(
        f"the answer must be one of question.options, but it was {choice!r}{advice}\n"
        f"  at {question!r}"
    )


def command_for(question: Question, choice: Option) -> wire.Command:
    command = wire.Command(handle=question.handle)
    if choice is CONCEDE:
        command.concede.SetInParent()
    elif choice is CANCEL:
        command.cancel.question = question.number
    else:
        answer = command.answer
        answer.question, answer.option = question.number, _index_of(question, choice)
    return command


def _index_of(question: Question, choice: Option) -> int:
    for index, option in enumerate(question.options):
        if option is choice:  # As it nearly always is, and comparing takes longer.
            return index
    return question.options.index(check_answer(question, choice))
