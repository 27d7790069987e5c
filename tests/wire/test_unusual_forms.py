"""Our reader accepts what the protobuf library accepts, with the same value, and nothing else."""

import math
from functools import cache

import msgspec
import pytest
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import DecodeError
from hypothesis import given, settings
from hypothesis import strategies as st

from spellstack_clients.sdk import decode
from spellstack_wire import updates, views
from spellstack_wire.codec.reader import Reader
from spellstack_wire.v1 import game_pb2, play_pb2

VARINT, FIXED64, LEN, START_GROUP, END_GROUP, FIXED32 = range(6)
MESSAGES = [
    *(game_pb2.Event, game_pb2.CardView, game_pb2.PlayerView, game_pb2.Spot, game_pb2.View),
    *(play_pb2.Question, play_pb2.Command),
]
# The server reads commands with the library, but they have the largest oneofs.
COMMANDS = {
    name: msgspec.defstruct(name, [field.name for field in message.fields])
    for file in (play_pb2.DESCRIPTOR, *play_pb2.DESCRIPTOR.dependencies)
    for name, message in file.message_types_by_name.items()
}
STRUCTS = COMMANDS | vars(views) | vars(updates)
# These are only checked: one has no fields, and the other has a type that the codec lacks.
OPAQUE = {"Leave": play_pb2.Leave, "Note": play_pb2.Note}
STRUCTS |= {name: lambda data, m=m: m.FromString(data) and () for name, m in OPAQUE.items()}


def varint(number, at_least=1):
    number &= 2**64 - 1
    groups = [number >> 7 * n & 0x7F for n in range(max(at_least, -(-number.bit_length() // 7)))]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def field(number, wire_type, body, tag_bytes=1, size_bytes=1):
    size = varint(len(body), size_bytes) if wire_type == LEN else b""
    closing = varint(number << 3 | END_GROUP) if wire_type == START_GROUP else b""
    return varint(number << 3 | wire_type, tag_bytes) + size + body + closing


@cache
def reader(message):
    return Reader(message.DESCRIPTOR, STRUCTS)


def as_struct(message):
    if message.DESCRIPTOR.name in OPAQUE:
        return ()
    struct = STRUCTS[message.DESCRIPTOR.name]
    return struct(*(value_of(message, name) for name in struct.__struct_fields__))


def value_of(message, name):
    described, value = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
    if described.has_presence and not message.HasField(name):
        return None
    if described.message_type and described.message_type.GetOptions().map_entry:
        return dict(value)
    convert = as_struct if described.message_type else lambda each: each
    return tuple(map(convert, value)) if described.default_value == [] else convert(value)


def check(message, data):
    try:
        wanted = as_struct(message.FromString(data))
    except DecodeError:
        with pytest.raises(ValueError):  # noqa: PT011
            reader(message).read(data)
        return None
    read = reader(message).read(data)
    assert read == wanted or (math.isnan(read.seconds) and math.isnan(wanted.seconds))
    return read


EDGES = [0, 1, 127, 128, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**63, -1, -(2**31)]
NUMBER = st.builds(varint, st.sampled_from(EDGES), st.sampled_from([1, 1, 2, 5, 10]))
TEXT = st.sampled_from(["", "a", "b", "é\U0010ffff"]).map(str.encode)
WIDTH = st.sampled_from([1, 1, 1, 2, 5])
EIGHT = st.binary(min_size=8, max_size=8)


def fields(number, wire_type, bodies):
    return st.builds(field, number, st.just(wire_type), bodies, WIDTH, WIDTH)


def of_any_type(number):
    """What a newer protocol could have under that number."""
    group = st.sampled_from([b"", field(1, VARINT, b"\1"), field(2, START_GROUP, b"")])
    bodies = {VARINT: NUMBER, FIXED64: EIGHT, LEN: st.just(b""), START_GROUP: group}
    bodies[FIXED32] = st.just(b"1234")
    return st.one_of([fields(number, *each) for each in bodies.items()])


@cache
def encodings(described):
    """Fields in any order, any number of times. Map entries are messages too."""
    known = []
    for each in described.fields:
        number = st.just(each.number)
        if each.message_type:
            known.append(fields(number, LEN, encodings(each.message_type)))
        elif each.type == FieldDescriptor.TYPE_STRING:
            known.append(fields(number, LEN, TEXT))
        elif each.type == FieldDescriptor.TYPE_DOUBLE:
            known.append(fields(number, FIXED64, EIGHT))
        else:
            known.append(fields(number, VARINT, NUMBER))
            if each.default_value == []:
                known.append(fields(number, LEN, st.lists(NUMBER, max_size=3).map(b"".join)))
    strange = of_any_type(st.sampled_from([*described.fields_by_number, 99, 2**29 - 1]))
    one = st.sampled_from([*known, *known, strange]).flatmap(lambda chosen: chosen)
    return st.lists(one, max_size=5).map(b"".join)


@pytest.mark.parametrize("message", MESSAGES, ids=lambda message: message.DESCRIPTOR.name)
@settings(max_examples=40)
@given(data=st.data(), chance=st.randoms(use_true_random=True))
def test_any_form_that_protobuf_allows_and_any_damage_to_it(message, data, chance):
    encoded = data.draw(encodings(message.DESCRIPTOR))
    assert check(message, encoded) is not None
    for source in (encoded, message.FromString(encoded).SerializeToString(deterministic=True)):
        for _ in range(10):
            at, new = chance.randint(0, len(source)), chance.randbytes(chance.randint(0, 2))
            check(message, source[:at] + new + source[at + chance.choice([0, 1, 1, 999]) :])


def text(number, words):
    return field(number, LEN, words.encode())


def entry(*parts):
    return field(2, LEN, b"".join(parts))


ONE, TWO = field(2, VARINT, b"\1"), field(2, VARINT, b"\2")
FORMS = {
    "unpacked": ("Spot", field(6, VARINT, b"\1") + field(6, VARINT, b"\2"), "neighbours", (1, 2)),
    "pieces": ("Spot", field(6, LEN, b"\1\2") + field(6, LEN, b"\3"), "neighbours", (1, 2, 3)),
    "message twice": (
        "Event",
        field(7, LEN, text(1, "card")) + field(7, LEN, text(2, "Douse")),
        "subject",
        views.Thing("card", "Douse"),
    ),
    "five-byte negative": ("Event", field(10, VARINT, varint(2**32 - 3)), "amount", -3),
    "overlong": ("Event", field(3, VARINT, varint(7, 10), 5), "turn", 7),
    "wrong wire type": ("Event", field(3, VARINT, b"\7") + text(3, "x"), "turn", 7),
    "group": ("Event", field(99, START_GROUP, field(3, VARINT, b"\7")), "turn", 0),
    "entry backwards": ("PlayerView", entry(ONE, text(1, "a")), "values", {"a": 1}),
    "empty entry": ("PlayerView", entry(), "values", {"": 0}),
    "key twice": (
        "PlayerView",
        entry(text(1, "a"), ONE) + entry(text(1, "a"), TWO),
        "values",
        {"a": 2},
    ),
}


@pytest.mark.parametrize(("message", "data", "name", "value"), FORMS.values(), ids=FORMS)
def test_a_form_that_libraries_seldom_write(message, data, name, value):
    assert getattr(check(getattr(game_pb2, message), data), name) == value


@pytest.mark.parametrize(
    "data",
    [
        field(3, VARINT, b"\1", tag_bytes=6),
        field(1, LEN, b"a", size_bytes=6),
        field(99, LEN, b"a", size_bytes=6),
        field(3, VARINT, varint(1, 11)),
        field(0, VARINT, b"\1"),
        field(1, LEN, b"\xed\xa0\x80"),
        varint(99 << 3 | END_GROUP),
        varint(99 << 3 | 7),
    ],
)
def test_what_no_library_writes_is_an_error(data):
    assert check(game_pb2.Event, data) is None


def test_the_last_body_of_a_notice_is_its_only_one():
    update = play_pb2.Notice(update={"delta": True}).SerializeToString()
    piece = play_pb2.Notice(piece=b"x").SerializeToString()
    first, second = decode.notices(field(1, LEN, update + piece) + field(1, LEN, piece + update))
    assert (first.update, first.piece, second.update.delta, second.piece) == (
        None,
        b"x",
        True,
        None,
    )


def test_damage_in_a_part_that_the_library_reads_is_the_same_error():
    with pytest.raises(ValueError, match="Refusal"):
        decode.notices(field(1, LEN, field(4, LEN, b"\x0a")))
