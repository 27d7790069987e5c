"""Packing a game's events loses none of them."""

import gzip
import random

import spellstack
from spellstack.replay import event_log
from spellstack.replay import file as replay
from spellstack.replay.recorder import Recording


def played(needed):
    recording, chooser = Recording(spellstack.load(), 5), random.Random(5)
    while not recording.outcome:
        recording.answer(chooser.choice(recording.state.options()))
        if needed is not None:
            recording.log.pack_before(needed(recording.log))
    return recording


def test_a_packed_log_gives_the_same_events_and_the_same_file():
    plain, packed = played(None), played(len)
    assert len(packed.log.packs) > 2
    for start in (0, 1, event_log.EVENTS_PER_PACK, len(plain.log) - 1, len(plain.log)):
        assert packed.log.since(start) == plain.events[start:]
    file = replay.dumps(plain.replay(["ann", '"events": [\n']))
    assert gzip.decompress(packed.gzipped_replay(["ann", '"events": [\n'])) == file


def test_events_that_a_seat_has_yet_to_hear_are_packed_only_when_they_pile_up(monkeypatch):
    monkeypatch.setattr(event_log, "MAX_UNPACKED", 10**6)
    assert not played(lambda log: 0).log.packs
    monkeypatch.setattr(event_log, "MAX_UNPACKED", 200)
    assert 200 <= len(played(lambda log: 0).log.recent) < 200 + event_log.EVENTS_PER_PACK
