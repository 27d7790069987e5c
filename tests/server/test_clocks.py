"""With a clock that the test moves."""

import math

import pytest

import spellstack
from server.harness import Inbox, Seated
from spellstack.replay.verify import first_difference
from spellstack.server import scheduler
from spellstack.server.records import Clock
from spellstack.server.sqlite_journal import SqliteJournal
from spellstack.server.table_manager import TableManager

GAME = spellstack.load()


@pytest.fixture
def wait(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(scheduler, "monotonic", lambda: now[0])

    def wait(manager, seconds, step=0.25, paused=False):
        for _ in range(int(seconds / step)):
            now[0] += step
            manager.scheduler.tick(paused)
            while code := manager.scheduler.take_overdue():
                manager.tables[code].time_out()

    return wait


def test_deadlines_fall_in_their_last_order_however_they_were_moved(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(scheduler, "monotonic", lambda: now[0])
    time, fallen = scheduler.Scheduler(), {}
    moves = {"later": [1, 2, 4], "sooner": [5, 2], "never": [1, math.inf], "back": [1, math.inf, 3]}
    for code, deadlines in moves.items():
        for deadline in deadlines:
            time.set(code, deadline)
    for _ in range(12):
        now[0] += 0.5
        time.tick()
        fallen |= dict.fromkeys(iter(time.take_overdue, None), now[0])
    assert fallen == {"sooner": 2, "back": 3, "later": 4}


def test_each_question_has_its_own_time(wait):
    seated = Seated.at(GAME, manager := TableManager(), clock=Clock(choice_seconds=5))
    for _ in range(6):
        assert seated.question.seconds == 5
        wait(manager, 4.75)
        seated.step()
    slow = seated.table.asked
    wait(manager, 5)
    outcome = spellstack.Outcome(1 - slow, "forfeit", f"p{slow + 1} gave no answer in 5 s")
    assert seated.table.replay().outcome == outcome
    assert not manager.tables


def test_time_is_charged_to_the_seat_that_is_asked_and_outlasts_a_restart(wait, tmp_path):
    manager = TableManager(SqliteJournal(tmp_path))
    seated = Seated.at(GAME, manager, clock=Clock(5, game_seconds=10))
    for _ in range(2):
        seated.play_until(lambda: seated.table.asked == 1)
        wait(manager, 4)
        seated.step()
    manager.journal.close()
    (manager := TableManager(SqliteJournal(tmp_path))).recover()
    seated = Seated(manager.tables[seated.table.code])
    for seat, seconds in ((0, 5), (1, 2)):
        seated.play_until(lambda seat=seat: seated.table.asked == seat)
        assert seated.question.seconds == seconds
    wait(manager, 2)
    assert seated.table.replay().outcome.detail == "p2 used up the 10 s for the game"
    manager.journal.close()


@pytest.mark.parametrize(
    ("trusted", "said", "charged"), [(True, 1, 1), (True, 9, 4), (False, 1, 4)]
)
def test_a_trusted_seat_is_charged_what_it_says_but_no_more_than_passed(
    wait, trusted, said, charged
):
    table = Seated.at(GAME, manager := TableManager()).table
    (seat := table.seats[table.asked]).is_trusted = trusted
    wait(manager, 4)
    table.answer(table.asked, 1, 0, said)
    assert seat.seconds_spent == charged


@pytest.mark.parametrize(
    ("clock", "words"),
    [(Clock(5), "no answer in 5 s"), (Clock(0, 5), "the 5 s"), (Clock(60, 5), "the 5 s")],
)
def test_a_bot_with_many_games_is_timed_only_while_it_thinks_about_this_one(wait, clock, words):
    table, thought = (manager := TableManager()).open_table(GAME, 1, clock=clock), [0.0]
    for seat in table.seats:
        seat.thinking = lambda: thought[0]
    assert Seated(table).question.seconds == 5
    wait(manager, 100)
    assert table.is_open
    thought[0] = 5.0
    wait(manager, 5)
    assert words in table.replay().outcome.detail


def test_nobody_pays_for_a_stalled_server_or_a_failing_journal(wait):
    seated = Seated.at(GAME, manager := TableManager(), clock=Clock(choice_seconds=5))
    wait(manager, 3_600, step=3_600)
    wait(manager, 60, paused=True)
    assert seated.table.stage == "asking"


def test_a_table_that_never_fills_is_abandoned_and_a_no_show_forfeits(wait):
    manager = TableManager()
    unfilled, reserved = manager.open_table(GAME), manager.open_table(GAME)
    manager.assign_seat(unfilled, "a token")
    manager.reserve(reserved)
    for table in (unfilled, reserved):
        table.sit(0, Inbox())
    wait(manager, manager.limits.seating_seconds)
    assert not manager.tables
    assert unfilled.replay().outcome.reason == "abandoned"
    assert first_difference(unfilled.replay()) is None
    assert reserved.replay().outcome.detail == "p2 had not joined after 900 s"
