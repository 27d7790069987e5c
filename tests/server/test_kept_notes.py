"""A table keeps each note with its choice, within bounds, and tells nobody."""

import math

import pytest
from msgspec.structs import replace

import spellstack
from server.harness import HOST_KEY, Seated, Server, refusal, started
from spellstack.replay import file as replays
from spellstack.replay.verify import first_difference
from spellstack.server.archive import calls_for
from spellstack.server.errors import ApiError
from spellstack.server.grpc.notes import from_message
from spellstack.server.grpc.notices import UpdateEncoder
from spellstack.server.listener import Listener
from spellstack.server.notes import complete
from spellstack.server.table_manager import TableManager
from spellstack_clients import sdk
from spellstack_clients.sdk.live import LiveClient
from spellstack_wire.notes import MOST_NAMES, NOTE_BYTES, Note, size_of
from spellstack_wire.v1 import play_pb2 as wire

GAME = spellstack.load(options={"turn_limit": 4})


class Wiretap(list, Listener):
    def __init__(self):
        self._encoder = UpdateEncoder(0, True)

    def send(self, update):
        self.extend(map(self._encoder.notice, (*update.earlier(), update)))

    def drop(self, why):
        raise AssertionError(why)


def answer(table, note):
    """Takes the last option, and then lets the game run to its next question."""
    last = len(table.recording.state.options()) - 1
    table.answer(table.asked, table.seats[table.asked].question, last, note=note)
    while table.stage == "resolving":
        table.work()


def notes(table):
    return [choice.note for choice in table.recording.choices if choice.note]


def test_no_byte_that_others_get_depends_on_notes():
    def play(note):
        table = TableManager().open_table(GAME, 1)
        taps = [Wiretap() for _ in range(3)]
        for seat in (0, 1):
            table.stop_timing(seat)
            table.sit(seat, taps[seat], live=True)
        table.watch(taps[2])
        while table.stage == "resolving":
            table.work()
        samples = []
        while table.is_open:
            samples.append(table.recording.state.determinize(table.asked, 0).dumps())
            answer(table, note if table.asked == 0 else None)
        return (taps, samples, table.ending()), table.replay()

    (quiet, plain), (chatty, noted) = play(None), play(Note("secret", {"depth": 1.0}))
    assert all(quiet[0])
    assert quiet == chatty
    assert b"secret" in replays.dumps(noted)
    assert b'"note"' not in replays.dumps(plain)
    assert replace(noted, choices=plain.choices) == plain
    assert first_difference(noted) is None


def test_notes_and_what_is_left_of_a_share_outlast_a_restart(tmp_path):
    with started(tmp_path, note_bytes=100) as manager:
        seated = Seated.at(GAME, manager)
        table, token = seated.table, manager.reserve(seated.table)[0]
        seated.play_until_cancellable()
        seat, options = table.asked, seated.question.options
        table.cancel(seat, seated.question.number, Note("x" * 100, {"n": (1.0,) * len(options)}))
        [kept] = notes(table)
        assert (kept.options, kept.chosen) == (tuple(each.text for each in options), None)
    with started(tmp_path, note_bytes=100) as manager:
        table = Seated(manager.seat(token)[0]).table
        answer(table, Note("too much"))
        table.concede(1 - seat, note=Note("its own share", {"n": (1.0,)}))
        expected = [kept, Note(cut=True), Note("its own share", cut=True)]
        stored = b"".join(manager.replay(table.code, True).file())
        assert [noted.note for noted in spellstack.read_notes(stored)] == expected


def test_the_wrong_count_of_numbers_is_refused_and_the_question_stands():
    table = Seated.at(GAME).table
    with pytest.raises(ApiError, match="'n' has 3 numbers, but the question has 2 options"):
        answer(table, Note(values={"n": (1.0, 2.0, 3.0)}))
    answer(table, Note(values={"n": (None, 2.0)}))
    text = "p2 starts"
    assert notes(table) == [Note("", {"n": (None, 2.0)}, False, text, ("", text), 1)]


def test_the_server_bounds_what_a_client_does_not():
    values = [{"name": "long", "per_option": [0] * 10**4}, {"number": math.inf}]
    values += [{"name": f"n{n}"} for n in range(1000)]
    note = from_message(wire.Note(text="é" * 10**5, values=values))
    assert (note.cut, len(note.values), "long" in note.values) == (True, MOST_NAMES - 1, False)
    assert math.isfinite(note.values["value"])
    assert NOTE_BYTES - 2 < size_of(note) <= NOTE_BYTES


@pytest.mark.parametrize(("count", "has_series"), [(100, True), (200, False)])
def test_the_texts_of_options_count_towards_the_bound(count, has_series):
    options = [sdk.Option("pick", "o" * 500)] * count
    note = complete(Note("t" * 10_000, {"n": (1.0,) * count}), "", options, None, 1)
    assert (note.cut, bool(note.series), size_of(note) <= NOTE_BYTES) == (True, has_series, True)


def test_unpacking_notes_counts_against_a_callers_rate():
    table = Seated.at(GAME).table
    for _ in range(3):
        answer(table, Note("x" * NOTE_BYTES))
    table.abandon()
    assert calls_for(table.recording.packed_replay(table.names())) == 3


def test_a_lost_answer_brings_its_note_again_and_a_repeated_one_adds_nothing():
    with Server() as server, server.lobby(HOST_KEY) as host, sdk.Client(server.address) as client:
        table, tokens = server.open_table(GAME)
        for token in tokens:
            client.join(token)
        asked = 0
        for question in client:
            if isinstance(question, sdk.Question):
                question.note(str(asked := asked + 1))
                if asked == 2:
                    client._reply(question, question.options[0])  # It is never sent.
                    server.call(server.service.drop_streams)
                    assert "FAILED_PRECONDITION" in refusal(host.replay, table.code)
                    continue
                for _ in range(2):
                    client.answer(question, question.options[0] if asked < 4 else sdk.CONCEDE)
        found = spellstack.read_notes(host.replay(table.code))
    assert [(each.choice, each.note.text) for each in found] == [(n, str(n)) for n in (1, 2, 3, 4)]


def test_a_hint_leaves_no_note_on_a_persons_answer():
    with Server() as server, LiveClient(server.address) as person:
        table, tokens = server.open_table(GAME)
        first = table.recording.asked
        server.call(lambda: table.sit(1 - first, Wiretap()))
        person.join(tokens[first])
        for message in person:
            if isinstance(message, sdk.Question):
                message.note("a hint")
                person.answer(message, sdk.CONCEDE)
        assert (len(table.recording.choices), notes(table)) == (1, [])
