"""Packing a game's events, and its whole replay, loses nothing."""

import random
import zlib
from functools import cache

import msgspec
import pytest
from msgspec.structs import replace

import spellstack
from formats.samples import unpacked
from spellstack.replay import file
from spellstack.replay.event_log import EVENTS_PER_PACK, MAX_UNPACKED, EventLog, decode_event
from spellstack.replay.packed import PackedReplay
from spellstack.replay.recorder import Recording

LONG = {"turn_limit": 70}
NAMES = ["ann", '"events": [\n']
each_game = pytest.mark.parametrize("game", ["metamancers", "astral", "magemaster", "realm"])


@cache
def played(is_packing):
    recording, chooser = Recording(spellstack.load(options=LONG), 5), random.Random(5)
    while not recording.outcome:
        recording.answer(chooser.choice(recording.state.options()[:1]))
        if is_packing:
            recording.log.pack_before(recording.log.length)
    return recording


def test_a_packed_log_gives_the_same_events_and_the_same_file():
    plain, packed = played(False), played(True)
    events, length = plain.events, plain.log.length
    assert len(packed.log.packs) > 1
    for start in (0, 1, EVENTS_PER_PACK, length - 1, length):
        assert packed.log.since(start) == events[start:]
    stored = packed.packed_replay(NAMES)
    assert len(stored.packs) > 2
    assert b"".join(stored.file()) == file.dumps(plain.replay(NAMES))


@pytest.mark.rule("K24")
@pytest.mark.parametrize("seat", [0, 1, None])
def test_a_packed_log_keeps_its_secrets(seat):
    log = played(True).log
    seen = [entry.seen_by(seat) for entry in log.since(3)]
    assert [*map(decode_event, log.seen_by(seat, 3, log.length))] == seen
    assert seen != [entry.event for entry in log.since(3)]


def test_events_that_a_seat_has_yet_to_hear_are_packed_only_when_they_pile_up():
    log = EventLog()
    for count in range(1, 2 * MAX_UNPACKED + EVENTS_PER_PACK):
        log.add(0, spellstack.Event("pass", "", 1), None, ())
        log.pack_before(0)
        waiting = count - (log.packs[-1].stop if log.packs else 0)
        assert min(count, MAX_UNPACKED) <= waiting < MAX_UNPACKED + EVENTS_PER_PACK


@each_game
def test_the_log_holds_exactly_the_engines_events(game):
    loaded, chooser = spellstack.load(game), random.Random(1)
    recording, twin = Recording(loaded, 1), loaded.new(1, record=True)
    while len(recording.choices) < 60 and not twin.over:
        recording.answer(option := chooser.choice(twin.options()))
        twin.apply(option)
    seats = [None, *range(loaded.players)]
    told = [[record.full, *map(record.seen_by, seats)] for record in twin.take_events()]
    recording.log.pack_all()
    assert [[entry.event, *map(entry.seen_by, seats)] for entry in recording.events] == told


@each_game
def test_a_replay_of_the_first_release_is_the_same_once_packed_and_stored(game, tmp_path):
    stored = unpacked(f"{game}.replay.json", tmp_path).read_bytes()
    whole = msgspec.json.decode(stored, type=file.Replay)
    for replay in (whole, replace(whole, events=())):
        packed = PackedReplay.from_bytes(PackedReplay.of(replay).to_bytes())
        assert (packed.unpack(), packed.events) == (replay, len(replay.events))
        assert b"".join(packed.file()) == file.dumps(replay)


def test_any_damage_to_a_stored_replay_is_named():
    stored = played(True).packed_replay(NAMES).to_bytes()
    damaged = [bytes(4), b"other" + zlib.crc32(b"other").to_bytes(4)]
    for at in [0, len(stored) - 1, *random.Random(1).sample(range(len(stored)), 100)]:
        damaged += [stored[:at], stored[:at] + bytes([stored[at] ^ 1]) + stored[at + 1 :]]
    for data in damaged:
        with pytest.raises(spellstack.FormatError, match="a replay"):
            PackedReplay.from_bytes(data)
