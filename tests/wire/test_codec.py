"""Our codec and the protobuf library agree, each reading what the other writes."""

import random
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct, to_builtins
from msgspec.structs import replace

import spellstack
from spellstack_wire import views
from spellstack_wire.codec.reader import Reader
from spellstack_wire.codec.writer import Writer
from spellstack_wire.v1 import game_pb2, lobby_pb2, play_pb2

INT = st.integers(-(2**31), 2**31 - 1)
COUNT = st.integers(0, 2**32 - 1)
# Both ends of each length of UTF-8. For all of Unicode, Hypothesis would first build a slow table.
LETTERS = "\x00a\x7f\x80\u07ff\u0800\uffff\U00010000\U0010ffff"
TEXT = st.text(LETTERS, max_size=5) | st.sampled_from(
    ["x" * 127, "é" * 64, "y" * 16_380, "z" * 70_000]
)
NUMBERS = st.dictionaries(st.text(LETTERS, max_size=3), INT, max_size=3)


def maybe(values):
    return st.none() | values


def some(values):
    return st.lists(values, max_size=2).map(tuple)


THING = st.builds(views.Thing, TEXT, TEXT, maybe(COUNT), maybe(INT), maybe(TEXT), maybe(TEXT))
CARD = st.builds(
    views.CardView,
    *(INT, TEXT, TEXT, maybe(COUNT), maybe(COUNT), NUMBERS, some(TEXT)),
    *(maybe(THING), some(THING), maybe(TEXT), maybe(INT)),
)
EVENT = st.builds(
    views.Event,
    *(TEXT, TEXT, COUNT, COUNT, INT, maybe(COUNT), maybe(THING), maybe(THING), some(THING), INT),
)
VIEW = st.builds(
    views.View,
    *(TEXT, maybe(COUNT), COUNT, TEXT, COUNT, maybe(COUNT)),
    some(st.builds(views.PlayerView, COUNT, NUMBERS, st.booleans())),
    some(st.builds(views.ZoneView, TEXT, maybe(COUNT), COUNT, some(CARD))),
    some(CARD),
    maybe(st.builds(views.Prompt, TEXT, TEXT, maybe(THING), st.booleans())),
    maybe(st.builds(views.Outcome, maybe(COUNT), TEXT, TEXT)),
)


@cache
def writer(name):
    return Writer(getattr(game_pb2, name).DESCRIPTOR, vars(views))


@cache
def reader(name):
    return Reader(getattr(game_pb2, name).DESCRIPTOR, vars(views))


def check_both_ways(struct):
    name = type(struct).__name__
    message = getattr(game_pb2, name)(**to_builtins(struct))
    ours = writer(name).write(struct)
    assert type(message).FromString(ours) == message
    assert reader(name).read(message.SerializeToString()) == struct
    assert reader(name).read(ours) == struct


@settings(max_examples=30)
@given(EVENT | CARD | VIEW)
def test_any_struct_goes_both_ways(struct):
    check_both_ways(struct)


@pytest.mark.parametrize("name", ["metamancers", "astral", "realm"])
def test_all_that_a_game_says_goes_both_ways(name):
    state, chooser = spellstack.load(name).new(3, record=True), random.Random(3)
    last_board = None
    for _ in range(40):
        events = [record.full for record in state.take_events()]
        view = state.view(state.seat)
        if view.board == last_board:  # It is most of a view, and seldom changes.
            view = replace(view, board=None)
        last_board = view.board or last_board
        for struct in (view, *map(state.option, state.options()), *events):
            check_both_ways(struct)
        state.apply(chooser.choice(state.options()))


@pytest.mark.parametrize("size", [125, 126, 16_380, 16_381, 2_100_000])
def test_inner_messages_whose_sizes_need_one_byte_more(size):
    check_both_ways(views.Event("", "", 0, subject=views.Thing("", "x" * size), amount=1))


@pytest.mark.parametrize("seconds", [None, 0.0, 59.75])
def test_a_time_left_of_nothing_is_not_an_absent_one(seconds):
    class Question(Struct):
        number: int
        seconds: float | None

    described, structs = play_pb2.Question.DESCRIPTOR, {"Question": Question}
    written = Writer(described, structs).write(Question(1, seconds))
    assert written == play_pb2.Question(number=1, seconds=seconds).SerializeToString()
    assert Reader(described, structs).read(written) == Question(1, seconds)


def test_fields_from_a_newer_server_are_passed_over():
    known = game_pb2.Thing(kind="card", name="Douse", seat=0).SerializeToString()
    unknown = b"\xf8\x01\x96\x01\xf1\x0112345678\xea\x01\x02ab\xe5\x011234"  # fmt: skip
    assert reader("Thing").read(unknown + known + unknown) == views.Thing("card", "Douse", 0)


@pytest.mark.parametrize("damaged", [b"\x0a\x05ab", b"\x0a", b"\x18\x80", b"\x3a\x02\x0a\x05hello"])
def test_a_message_that_is_cut_short_is_an_error(damaged):
    with pytest.raises(ValueError, match="cut short"):
        reader("Event").read(damaged)


def test_a_field_that_the_protocol_lacks_cannot_be_dropped_unnoticed():
    class Clock(Struct):
        secret: str

    with pytest.raises(TypeError, match=r"no field for Clock\.secret"):
        Writer(lobby_pb2.Clock.DESCRIPTOR, {"Clock": Clock})
    with pytest.raises(TypeError, match="expected a Thing"):
        writer("Thing").write(views.Outcome(None, "limit"))
