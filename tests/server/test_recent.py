"""The journal's latest commits, which lie in `recent` until they are sorted into `records`."""

import json
import shutil
import sqlite3

import pytest

import spellstack
from formats.samples import expected, unpacked
from server.harness import Inbox, Seated, sql, started
from spellstack.replay.verify import first_difference
from spellstack.server import database
from spellstack.server.errors import ApiError
from spellstack.server.schema import COUNT_FILE, FILE

GAME = spellstack.load()
PAGE = 4_096
ROUNDS = 12


def play_rounds(manager, games, rounds):
    for _ in range(rounds):
        for seated in games:
            seated.step()
        manager.journal.commit()


def choices(manager):
    return [len(table.recording.choices) for table in manager.tables.values()]


def crash(folder):
    """A copy, as a kill would leave it."""
    return shutil.copytree(folder, folder.with_name("crashed"))


def spoil_first_page_of(folder, table):
    sql(folder, "PRAGMA wal_checkpoint(TRUNCATE)")
    [(page,)] = sql(folder, "SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    with (folder / FILE).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """Two games, each with two sorted choices. The others are in a row of `recent` each."""
    folder = tmp_path_factory.mktemp("journal") / "data"
    with started(folder) as manager:
        play_rounds(manager, [Seated.at(GAME, manager) for _ in range(2)], 2)
    with started(folder) as manager:
        play_rounds(manager, [*map(Seated, manager.tables.values())], ROUNDS - 2)
        return crash(folder)


@pytest.fixture
def crashed(sample, tmp_path):
    return shutil.copytree(sample, tmp_path / "data")


@pytest.mark.parametrize("is_repaired", [False, True])
def test_a_crash_loses_nothing_that_was_yet_to_be_sorted(crashed, is_repaired):
    assert sql(crashed, "SELECT count(*) FROM recent") == [(ROUNDS - 2,)]
    if is_repaired:
        assert "rolled back" not in database.repair_folder(crashed)
    with started(crashed) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], [ROUNDS] * 2)
        assert sql(crashed, "SELECT count(*) FROM recent") == [(0,)]


@pytest.mark.parametrize("has_count", [True, False])
@pytest.mark.parametrize(
    ("damage", "left"),
    [
        ("DELETE FROM recent WHERE id = 7", 6),
        ("UPDATE recent SET records = substr(records, 1, 50) WHERE id = 7", 6),
        ("UPDATE recent SET records = 'text' WHERE id = 3", 2),
        ("UPDATE recent SET id = 13 WHERE id = 12", 11),
        # It can still be decoded, as a record of a game that is over.
        ("UPDATE recent SET records = x'9194a1780101c400' WHERE id = 12", 11),
    ],
)
def test_a_damaged_row_rolls_the_games_back_and_says_so(crashed, damage, left, has_count):
    sql(crashed, damage)
    if not has_count:
        (crashed / COUNT_FILE).unlink()
    with started(crashed) as manager:
        assert "rolled back" in manager.journal.losses[0]
        assert (f"last {ROUNDS - left} of its 12" in manager.journal.losses[-1]) == has_count
        assert choices(manager) == [left] * 2
    [kept] = crashed.glob("damaged-*")
    assert sql(kept, "SELECT count(*) FROM recent") >= [(ROUNDS - 3,)]
    with started(crashed) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], [left] * 2)


@pytest.mark.parametrize(("table", "left"), [("recent", 2), ("commits", ROUNDS), ("live", ROUNDS)])
def test_a_damaged_page_costs_only_the_commits_on_it_and_says_so(crashed, table, left):
    spoil_first_page_of(crashed, table)
    (crashed / COUNT_FILE).unlink()
    with started(crashed) as manager:
        [loss] = manager.journal.losses
        assert ("rolled back" in loss, choices(manager)) == (left < ROUNDS, [left] * 2)


def test_a_row_that_is_damaged_while_the_server_runs_costs_nothing(tmp_path):
    with started(tmp_path) as manager:
        play_rounds(manager, [Seated.at(GAME, manager)], ROUNDS)
        sql(tmp_path, "DELETE FROM recent WHERE id = 7")
    with started(tmp_path) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], [ROUNDS])


def test_sorting_under_load_keeps_the_games_under_way_and_no_others(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MOST_RECENT", 20)
    with started(folder := tmp_path / "data") as manager:
        games = []
        for number in range(ROUNDS):
            games.append(Seated.at(GAME, manager))
            if number % 3 == 2:
                games.pop(number % 2).table.concede(0)
            play_rounds(manager, games, 2)
            assert sql(folder, "SELECT count(*) FROM recent") < [(8,)]
        made = {code: table.recording.choices for code, table in manager.tables.items()}
        copy = crash(folder)
    with started(copy) as manager:
        assert {code: table.recording.choices for code, table in manager.tables.items()} == made
    assert {code for (code,) in sql(copy, "SELECT code FROM records")} == {*made}


def test_a_disk_that_fills_during_a_sort_loses_nothing(tmp_path, monkeypatch):
    with started(folder := tmp_path / "data") as manager:
        play_rounds(manager, games := [Seated.at(GAME, manager)], 3)
        monkeypatch.setattr(database, "MOST_RECENT", 1)
        manager.journal._db.read("PRAGMA max_page_count = 1")
        with pytest.raises(ApiError, match="disk is full"):
            play_rounds(manager, games, 1)
        copy = crash(folder)
        manager.journal._db.read("PRAGMA max_page_count = 100000")
        play_rounds(manager, games, 1)
    for each, made in ((copy, 3), (folder, 5)):
        with started(each) as manager:
            assert (manager.journal.losses, choices(manager)) == ([], [made])


def test_a_damaged_page_that_blocks_a_sort_is_named_and_a_restart_loses_nothing(
    tmp_path, monkeypatch
):
    with started(tmp_path) as manager:
        play_rounds(manager, games := [Seated.at(GAME, manager)], 3)
        monkeypatch.setattr(database, "MOST_RECENT", 1)
        spoil_first_page_of(tmp_path, "records")
        with pytest.raises(ApiError, match="it is damaged"):
            play_rounds(manager, games, 1)
    with started(tmp_path) as manager:
        [loss] = manager.journal.losses
        assert ("Games under way: 1." in loss, choices(manager)) == (True, [3])


def test_a_game_whose_replay_cannot_be_stored_keeps_its_records(tmp_path, monkeypatch):
    def fail(*_):
        raise sqlite3.DataError

    with started(tmp_path) as manager:
        monkeypatch.setattr(manager.journal, "finish", fail)
        play_rounds(manager, [seated := Seated.at(GAME, manager)], 3)
        seated.table.concede(0)
    with started(tmp_path) as manager:
        assert (manager.tables, len([*manager.journal.records(seated.table.code)])) == ({}, 7)


@pytest.mark.parametrize("is_repaired", [False, True])
def test_a_journal_of_format_1_becomes_format_2_and_serves_old_games_beside_new(
    tmp_path, is_repaired
):
    over, going = (expected(FILE)[key] for key in ("finished", "unfinished"))
    unpacked(FILE, tmp_path)
    assert sql(tmp_path, "PRAGMA user_version") == [(1,)]
    if is_repaired:
        assert "rolled back" not in database.repair_folder(tmp_path)
    with started(tmp_path) as manager:
        assert (manager.journal.losses, choices(manager)) == ([], [going["choices"]])
        [table] = manager.tables.values()
        table.concede(0)
    assert sql(tmp_path, "PRAGMA user_version") == [(2,)]
    with started(tmp_path) as manager:
        old = json.loads(b"".join(manager.replay(over["code"], for_host=True).file()))
        assert (old["digest"], len(old["events"])) == (over["digest"], over["events"])
        assert Inbox(manager.archive.for_seat(over["token"]).update)[-1].view.turn == over["turns"]
        assert first_difference(manager.replay(table.code, for_host=True).unpack()) is None
