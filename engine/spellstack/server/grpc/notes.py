"""Reads the note that a client sent."""

from spellstack_wire.notes import (
    MOST_NAMES,
    NOTE_BYTES,
    NUMBER_BYTES,
    UNNAMED,
    Note,
    Value,
    finite,
    fit,
)
from spellstack_wire.v1 import play_pb2 as wire


def from_message(message: wire.Note) -> Note:
    """Within the bounds, and with little work however large the message is."""
    values: dict[str, Value] = {}
    cut, numbers = message.cut or len(message.values) > MOST_NAMES, NOTE_BYTES // NUMBER_BYTES
    for value in message.values[:MOST_NAMES]:
        if len(value.per_option) > numbers:
            cut = True
        else:
            numbers -= len(value.per_option)
            series = tuple(map(finite, value.per_option))
            values[value.name or UNNAMED] = series or finite(value.number)
    return fit(message.text, values, cut)
