"""From what a bot returns to the command that says so."""

from spellstack_clients.sdk.connection import ClientError
from spellstack_clients.sdk.notes import to_message
from spellstack_clients.sdk.question import CANCEL, CONCEDE, Question
from spellstack_wire.codec.answers import MOST_MICROSECONDS, encode_answer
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


def request_for(question: Question, choice: Option, microseconds: int = 0) -> bytes:
    """A PlayRequest. Those, laid end to end, are one that holds all their commands."""
    noted = question._note.take()
    note = None if noted is None else to_message(noted)
    if choice is CONCEDE:
        return request(wire.Command(handle=question.handle, concede=wire.Concede(note=note)))
    if choice is CANCEL:
        cancel = wire.Cancel(question=question.number, note=note)
        return request(wire.Command(handle=question.handle, cancel=cancel))
    index = _index_of(question, choice)
    if note is None:
        return encode_answer(question.handle, question.number, index, microseconds)
    thought = min(microseconds, MOST_MICROSECONDS)
    answer = wire.Answer(question=question.number, option=index, microseconds=thought, note=note)
    return request(wire.Command(handle=question.handle, answer=answer))


def request(command: wire.Command) -> bytes:
    return wire.PlayRequest(commands=[command]).SerializeToString()


def _index_of(question: Question, choice: Option) -> int:
    for index, option in enumerate(question.options):
        if option is choice:  # As it nearly always is, and comparing takes longer.
            return index
    return question.options.index(check_answer(question, choice))
