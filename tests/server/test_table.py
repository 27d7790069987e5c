import pytest

import spellstack
from server.harness import Inbox, Seated
from spellstack.replay.verify import first_difference
from spellstack.server import broadcaster
from spellstack.server import table as tables
from spellstack.server.errors import ApiError, Reason
from spellstack.server.limits import Limits
from spellstack.server.table_manager import TableManager

GAME = spellstack.load()


def test_nobody_is_asked_until_every_seat_is_taken():
    table, received = TableManager().open_table(GAME, 1), Inbox()
    table.sit(0, received)
    assert (table.stage, received) == ("seating", [])
    table.sit(1, received)
    assert table.stage == "asking"
    assert [update.view.seat for update in received] == [table.asked]


def test_tokens_and_default_seeds_never_repeat():
    manager = TableManager()
    both = [manager.open_table(GAME), manager.open_table(GAME)]
    assert len({token for table in both for token in manager.reserve(table)}) == 4
    assert both[0].recording.seed != both[1].recording.seed


@pytest.mark.parametrize(
    ("other_seat", "number", "index", "reason", "message"),
    [
        (False, 1, 99, Reason.ILLEGAL, "options 0 to 1, and not 99"),
        (False, 1, -1, Reason.ILLEGAL, "and not -1"),
        (False, 2, 0, Reason.STALE, "number 1, not 2"),
        (True, 1, 0, Reason.STALE, "no open question"),
    ],
)
def test_a_bad_answer_is_refused_and_the_question_stands(
    other_seat, number, index, reason, message
):
    table = Seated.at(GAME).table
    asked, digest = table.asked, table.recording.state.digest()
    with pytest.raises(ApiError, match=message) as refusal:
        table.answer(1 - asked if other_seat else asked, number, index)
    assert refusal.value.reason is reason
    assert table.recording.state.digest() == digest
    table.answer(asked, 1, 0)
    assert len(table.recording.choices) == 1


@pytest.mark.rule("K24")
def test_a_seat_gets_updates_only_at_its_own_questions_which_have_their_own_numbers():
    seated = Seated.at(GAME)
    replay = seated.finish()
    for seat, (*questions, last) in enumerate(seated.inboxes):
        answers = sum(choice.seat == seat for choice in replay.choices)
        assert [update.number for update in questions] == list(range(1, answers + 1))
        assert all(update.options and update.view.prompt for update in questions)
        assert (last.options, last.view.outcome) == ((), replay.outcome)


@pytest.mark.rule("K24")
def test_a_seat_receives_every_event_once_but_not_what_an_opponent_draws():
    seated = Seated.at(GAME)
    replay = seated.finish()
    events = [event for update in seated.inboxes[0] for event in update.events]
    assert [event.kind for event in events] == [entry.event.kind for entry in replay.events]
    draws = [event for event in events if event.kind == "draw" and event.subject]
    assert {(event.seat, event.subject.card is None) for event in draws} == {(0, False), (1, True)}


@pytest.mark.rule("K3", "K24")
def test_a_cancelled_play_changes_nothing_and_the_opponent_receives_nothing():
    seated = Seated.at(GAME)
    seated.play_until_cancellable()
    table, seat = seated.table, seated.table.asked
    before = next(u for u in reversed(seated.inboxes[seat]) if not u.view.prompt.can_cancel)
    number, sent_to_opponent = seated.question.number, len(seated.inboxes[1 - seat])
    table.cancel(seat, number)
    assert (seated.question.view, seated.question.options) == (before.view, before.options)
    assert seated.question.number == number + 1
    assert len(seated.inboxes[1 - seat]) == sent_to_opponent
    with pytest.raises(ApiError, match="no incomplete play"):
        table.cancel(seat, number + 1)
    assert first_difference(seated.finish()) is None


def test_a_seat_cannot_cancel_for_ever(monkeypatch):
    monkeypatch.setattr(tables, "CANCELS_PER_TURN", 0)
    seated = Seated.at(GAME)
    seated.play_until_cancellable()
    with pytest.raises(ApiError, match="taken back in one turn"):
        seated.table.cancel(seated.table.asked, seated.question.number)


@pytest.mark.rule("K19")
def test_a_seat_can_concede_during_anothers_question():
    seated = Seated.at(GAME)
    asked = seated.table.asked
    seated.table.concede(1 - asked)
    outcomes = [updates[-1].view.outcome for updates in seated.inboxes]
    assert [(o.winner, o.reason) for o in outcomes] == [(asked, "concession")] * 2
    with pytest.raises(ApiError, match="the game is over"):
        seated.table.answer(asked, 1, 0)


def test_a_seat_that_comes_late_learns_that_it_won_by_forfeit():
    manager = TableManager()
    table = manager.open_table(GAME, 1)
    tokens = manager.reserve(table)
    table.concede(0, "disconnected")
    [end] = Inbox(manager.archive.for_seat(tokens[1]).update)
    assert end.view.outcome == spellstack.Outcome(1, "forfeit", "p1 disconnected")
    assert end.events == [entry.seen_by(1) for entry in table.recording.events]


def test_a_seat_that_is_joined_again_gets_its_question_again_and_the_old_listener_goes():
    seated, again = Seated.at(GAME), Inbox()
    seated.step(20)
    question = seated.question
    seated.table.sit(seated.table.asked, again)
    assert [update.content for update in again] == [question.content]
    assert "joined again" in seated.question


@pytest.mark.rule("K24", "K25")
def test_a_spectator_receives_each_public_event_and_changes_nothing():
    seated, watcher = Seated.at(GAME), Inbox()
    seated.table.watch(watcher)
    assert watcher == []
    replay = seated.finish()
    assert replay == Seated.at(GAME).finish()
    public = [entry.seen_by(None) for entry in replay.events]
    assert [e for update in watcher for e in update.events] == public[watcher[0].events_before :]
    decks = [zone for update in watcher for zone in update.view.zones if zone.name == "deck"]
    assert not any(update.options or update.view.prompt for update in watcher)
    assert not any(zone.cards for zone in decks)
    assert watcher[-1].view.outcome == replay.outcome


@pytest.mark.rule("K24")
def test_a_live_seat_receives_when_a_spectator_does_but_with_its_own_view():
    seated, spectator, live = Seated.at(GAME), Inbox(), Inbox()
    seated.table.sit(0, live, live=True)
    seated.inboxes[0] = live
    seated.table.watch(spectator)
    replay = seated.finish()

    def moments(updates):
        return [update.events_before + len(update.events) for update in updates]

    sights = [update for update in live if not update.options]
    assert moments(sights) == moments(spectator)
    assert {(s.view.seat, s.view.prompt, s.view.draft) for s in sights} == {(0, None, None)}
    received = [event for update in live for event in update.events]
    assert received == [entry.seen_by(0) for entry in replay.events]
    assert replay == Seated.at(GAME).finish()


@pytest.mark.rule("K24")
def test_a_spectators_events_do_not_begin_at_the_pass_where_the_game_had_stopped():
    seated, watcher = Seated.at(GAME), Inbox()
    recording = seated.table.recording
    seated.play_until(lambda: recording.log.since(recording.log.length - 1)[0].event.kind == "pass")
    seated.table.watch(watcher)
    seated.play_until(lambda: watcher)
    assert recording.events[watcher[0].events_before - 1].event.kind != "pass"


@pytest.mark.rule("K24")
def test_a_live_seat_is_shown_its_draft_only_with_its_question():
    seated, live = Seated.at(GAME), Inbox()
    seated.play_until_cancellable()
    seated.table.sit(seat := seated.table.asked, live, live=True)
    seated.table.broadcaster.send(seat)
    assert [(bool(u.options), bool(u.view.draft)) for u in live] == [(True, True), (False, False)]


def test_a_live_seat_that_comes_back_gets_the_events_for_its_log(monkeypatch):
    monkeypatch.setattr(broadcaster, "RECAP_EVENTS", 40)
    seated, back = Seated.at(GAME), Inbox()
    seated.step(30)
    seated.table.sit(seated.table.asked, back, live=True)
    assert len(back[0].events) == 40
    assert back[0].names == ("p1", "p2")


@pytest.mark.parametrize(("limit", "uploads"), [("events", False), ("upload_events", True)])
def test_a_game_that_passes_its_limit_on_events_is_drawn(limit, uploads):
    manager = TableManager(limits=Limits(**{limit: 100}))
    assert Seated.at(GAME, manager, has_uploads=not uploads).finish().outcome.reason != "limit"
    replay = Seated.at(GAME, manager, has_uploads=uploads).finish()
    assert (replay.outcome.winner, replay.outcome.reason) == (None, "limit")
    assert 100 < len(replay.events) < 200


@pytest.mark.rule("K24")
def test_only_the_seat_that_is_asked_may_ask_why_not():
    seated = Seated.at(GAME)
    asked = seated.table.asked
    card = seated.question.view.zone("hand", asked).cards[0].id
    assert seated.table.why_not(asked, card) == seated.table.recording.state.why_not(card)
    with pytest.raises(ApiError, match="no open question"):
        seated.table.why_not(1 - asked, card)


@pytest.mark.rule("K25")
def test_a_game_played_in_slices_is_the_same_game(monkeypatch):
    whole = Seated.at(GAME).finish()
    monkeypatch.setattr(tables, "BUDGET", 1)
    sliced = Seated.at(GAME)
    sliced.play_until(lambda: sliced.table.stage == "resolving")
    assert sliced.finish() == whole


@pytest.mark.rule("K19")
def test_a_concession_in_the_middle_of_a_chain_can_be_replayed(monkeypatch):
    monkeypatch.setattr(tables, "BUDGET", 1)
    seated = Seated.at(GAME)
    seated.play_until(lambda: seated.table.stage == "resolving")
    seated.table.concede(0)
    replay = seated.finish()
    assert (replay.outcome.winner, replay.outcome.reason) == (1, "concession")
    assert first_difference(replay) is None


def test_an_engine_fault_ends_one_game_tells_no_secret_and_can_be_replayed(monkeypatch, caplog):
    def fail_in_the_third_turn(*fields, **more):
        if (event := spellstack.Event(*fields, **more)).turn == 3:
            raise RuntimeError("a hidden card's name")
        return event

    manager = TableManager()
    seated, other = Seated.at(GAME, manager), Seated(manager.open_table(GAME, 2))
    with monkeypatch.context() as broken:
        broken.setattr("spellstack_wire.views.Event", fail_in_the_third_turn)
        seated.finish()
        replay = manager.replay(seated.table.code, for_host=True).unpack()
        difference = first_difference(replay)
    assert [updates[-1].view.outcome.reason for updates in seated.inboxes] == ["fault", "fault"]
    assert "hidden card" in caplog.text
    assert "hidden card" not in repr(seated.inboxes)
    assert other.finish().outcome.reason == "defeat"
    assert difference.where.startswith(f"choice {len(replay.choices)} ")
    assert "the engine fails: RuntimeError" in difference.now
