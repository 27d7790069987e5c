"""Encodes the one command that a client sends at every choice."""

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64

from spellstack_wire.codec.fields import tag_of
from spellstack_wire.codec.writer import begin, end, put_count
from spellstack_wire.v1 import play_pb2

MOST_MICROSECONDS: Final = 0xFFFF_FFFF  # The field would drop the higher bits.

_COMMANDS: Final = tag_of(play_pb2.PlayRequest, "commands")
_HANDLE: Final = tag_of(play_pb2.Command, "handle")
_ANSWER: Final = tag_of(play_pb2.Command, "answer")
_QUESTION: Final = tag_of(play_pb2.Answer, "question")
_OPTION: Final = tag_of(play_pb2.Answer, "option")
_MICROSECONDS: Final = tag_of(play_pb2.Answer, "microseconds")


def encode_answer(handle: i64, question: i64, option: i64, microseconds: i64) -> bytes:
    """A PlayRequest that holds it alone."""
    out = BytesWriter()
    command = begin(out, _COMMANDS)
    put_count(out, _HANDLE, handle)
    answer = begin(out, _ANSWER)
    put_count(out, _QUESTION, question)
    put_count(out, _OPTION, option)
    put_count(out, _MICROSECONDS, min(microseconds, MOST_MICROSECONDS))
    end(out, answer)
    end(out, command)
    return out.getvalue()
