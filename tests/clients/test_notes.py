"""What `question.note` takes, and what its answer then carries."""

import math
import sys
from itertools import count

import numpy as np
import pytest

from spellstack.server.grpc.notes import from_message
from spellstack.server.limits import REQUEST_BYTES
from spellstack_clients import sdk
from spellstack_clients.sdk.answers import request_for
from spellstack_clients.sdk.stream import BATCH
from spellstack_clients.text.notes import CUT, note_lines
from spellstack_wire.codec.answers import encode_answer
from spellstack_wire.notes import MOST_NAMES, NOTE_BYTES, Note, size_of
from spellstack_wire.v1.play_pb2 import PlayRequest

A, B, C = OPTIONS = tuple(sdk.Option("pick", text) for text in "abc")
LARGEST = sys.float_info.max


@pytest.fixture
def question():
    return sdk.Question(OPTIONS, None, 0, None, {}, 7, 2, math.inf, None, None)


def sent(question, choice=B):
    [command] = PlayRequest.FromString(request_for(question, choice)).commands
    return from_message(getattr(command, command.WhichOneof("action")).note)


@pytest.mark.parametrize(
    ("values", "kept"),
    [
        ([1, None, 2.5], {"value": (1, None, 2.5)}),
        (range(3), {"value": (0, 1, 2)}),
        ({C: 4}, {"value": (None, None, 4)}),
        (np.array([1, np.nan, -np.inf], np.float32), {"value": (1, None, -LARGEST)}),
        ({"n": [np.int8(1), np.True_, 10**999]}, {"n": (1, 1, LARGEST)}),
        ({"n": {A: 1}, "depth": np.int64(3)}, {"n": (1, None, None), "depth": 3}),
        ({"zero": 0, "nan": math.nan, "one": np.array(1.0)}, {"zero": 0, "nan": None, "one": 1}),
    ],
)
def test_the_forms_of_values(question, values, kept):
    question.note(values=values)
    assert sent(question) == Note(values=kept)


@pytest.mark.parametrize("choice", [B, sdk.CANCEL, sdk.CONCEDE])
def test_calls_add_up(question, choice):
    question.note("one", {"depth": 1})
    question.note(values={A: 1, B: 2})
    question.note("two \ud800", {"value": {B: 3}, "depth": 2})
    assert sent(question, choice) == Note("one\ntwo \\ud800", {"depth": 2, "value": (1, 3, None)})


@pytest.mark.parametrize(
    ("text", "values", "error", "words"),
    [
        ([1, 2, 3], None, TypeError, "give numbers as values="),
        ("x", 3, TypeError, "a number for each option, or a dict, not 3"),
        ("x", "123", TypeError, "not '123'"),
        ("x", {1, 2, 3}, TypeError, "or a dict"),
        ("x", {"a": 1, "b": "2"}, TypeError, r"values\['b'\] must hold numbers, not '2'"),
        ("x", np.zeros((3, 2)), TypeError, "must hold numbers"),
        ("x", {0: 1}, TypeError, "all be names, or all be options, but one is 0"),
        ("x", [1, 2], ValueError, "each of the 3 options, but it has 2"),
        ("x", count(), ValueError, "it has more"),
        ("x", {sdk.CONCEDE: 1}, ValueError, "not on offer"),
    ],
)
def test_a_mistake_is_named_and_adds_nothing(question, text, values, error, words):
    with pytest.raises(error, match=words):
        question.note(text, values)
    assert request_for(question, B) == encode_answer(2, 7, 1, 0)


def test_a_note_after_the_answer_warns_at_the_line_that_made_it(question):
    request_for(question, B)
    with pytest.warns(RuntimeWarning, match="has been answered") as caught:
        question.note("late")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("letter", ["x", "😀"])
def test_a_long_text_is_cut_and_a_batch_of_them_fits_in_a_request(question, letter):
    question.note(letter * 10**6)
    note = sent(question)
    assert note.cut
    assert NOTE_BYTES - 4 < size_of(note) <= NOTE_BYTES
    assert len(request_for(question, B)) * BATCH < REQUEST_BYTES


def test_names_past_the_limit_are_cut(question):
    question.note("kept", {f"n{n}": n for n in range(100)})
    assert sent(question) == Note("kept", {f"n{n}": n for n in range(MOST_NAMES)}, cut=True)


def test_its_lines():
    values = {"n": (5.0, None, 12345.0, 1.0, 9.0), "v": (0.5, None, LARGEST, None, 0.0), "d": 3.0}
    note = Note("why\nso", values, True, "d", ("a", "", "c", "d", "e"), 3, "x\ty")
    assert note_lines("p1 acts", note, most_options=2) == [
        "# p1 acts: why (d 3)",
        "#   so",
        "#   > n     1  v   -  d",
        "#     n 12345  v inf  c",
        "#     and 2 more options",
        "#   printed: x       y",
        f"#   {CUT}",
    ]
