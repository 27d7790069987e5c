"""However much a game's cards do, what waits for a client and each message stay small."""

import asyncio

import pytest

import spellstack
from server.harness import HOST_KEY, Inbox, Seated, Server, eventually
from spellstack.replay.recorder import Recording
from spellstack.replay.verify import first_difference
from spellstack.server import broadcaster, updates
from spellstack.server.grpc import chunks, outbox
from spellstack.server.grpc.notices import UpdateEncoder
from spellstack.server.limits import Limits
from spellstack.server.table_manager import TableManager
from spellstack_clients import sdk
from spellstack_clients.bots import random
from spellstack_wire.v1 import play_pb2 as wire
from spellstack_wire.v1 import search_pb2, search_pb2_grpc
from support.servers import Connection
from support.trials.stalls import card_file

GAME = spellstack.load(options={"turn_limit": 6})


def trial_game(folder, case, crowd, **options):
    (path := folder / "trial.json").write_text(card_file(case, crowd))
    return spellstack.load(cards=[path], decks=["trial"] * 2, options={"turn_limit": 1} | options)


def test_a_long_turn_has_few_views_and_all_its_events(tmp_path):
    table, live = TableManager().open_table(trial_game(tmp_path, "crowd and loop", 60), 1), Inbox()
    seated = Seated(table)
    table.sit(0, live, live=True)
    seated.inboxes[0] = live
    replay = seated.finish()
    assert len(replay.events) > 3_000
    assert len(live) < broadcaster.LONG_TURN + 100
    assert live.events == [entry.seen_by(0) for entry in replay.events]


def test_a_long_run_of_events_stays_in_the_log_until_it_is_sent(tmp_path):
    manager = TableManager()
    table = manager.open_table(trial_game(tmp_path, "crowd and loop", 60), 1)
    tokens, seated = manager.reserve(table), Seated(table)
    replay = seated.finish()
    assert max(len(update.events) for update in seated.inboxes[1]) <= updates.EVENTS_PER_UPDATE
    assert any(update.view is None for update in seated.inboxes[1])
    events = [entry.seen_by(1) for entry in replay.events]
    assert seated.inboxes[1].events == events
    assert len(updates.Update(table.recording.log, 1, 0, len(events)).events) <= 1_000
    late = Inbox(manager.archive.for_seat(tokens[1]).update).events
    assert late == events[table.seats[1].events_acked :]


@pytest.mark.parametrize("live", [False, True])
def test_a_seat_that_does_not_read_is_queued_little_and_misses_nothing(monkeypatch, live):
    send, may_send, outboxes = outbox.Outbox.send, asyncio.Event(), []

    async def send_later(self, write):  # As when the network's buffers are full.
        outboxes.append(self)
        await may_send.wait()
        await send(self, write)

    monkeypatch.setattr(outbox.Outbox, "send", send_later)
    with Server(unsent_bytes=10_000) as server, Connection(server.address) as client:
        opened = [server.open_table(GAME, seed) for seed in range(12)]
        joins = [{"token": tokens[0], "live": live} for _, tokens in opened]
        client.send(*({"handle": n, "join": join} for n, join in enumerate(joins)))
        eventually(lambda: all(table.seats[0].name for table, _ in opened))
        for table, _ in opened:
            server.call(lambda table=table: (table.sit(1, Inbox()), table.concede(1)))
        sizes = [len(it) if isinstance(it, bytes) else it[1] for it in outboxes[0]._waiting]
        assert sum(sizes) < 20_000
        server.loop.call_soon_threadsafe(may_send.set)
        events, ends = [0] * len(opened), 0
        while ends < len(opened):
            notice = client.wait_for("update")
            events[notice.handle] += len(notice.update.events)
            ends += notice.update.view.HasField("outcome")
    assert events == [len(table.recording.events) for table, _ in opened]


def test_a_long_start_is_played_in_slices_and_still_waits_for_the_players(monkeypatch):
    monkeypatch.setattr("spellstack.server.table_manager.START_BUDGET", 0)
    monkeypatch.setattr("spellstack.server.table.BUDGET", 1)
    table = TableManager().open_table(spellstack.load("astral", options={"turn_limit": 2}), 1)
    assert table.recording.state.busy
    table.sit(0, Inbox())
    assert table.stage == "resolving"
    while table.stage == "resolving":
        table.work()
    assert (table.stage, table.asked) == ("seating", None)
    assert first_difference(Seated(table).finish()) is None


@pytest.mark.parametrize(
    ("limit", "words"),
    [({"upload_options": 30}, "30 options"), ({"upload_question_bytes": 20_000}, "20000 bytes")],
)
def test_uploaded_cards_cannot_make_a_question_of_any_size(tmp_path, limit, words):
    game, manager = trial_game(tmp_path, "many targets", 40), TableManager(limits=Limits(**limit))
    assert words in Seated.at(game, manager, has_uploads=True).finish().outcome.detail
    assert "turn_limit" in Seated.at(game, manager).finish().outcome.detail


def test_spectators_share_one_encoding_whatever_their_handles():
    update = updates.Update(Recording(GAME, 1).log, None, 3, 3)
    update.show_end(view := GAME.new(1).view(None))
    for handle in (0, 7, 300):
        [notice] = wire.PlayResponse.FromString(UpdateEncoder(handle, True).notice(update)).notices
        assert (notice.handle, notice.update.events_before) == (handle, 3)
        assert len(notice.update.view.zones) == len(view.zones)
    assert all(zone.encoded for zone in update.zones)


@pytest.fixture
def small_messages(monkeypatch):
    monkeypatch.setattr(chunks, "MAX_BYTES", 1_500)
    monkeypatch.setattr(chunks, "SHORT_LIST", 1)
    monkeypatch.setattr(outbox, "BATCH_BYTES", 1)


def test_the_sdk_gets_whole_notices_and_samples_however_large(request):
    def play():
        seen = []

        def choose(question):
            sample = question.sample(1).digest() if question.number == 1 else ""
            seen.append((question.view, question.options, question.events, question.game, sample))
            return random.choose(question)

        with Server(rate=1e6) as server:
            sdk.play(choose, server.address, *server.open_table(GAME)[1])
        return seen

    whole = play()
    request.getfixturevalue("small_messages")
    assert play() == whole


def test_a_client_that_knows_no_pieces_can_play_on_with_what_fits(small_messages, tmp_path):
    game = trial_game(tmp_path, "many targets", 40, always_ask=False)
    with Server() as server, Connection(server.address) as client:
        table, tokens = server.open_table(game)
        client.join_all(tokens)
        kinds = set()
        for response in client.responses:
            assert response.ByteSize() <= chunks.MAX_BYTES
            [notice] = response.notices
            kinds.add(notice.WhichOneof("body"))
            if notice.update.view.HasField("outcome"):
                break
            if notice.update.question.options:
                answer = {"question": notice.update.question.number}
                client.send(handle=notice.handle, answer=answer)
    assert kinds == {"joined", "piece", "update"}
    assert "turn_limit" in table.recording.outcome.detail


def test_a_simulation_stops_when_its_reply_is_full(monkeypatch):
    monkeypatch.setattr(chunks, "MAX_BYTES", 8_000)
    with Server() as server, Connection(server.address, HOST_KEY) as client:
        client.join_all(tokens := server.open_table(GAME)[1])
        token = tokens[client.wait_for("update").handle]
        lines = [{"seed": seed, "describe": True} for seed in range(50)]
        request = search_pb2.SimulateRequest(token=token, question=1, lines=lines)
        reply = search_pb2_grpc.SearchServiceStub(client.channel).Simulate(request)
    assert 0 < len(reply.ends) < 50
    assert reply.ByteSize() < 8_100
